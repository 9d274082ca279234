#include "frontends/simt/shadow.h"

#include <utility>

namespace kernscope::simt {
namespace {

// By shift. The next block finds them still in the processor's cache.
auto& spare_planes = *new std::array<std::vector<Mark*>, Shadow::kLargestShift + 1>;

}  // namespace

Shadow::~Shadow() {
  for (const ShadowPage& page : pages_) {
    for (Mark* marks : page.planes) {
      if (marks) spare_planes[page.shift].push_back(marks);
    }
  }
}

Mark* Shadow::new_plane(uint32_t shift) {
  const uint64_t count = ShadowPage::kBytes >> shift;
  std::vector<Mark*>& spare = spare_planes[shift];
  if (spare.empty()) return new Mark[count]();
  Mark* marks = spare.back();
  spare.pop_back();
  memset(marks, 0, count * sizeof(Mark));
  return marks;
}

ShadowPage*& Shadow::slot_for(uint64_t number) {
  for (uint64_t index = number * 0x9e3779b97f4a7c15 >> 32;; ++index) {
    ShadowPage*& slot = table_[index & (table_.size() - 1)];
    if (!slot || slot->number == number) return slot;
  }
}

ShadowPage& Shadow::page(uint64_t number) {
  ShadowPage*& slot = slot_for(number);
  if (slot) return *slot;
  slot = &pages_.emplace_back(ShadowPage{number, kLargestShift, {}});
  if (2 * pages_.size() > table_.size()) {
    table_.assign(4 * table_.size(), nullptr);
    for (ShadowPage& page : pages_) slot_for(page.number) = &page;
  }
  return pages_.back();
}

void Shadow::refine(ShadowPage& page, uint32_t shift) {
  for (Mark*& marks : page.planes) {
    if (!marks) continue;
    Mark* finer = new_plane(shift);
    for (uint64_t at = 0; at < ShadowPage::kBytes >> shift; ++at) finer[at] = marks[at >> (page.shift - shift)];
    spare_planes[page.shift].push_back(std::exchange(marks, finer));
  }
  page.shift = shift;
}

}  // namespace kernscope::simt
