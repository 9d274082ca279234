#include "frontends/ascendc/vector/rules.h"

#include "arch/names.h"
#include "machine/execution.h"
#include "support/call_stacks.h"

namespace kernscope::vector {
namespace {

// The blocks that an operand touches, as offsets in UB.
struct Blocks {
  Blocks(const Grid& grid, const Strided& operand)
      : active(grid.grouped(std::min(grid.width, 8 * kBlockBytes / bits_in(operand.type)))),
        start(static_cast<int64_t>(operand.place.address) / kBlockBytes),
        block(operand.block),
        repeat(grid.repeat_stride(operand)),
        end(start + (grid.repeats - 1) * repeat + (active.width - 1) * block + 1) {}

  template <class Visit>
  void for_each(uint64_t pass, Visit visit) const {
    for (uint32_t index = 0; index < active.width; ++index) {
      if (active.active(pass, index)) visit(start + pass * repeat + index * block, index);
    }
  }

  Grid active;
  int64_t start;
  int64_t block;
  int64_t repeat;
  int64_t end;
};

// Then they can meet only by an overrun, which is a finding of its own.
bool in_separate_buffers(const Place& a, const Place& b) {
  return a.owner && b.owner && (a.end <= b.begin || b.end <= a.begin);
}

}  // namespace

bool check_type(const char* api, DType type, TypeSet allowed) {
  if (contains(allowed, type)) return true;
  bad_argument(api, "on this chip it takes %s, not %s", names_of(allowed).c_str(), name_of(type));
  return contains(k8Bit | k16Bit | k32Bit | type_set(DType::Bool, DType::I64, DType::U64), type);
}

bool check_range(const char* api, const char* name, int64_t value, int64_t least, int64_t most) {
  if (value >= least && value <= most) return true;
  bad_argument(api, "`%s` is %ld, and must be from %ld to %ld", name, value, least, most);
  return false;
}

bool check_target(const char* api, const Grid& grid, const Strided& dst) {
  if (dst.block == 0 && !grid.empty() && grid.only(0).reach() * bits_in(dst.type) > 8 * kBlockBytes) {
    bad_argument(api, "the block stride of `dst` is 0, so the blocks of a repeat overwrite one another");
  }
  return !grid.empty();
}

Overlap overlap_of(const Grid& grid, const Strided& dst, const Strided& src) {
  if (dst.place.space != Space::UB || src.place.space != Space::UB) return Overlap::None;
  if (in_separate_buffers(dst.place, src.place)) return Overlap::None;
  const Blocks to(grid, dst);
  const Blocks from(grid, src);
  const int64_t low = std::max({to.start, from.start, int64_t{0}});
  const int64_t high = std::min({to.end, from.end, int64_t{capacity_of(Space::UB) / kBlockBytes}});
  if (low >= high) return Overlap::None;
  // Where the widths differ, no repeat can coincide with its source, and narrowing in place is common practice.
  const bool same_width = bits_in(dst.type) == bits_in(src.type);
  const bool coincide = same_width && to.start == from.start && to.block == from.block && to.repeat == from.repeat;
  if (coincide && to.block && to.repeat >= to.block * to.active.width) return Overlap::Safe;

  // Packing in place overwrites only blocks that have been read. The row reductions of the vendor's PTO rely on it.
  const bool packs = to.block == 1 && from.block > 1 && from.start >= to.start && from.repeat >= to.repeat;
  if (same_width && packs && (grid.repeats == 1 || to.repeat >= to.active.width)) return Overlap::Safe;

  struct Writer {
    uint32_t repeat = UINT32_MAX;
    uint32_t index = 0;
  };
  std::vector<Writer> writers(high - low);
  Overlap found = Overlap::Safe;
  for (uint32_t repeat = 0; repeat < grid.repeats; ++repeat) {
    from.for_each(repeat, [&](int64_t block, uint32_t) {
      if (block >= low && block < high && writers[block - low].repeat < repeat) found = Overlap::Chained;
    });
    to.for_each(repeat, [&](int64_t block, uint32_t index) {
      if (block >= low && block < high) writers[block - low] = {repeat, index};
    });
    bool partial = false;
    from.for_each(repeat, [&](int64_t block, uint32_t index) {
      if (block < low || block >= high) return;
      partial |= writers[block - low].repeat == repeat && writers[block - low].index != index;
    });
    // A register is loaded whole before it is stored.
    if (partial && same_width && !calls_use_registers()) return Overlap::Partial;
  }
  return found;
}

void report_overlap(const char* api, Overlap overlap, const char* role) {
  if (overlap == Overlap::Partial) {
    bad_argument(api, "`dst` and `%s` overlap in part; within a repeat they must coincide or be apart", role);
  } else if (overlap == Overlap::Chained) {
    bad_argument(api, "a later repeat reads `%s` where an earlier one has already written `dst`", role);
  }
}

bool check_offset(Execution& run, uint64_t index, uint32_t offset, uint32_t base, uint32_t unit) {
  // Offsets wrap at 32 bits, so a negative one reaches back from the base.
  const int64_t start = static_cast<int32_t>(base + offset);
  if (start % unit) {
    run.reject("offset %lu is %ld bytes, which is not a multiple of %u", index, start, unit);
    return false;
  }
  const bool fits = unit > sizeof(uint16_t) || offset / unit <= UINT16_MAX || !calls_use_registers();
  if (!fits)
    run.reject("offset %lu is %u bytes, and for elements of this size it must be under %u", index, offset, unit << 16);
  return fits;
}

void check_apart(Execution& run, const Access& dst, uint64_t written, const Access& src, uint64_t read) {
  if (!intersect(dst, src) || in_separate_buffers(dst.place, src.place)) return;
  constexpr uint32_t kNever = UINT32_MAX;
  constexpr int64_t kStep = 2;  // the smallest element
  std::vector<uint32_t> first_writer(divide_up(dst.high - dst.low, kStep), kNever);
  const auto for_each_shared = [&](const Access& access, uint64_t per_repeat, auto visit) {
    uint64_t done = 0;
    for_each_run(access, [&](int64_t start, int64_t bytes) {
      for (int64_t at = start; at < start + bytes; at += kStep, done += kStep) {
        if (at >= dst.low && at < dst.high) visit(first_writer[(at - dst.low) / kStep], done / per_repeat);
      }
    });
  };
  for_each_shared(dst, written, [](uint32_t& writer, uint32_t repeat) { writer = std::min(writer, repeat); });
  bool shared = false;
  bool chained = false;
  for_each_shared(src, read, [&](uint32_t writer, uint32_t repeat) {
    shared |= writer != kNever;
    chained |= writer < repeat;
  });
  const char* api = api_at(run.site());
  if (chained) return report_overlap(api, Overlap::Chained, "src");
  if (shared) undocumented_use(api, "`dst` and `src` share memory");
}

void spoil_reserved_area(Execution& run, uint64_t bytes) {
  const uint64_t reserved = architecture().reserved_ub_bytes;
  if (reserved == 0) return;
  const Place start{.address = capacity_of(Space::UB) - reserved, .space = Space::UB};
  Access area = writing("", start, span(std::min(bytes, reserved)));
  locate(area);
  run.clobber(area);
}

}  // namespace kernscope::vector
