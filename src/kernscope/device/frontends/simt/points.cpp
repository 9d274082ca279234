#include "frontends/simt/points.h"

#include <bit>

#include "abi/core.h"
#include "support/call_stacks.h"

namespace kernscope::simt {
namespace {

constexpr uint64_t kMixer = 0x9e3779b97f4a7c15;

const uintptr_t* record_of(uintptr_t frame) { return reinterpret_cast<const uintptr_t*>(frame); }

}  // namespace

uint64_t hash_of_stack(uintptr_t frame, uint64_t hash) {
  for (; frame < thread_frame; frame = record_of(frame)[0]) hash = std::rotl(hash, 19) + record_of(frame)[1] * kMixer;
  return hash;
}

Point& Points::find(uintptr_t frame, const char* api, Mode mode, bool cached) {
  const uint64_t key = hash_of_stack(frame, reinterpret_cast<uintptr_t>(api) * 4 + static_cast<int>(mode));
  Point*& recent = recent_[key * kMixer >> 56];
  if (recent && recent->key == key) return *recent;
  Point*& found = by_key_[key];
  if (!found) {
    if (all_.size() > UINT16_MAX) unsupported("a function whose threads touch memory at over 65,536 places");
    found = &all_.emplace_back(Point{key, api, here(api), static_cast<uint16_t>(all_.size()), mode, cached, &none_});
    for (; frame < thread_frame; frame = record_of(frame)[0])
      found->frames.push_back({thread_frame - frame, record_of(frame)[1]});
  }
  return *(recent = found);
}

}  // namespace kernscope::simt
