#include "kernscope/copy.h"

#include "machine/arithmetic.h"
#include "machine/operation.h"
#include "machine/text.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kMostBursts = 4095;

Pipe pipe_between(Space from, Space to) {
  if (from == Space::GM) return Pipe::MTE2;
  if (to == Space::GM || (from == Space::UB && to == Space::L1)) return Pipe::MTE3;
  if (from == Space::L1) return to == Space::FB ? Pipe::FIX : Pipe::MTE1;
  return from == Space::L0C ? Pipe::FIX : Pipe::V;
}

uint32_t start_alignment(const Place& place, const Region& region) {
  return place.space == Space::GM ? region.element : 0;
}

}  // namespace

void copy_regions(const char* api, const Place& dst, const Region& to, const Place& src, const Region& from) {
  const Atomic atomic = dst.space == Space::GM ? registers().atomic : Atomic::None;
  const DType atomic_type = registers().atomic_type;
  issue(api, pipe_between(src.space, dst.space), [=](Operation& op) {
    const Access& source = op.read("src", src, from, start_alignment(src, from));
    const Access& target =
        op.add("dst", atomic == Atomic::None ? Mode::Write : Mode::Atomic, dst, to, start_alignment(dst, to));
    if (!op.admit()) return;
    atomic == Atomic::None ? op.copy(target, source)
                           : store_atomically(op, target, op.load(source), atomic, atomic_type);
  });
}

void copy_elements(const char* api, const Place& dst, const Place& src, uint64_t count, uint32_t element_bits) {
  const uint64_t bytes = count * element_bits / 8;
  const uint32_t element = divide_up(element_bits, 8);
  if (bytes % kBlockBytes) {
    bad_argument(api,
                 "%lu elements are %s, and a device drops the %s after the last whole 32-byte block; use `DataCopyPad`",
                 count, bytes_text(bytes).c_str(), bytes_text(bytes % kBlockBytes).c_str());
  }
  // Once reported, it is copied as the user meant it, so that no second finding follows from the tail.
  copy_regions(api, dst, span(bytes / element, element), src, span(bytes / element, element));
}

void copy_blocks(const char* api, const Place& dst, const Place& src, uint32_t element, Bursts bursts) {
  if (bursts.count > kMostBursts)
    bad_argument(api, "`blockCount` is %u, and at most %u is allowed", bursts.count, kMostBursts);
  const auto strided = [&](uint64_t gap) {
    return rows(bursts.count, bursts.length * kBlockBytes / element, (bursts.length + gap) * kBlockBytes, element);
  };
  copy_regions(api, dst, strided(bursts.target_gap), src, strided(bursts.source_gap));
}

}  // namespace kernscope::vector
