#include "compute/compare.h"

#include <functional>

#include "compute/numbers.h"
#include "compute/undefined.h"

namespace kernscope {
namespace {

template <class T>
void compare_arrays(Comparison comparison, const T* a, const T* b, uint8_t* truth, uint64_t count) {
  const auto map = [=](auto rule) {
    for (uint64_t lane = 0; lane < count; ++lane) truth[lane] = rule(a[lane], b[lane]);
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

// In `Wide`, to which `widen_to` converts.
template <class Wide, class Widen>
void compare_as(Widen widen_to, Comparison comparison, DType type, const Values& a, const Other& b, Values& truth) {
  Wide scalar{};
  widen_to(type, &b.scalar.bits, &scalar, 1);
  std::vector<Wide> left(a.count());
  std::vector<Wide> right(a.count(), scalar);
  widen_to(type, a.data(), left.data(), a.count());
  if (b.values) widen_to(type, b.values->data(), right.data(), a.count());
  compare_arrays(comparison, left.data(), right.data(), truth.data<uint8_t>(), a.count());
}

}  // namespace

Values compare(Site site, Comparison comparison, DType type, const Values& a, const Other& b) {
  Values truth(a.count(), 1);
  const auto as_they_are = []<class T>(DType, const void* from, T* to, uint64_t count) {
    memcpy(to, from, count * sizeof(T));
  };
  if (type == DType::F64) {
    compare_as<double>(as_they_are, comparison, type, a, b, truth);
  } else if (type == DType::U64) {
    compare_as<uint64_t>(as_they_are, comparison, type, a, b, truth);
  } else if (is_float(type)) {
    compare_as<float>(widen, comparison, type, a, b, truth);
  } else {
    compare_as<int64_t>(widen_integers, comparison, type, a, b, truth);
  }
  inherit(site, truth, {&a, b.values ? b.values : &a});
  return truth;
}

void select(Site site, Values& result, const Values& truth, const Values& a, const Other& b) {
  const uint8_t* holds = truth.data<uint8_t>();
  const bool all_defined = truth.all_defined() && a.all_defined() && (!b.values || b.values->all_defined());
  for (uint64_t lane = 0; lane < result.count() && !all_defined; ++lane) {
    const Origin other = b.values ? b.values->origin(lane) : kDefined;
    const Origin chosen = whole(holds[lane] ? a.origin(lane) : other);
    // A lane that is spare in the truth and in `a` has spoiled nothing, whichever side it happens to take.
    result.set_origin(lane, truth.origin(lane) ? combine(site, truth.origin(lane), a.origin(lane)) : chosen);
  }
  with_type(unsigned_of_size(result.element()), [&]<class T>() {
    if constexpr (std::is_unsigned_v<T>) {
      const T scalar = b.scalar.as<T>();
      for (uint64_t lane = 0; lane < result.count(); ++lane) {
        const T other = b.values ? b.values->data<T>()[lane] : scalar;
        result.data<T>()[lane] = holds[lane] ? a.data<T>()[lane] : other;
      }
    }
  });
}

Values compressed(Site site, const Values& truth, const Values& values) {
  const uint8_t* holds = truth.data<uint8_t>();
  Values kept(std::count(holds, holds + truth.count(), 1), values.element());
  Origin doubt = kDefined;
  uint64_t done = 0;
  for (uint64_t lane = 0; lane < truth.count(); ++lane) {
    if (doubt == kDefined) doubt = truth.origin(lane);
    if (!holds[lane]) continue;
    kept.assign(done, values, lane);
    if (doubt) kept.set_origin(done, combine(site, doubt, values.origin(lane)));
    ++done;
  }
  return kept;
}

std::vector<uint64_t> row_positions(uint64_t rows, uint64_t lanes) {
  if (lanes % 8 == 0) return {};
  std::vector<uint64_t> positions(rows * lanes);
  for (uint64_t lane = 0; lane < positions.size(); ++lane)
    positions[lane] = lane / lanes * round_up(lanes, 8) + lane % lanes;
  return positions;
}

void pack_truth(Values& bits, const Values& truth, BitPositions positions) {
  uint64_t lane = 0;
  for (; positions.empty() && truth.all_defined() && lane + 8 <= truth.count(); lane += 8) {
    constexpr uint64_t kGatherLowBits = 0x0102'0408'1020'4080;
    uint64_t eight = 0;
    memcpy(&eight, truth.data() + lane, sizeof eight);
    bits.data<uint8_t>()[lane / 8] = eight * kGatherLowBits >> 56;
  }
  for (; lane < truth.count(); ++lane) {
    const uint64_t position = positions.empty() ? lane : positions[lane];
    const uint64_t byte = position / 8;
    const uint8_t bit = 1 << position % 8;
    if (truth.data<uint8_t>()[lane]) bits.data<uint8_t>()[byte] |= bit;
    if (const Origin origin = truth.origin(lane)) {
      bits.set_origin(byte, in_bits(origin, undefined_bits(bits.origin(byte)) | bit));
    }
  }
}

Values unpacked_truth(const Values& bits, uint64_t lanes, BitPositions positions) {
  Values truth(lanes, 1);
  for (uint64_t lane = 0; lane < lanes; ++lane) {
    const uint64_t position = positions.empty() ? lane : positions[lane];
    truth.data<uint8_t>()[lane] = bits.data<uint8_t>()[position / 8] >> position % 8 & 1;
    const Origin origin = bits.byte_origin(position / 8);
    if (origin && undefined_bits(origin) >> position % 8 & 1) truth.set_origin(lane, whole(origin));
  }
  return truth;
}

}  // namespace kernscope
