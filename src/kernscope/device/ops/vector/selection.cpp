#include "kernscope/selection.h"

#include <optional>

#include "checks/bounds.h"
#include "checks/definedness.h"
#include "machine/settings.h"
#include "ops/vector/elementwise.h"

namespace kernscope::vector {
namespace {

constexpr uint32_t kRegisterBytes = 16;
// The top 8 KiB of UB are the toolkit's, and Select passes its scalar or the address of its bits through them.
constexpr uint64_t kScratchBytes = 8 << 10;

struct SelectionRegisters {
  Values compared{kRegisterBytes, 1};
  bool compared_set = false;
  uint64_t kept = 0;
};

SelectionRegisters& selection_registers() { return this_core().local<SelectionRegisters>(); }

bool bit_at(const Values& bits, uint64_t position) { return bits.data<uint8_t>()[position / 8] >> position % 8 & 1; }

Origin origin_of_bit(const Values& bits, uint64_t position) {
  const Origin origin = bits.origin(position / 8);
  return origin != kDefined && undefined_bits(origin) >> position % 8 & 1 ? whole(origin) : kDefined;
}

template <class T>
void compare_arrays(Comparison comparison, const T* a, const T* b, uint8_t* truth, uint64_t count) {
  const auto map = [=](auto rule) {
    for (uint64_t i = 0; i < count; ++i) truth[i] = rule(a[i], b[i]);
  };
  switch (comparison) {
    case Comparison::Less: return map(std::less{});
    case Comparison::Greater: return map(std::greater{});
    case Comparison::Equal: return map(std::equal_to{});
    case Comparison::LessEqual: return map(std::less_equal{});
    case Comparison::GreaterEqual: return map(std::greater_equal{});
    case Comparison::NotEqual: return map(std::not_equal_to{});
  }
}

// A byte for each lane. `b` is null for the scalar.
std::vector<uint8_t> truth_of(Comparison comparison, DType type, const Values& a, const Values* b, Scalar scalar) {
  std::vector<uint8_t> truth(round_up(a.count(), 8));
  if (type == DType::I32) {
    const std::vector<int32_t> same(b ? 0 : a.count(), scalar.as<int32_t>());
    compare_arrays(comparison, a.data<int32_t>(), b ? b->data<int32_t>() : same.data(), truth.data(), a.count());
  } else {
    float value;
    widen(type, &scalar.bits, &value, 1);
    const std::vector<float> left = floats_of(a, type), right = b ? floats_of(*b, type) : std::vector(a.count(), value);
    compare_arrays(comparison, left.data(), right.data(), truth.data(), a.count());
  }
  return truth;
}

// Sets the bits of the grid's active lanes in `bits`, which starts zeroed and defined.
void pack(Operation& op, const Grid& grid, const std::vector<uint8_t>& truth, const Values& a, const Values* b,
          Values& bits) {
  uint8_t* bytes = bits.data<uint8_t>();
  if (grid.counted) {
    constexpr uint64_t kGatherLowBits = 0x0102'0408'1020'4080;
    for (uint64_t byte = 0; byte < bits.count(); ++byte) {
      uint64_t eight;
      memcpy(&eight, &truth[8 * byte], sizeof(eight));
      bytes[byte] = eight * kGatherLowBits >> 56;
    }
  } else {
    grid.for_each_lane([&](uint64_t position, uint64_t index) { bytes[position / 8] |= truth[index] << position % 8; });
  }
  if (a.all_defined() && (!b || b->all_defined())) return;
  grid.for_each_lane([&](uint64_t position, uint64_t index) {
    const Origin origin = b ? op.combine(a.origin(index), b->origin(index)) : a.origin(index);
    if (origin == kDefined) return;
    bits.set_origin(position / 8, in_bits(origin, undefined_bits(bits.origin(position / 8)) | 1 << position % 8));
  });
}

bool check_comparison(const char* api, Comparison comparison, DType type) {
  if (type == DType::I32 && comparison != Comparison::Equal) {
    bad_argument(api, "on this chip int32_t can only be compared with `CMPMODE::EQ`");
  }
  return check_type(api, type, kFloats | types(DType::I32));
}

struct Choice {
  Selection mode;
  Strided dst, src0;
  std::optional<Strided> src1 = {};
  std::optional<Place> bits = {};     // else they come from the register, or from the address in it
  std::optional<Scalar> scalar = {};  // else from the register, in the scalar mode
};

template <class T>
void choose_values(const Grid& grid, uint64_t period, const Values& bits, const T* a, const T* b, uint64_t step,
                   T* out) {
  grid.for_each_lane([&](uint64_t position, uint64_t index) {
    out[index] = bit_at(bits, position & period) ? a[index] : b[index * step];
  });
}

void choose(Operation& op, const Grid& grid, const Choice& choice) {
  const SelectionRegisters& held = selection_registers();
  const bool same_bits = choice.mode == Selection::SameBitsEachRepeat;
  const bool needs_register = !choice.bits || (!choice.src1 && !choice.scalar);
  const uint32_t element = size_of(choice.dst.type);
  const Access& first = op.read("src0", choice.src0.place, grid.region(choice.src0));
  const Access* second = choice.src1 ? &op.read("src1", choice.src1->place, grid.region(*choice.src1)) : nullptr;
  const Access& target = op.write("dst", choice.dst.place, grid.region(choice.dst));
  if (needs_register && !held.compared_set) return op.reject("it reads the compare register, which nothing has set");

  std::optional<Place> place = choice.bits;
  if (!place && !same_bits) place = place_of(*held.compared.data<uint32_t>(), Space::UB);
  const Region region = span(divide_up((same_bits ? grid.only(0) : grid).reach(), 8));
  const Access* mask = place ? &op.read("selMask", *place, region, same_bits ? kRegisterBytes : 0) : nullptr;
  if (!op.admit()) return;

  Scalar scalar = choice.scalar.value_or(Scalar{*held.compared.data<uint64_t>()});
  const Values a = load_beside(op, first, target);
  const Values b =
      second ? load_beside(op, *second, target) : Values(reinterpret_cast<std::byte*>(&scalar.bits), 1, element);
  const Values loaded = mask ? op.snapshot(*mask) : Values(0, 1);
  const Values& bits = mask ? loaded : held.compared;
  const uint64_t period = same_bits ? grid.width - 1 : UINT64_MAX, step = second != nullptr;
  Values out = op.output(target);
  if (!a.all_defined() || !b.all_defined() || !bits.all_defined()) {
    grid.for_each_lane([&](uint64_t position, uint64_t index) {
      const Origin chosen = bit_at(bits, position & period) ? a.origin(index) : b.origin(index * step);
      const Origin unsure = origin_of_bit(bits, position & period);
      // A lane that is spare in the bits and in `src0` has spoiled nothing, whichever side its bit happens to take.
      out.set_origin(index, unsure == kDefined ? whole(chosen) : op.combine(unsure, a.origin(index)));
    });
  }
  with_type(element == 2   ? DType::U16
            : element == 4 ? DType::U32
            : element == 1 ? DType::U8
                           : DType::U64,
            [&]<class T>() {
              if constexpr (std::is_unsigned_v<T>)
                choose_values(grid, period, bits, a.data<T>(), b.data<T>(), step, out.data<T>());
            });
  op.store(target, out);
}

// Not an operand: the toolkit orders its own uses of the area, and only data that the user keeps there is at stake.
void spoil_scratch(Operation& op) {
  Access scratch{"",
                 Mode::Write,
                 {.address = capacity_of(Space::UB) - kScratchBytes, .space = Space::UB},
                 span(kBlockBytes),
                 kBlockBytes};
  locate(scratch);
  op.clobber(scratch);
}

void issue_choice(const char* api, const Lanes& lanes, const Choice& choice, bool uses_scratch) {
  if (!check_type(api, choice.dst.type, kFloats)) return;
  const Grid grid(api, lanes, bits_in(choice.dst.type));
  if (!check_target(api, grid, choice.dst)) return;
  report_overlap(api, overlap_of(grid, choice.dst, choice.src0), "src0");
  if (choice.src1) report_overlap(api, overlap_of(grid, choice.dst, *choice.src1), "src1");
  issue(api, Pipe::V, [=](Operation& op) {
    if (uses_scratch) spoil_scratch(op);
    choose(op, grid, choice);
  });
}

bool in_fixed_pattern(uint32_t pattern, uint64_t lane) {
  return pattern <= 2 ? lane % 2 == pattern - 1 : pattern == 7 || lane % 4 == pattern - 3;
}

}  // namespace

Lanes whole_repeats(const char* api, uint32_t count, DType type) {
  const uint32_t width = kRepeatBytes / size_of(type);
  if (count % width) {
    bad_argument(api,
                 "`count` is %u, and a device skips the %u elements after the last whole 256 bytes; round it up to a "
                 "multiple of %u",
                 count, count % width, width);
  }
  return {{count, 0}, 1, true};
}

void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided* src1, Scalar scalar) {
  if (!check_comparison(api, comparison, src0.type)) return;
  Grid grid(api, lanes.counted ? lanes : Lanes{{UINT64_MAX, UINT64_MAX}, lanes.repeats, false}, bits_in(src0.type));
  if (grid.empty()) return;
  grid.count = grid.reach();
  grid.counted = true;
  const std::optional<Strided> other = src1 ? std::optional(*src1) : std::nullopt;
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& left = op.read("src0", src0.place, grid.region(src0));
    const Access* right = other ? &op.read("src1", other->place, grid.region(*other)) : nullptr;
    const Access& target = op.write("dst", dst, span(divide_up(grid.count, 8)));
    if (!op.admit()) return;
    const Values a = op.load(left), b = right ? op.load(*right) : Values(0, 1);
    Values bits(target.elements(), 1);
    pack(op, grid, truth_of(comparison, src0.type, a, right ? &b : nullptr, scalar), a, right ? &b : nullptr, bits);
    op.store(target, bits);
  });
}

void compare(const char* api, Comparison comparison, const Lanes& lanes, const Place& dst, const Strided& src0,
             const Strided& src1) {
  compare(api, comparison, lanes, dst, src0, &src1, {});
}

void compare_to_register(const char* api, Comparison comparison, const Lanes& lanes, const Strided& src0,
                         const Strided& src1) {
  if (!check_type(api, src0.type, kFloats)) return;
  const Grid all(api, lanes, bits_in(src0.type));
  if (all.empty()) return;
  const Grid grid = all.only(0);
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& left = op.read("src0", src0.place, grid.region(src0));
    const Access& right = op.read("src1", src1.place, grid.region(src1));
    SelectionRegisters& held = selection_registers();
    held = {.compared_set = true, .kept = held.kept};
    if (!op.admit()) return;
    const Values a = op.load(left), b = op.load(right);
    std::vector<uint8_t> truth = truth_of(comparison, src0.type, a, &b, {});
    truth.resize(8 * kRegisterBytes);
    pack(op, grid, truth, a, &b, held.compared);
  });
}

void load_compare_register(const char* api, const Place& src) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& source = op.read("src", src, span(kRegisterBytes), kRegisterBytes);
    selection_registers().compared_set = true;
    if (op.admit()) selection_registers().compared = op.snapshot(source);
  });
}

void store_compare_register(const char* api, const Place& dst) {
  issue(api, Pipe::V, [=](Operation& op) {
    const Access& target = op.write("dst", dst, span(kRegisterBytes), kRegisterBytes);
    if (!op.admit()) return;
    const SelectionRegisters& held = selection_registers();
    held.compared_set ? op.store(target, held.compared) : op.clobber(target);
  });
}

void select(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
            const Strided& src0, const Strided& src1) {
  if (mode == Selection::TensorOrScalar) bad_argument(api, "`VSEL_TENSOR_SCALAR_MODE` takes a scalar as `src1`");
  issue_choice(api, lanes, {mode, dst, src0, src1, bits}, mode != Selection::SameBitsEachRepeat);
}

void select_or_scalar(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Place& bits,
                      const Strided& src0, Scalar src1) {
  if (mode != Selection::TensorOrScalar) bad_argument(api, "a scalar `src1` needs `VSEL_TENSOR_SCALAR_MODE`");
  issue_choice(api, lanes, {Selection::TensorOrScalar, dst, src0, {}, bits, src1}, true);
}

void select_by_register(const char* api, Selection mode, const Lanes& lanes, const Strided& dst, const Strided& src0,
                        const Strided& src1) {
  const bool scalar = mode == Selection::TensorOrScalar;
  issue_choice(api, lanes, scalar ? Choice{mode, dst, src0, {}, src1.place} : Choice{mode, dst, src0, src1}, false);
}

void compress(const char* api, const Lanes& lanes, const Place& dst, const Strided& src, const Pattern& pattern) {
  if (!check_type(api, src.type, k16Bit | k32Bit)) return;
  if (pattern.bits.space == Space::None && !check_range(api, "src1Pattern", pattern.fixed, 1, 7)) return;
  const uint32_t element = size_of(src.type);
  const uint64_t each = lanes.counted ? lanes.mask[0] : kRepeatBytes / element, repeats = lanes.repeats;
  if (!check_range(api, "mask", each, 0, capacity_of(Space::UB))) return;
  issue(api, Pipe::V, [=](Operation& op) {
    uint64_t& kept = selection_registers().kept = 0;
    if (each == 0 || repeats == 0) return;
    Region row = rows(divide_up(each * element, kBlockBytes), kBlockBytes / element, src.block * kBlockBytes, element);
    row.limit = each;
    Access& source = op.read("src0", src.place, row);
    for (uint64_t repeat = 0; repeat < repeats; ++repeat) source.starts.push_back(repeat * src.repeat * kBlockBytes);
    const uint64_t row_bytes = divide_up(each, 8);
    const Access* mask =
        pattern.fixed ? nullptr
                      : &op.read("src1Pattern", pattern.bits, rows(repeats, row_bytes, pattern.repeat * kBlockBytes));
    if (!op.admit()) return;
    const Values in = op.snapshot(source), bits = mask ? op.load(*mask) : Values(0, 1);
    Values out(in.count(), element);
    Origin unsure = kDefined;  // after an undefined bit, nothing has a known place
    for (uint64_t index = 0; index < in.count(); ++index) {
      const uint64_t lane = index % each, position = index / each * row_bytes * 8 + lane;
      if (mask && unsure == kDefined) unsure = origin_of_bit(bits, position);
      if (!(mask ? bit_at(bits, position) : in_fixed_pattern(pattern.fixed, lane))) continue;
      out.assign(kept, in, index);
      if (unsure != kDefined) out.set_origin(kept, op.combine(unsure, in.origin(index)));
      ++kept;
    }
    const Access& target = op.write("dst", dst, span(kept, element));
    if (op.admit()) op.store(target, out);
  });
}

uint64_t compressed_count(const char* api) {
  await_result(api);
  return selection_registers().kept;
}

}  // namespace kernscope::vector
