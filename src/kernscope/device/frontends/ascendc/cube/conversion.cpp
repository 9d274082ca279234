#include "frontends/ascendc/cube/conversion.h"

#include <cmath>

#include "arch/names.h"
#include "compute/undefined.h"

namespace kernscope::cube {
namespace {

struct Rule {
  QuantMode_t mode;
  const char* name;
  DType source;
  DType target;
  Scaling scaling;
};

#define KERNSCOPE_RULE(mode, source, target, scaling) {mode, #mode, DType::source, DType::target, Scaling::scaling}
constexpr Rule kRules[] = {
    KERNSCOPE_RULE(NoQuant, F32, F32, None),
    KERNSCOPE_RULE(NoQuant, I32, I32, None),
    KERNSCOPE_RULE(F322F16, F32, F16, None),
    KERNSCOPE_RULE(F322BF16, F32, BF16, None),
    KERNSCOPE_RULE(DEQF16, I32, F16, Scalar),
    KERNSCOPE_RULE(VDEQF16, I32, F16, Vector),
    KERNSCOPE_RULE(REQ8, I32, I8, Scalar),
    KERNSCOPE_RULE(VREQ8, I32, I8, Vector),
    KERNSCOPE_RULE(SHIFTS322S16, I32, I16, Scalar),
    KERNSCOPE_RULE(VSHIFTS322S16, I32, I16, Vector),
    KERNSCOPE_RULE(QF322B8_PRE, F32, I8, Scalar),
    KERNSCOPE_RULE(VQF322B8_PRE, F32, I8, Vector),
    KERNSCOPE_RULE(QF322F16_PRE, F32, F16, Scalar),
    KERNSCOPE_RULE(VQF322F16_PRE, F32, F16, Vector),
    KERNSCOPE_RULE(QF322BF16_PRE, F32, BF16, Scalar),
    KERNSCOPE_RULE(VQF322BF16_PRE, F32, BF16, Vector),
};

bool converts(const Rule& rule, DType source, DType target) {
  return rule.source == source && rule.target == (target == DType::U8 ? DType::I8 : target);
}

// The fields of a 64-bit quantisation parameter.
struct Scale {
  explicit Scale(uint64_t bits)
      : factor(std::bit_cast<float>(static_cast<uint32_t>(bits) >> 13 << 13)),
        shift((bits >> 32 & 0xf) + 1),
        shifts(bits >> 36 & 1),
        offset(static_cast<int64_t>(bits << 18) >> 55),
        is_signed(bits >> 46 & 1) {}

  float factor;  // the hardware keeps 10 fraction bits
  int shift;
  bool shifts;
  int offset;
  bool is_signed;
};

float scaled(const Values& sums, uint64_t index, const Conversion& conversion, const Scale& scale) {
  constexpr float kLargestHalf = 65504;
  float value = sums.data<float>()[index];
  if (conversion.source == DType::I32) {
    const int32_t sum = sums.data<int32_t>()[index];
    const int32_t shifted = std::clamp(sum >> scale.shift, INT16_MIN, INT16_MAX);
    if (conversion.target == DType::I16) return shifted;
    value = scale.shifts ? shifted : sum;
  }
  value *= scale.factor;
  if (conversion.target == DType::F16) return std::clamp(value, -kLargestHalf, kLargestHalf);
  if (conversion.target == DType::BF16) return value;
  const int level =
      static_cast<int>(std::clamp(value == value ? std::nearbyint(value) : 0, -256.f, 255.f)) + scale.offset;
  return static_cast<int8_t>(scale.is_signed ? std::clamp(level, INT8_MIN, INT8_MAX) : std::clamp(level, 0, UINT8_MAX));
}

template <class T>
void rectify(Values& sums) {
  for (uint64_t index = 0; index < sums.count(); ++index) sums.data<T>()[index] = std::max<T>(sums.data<T>()[index], 0);
}

}  // namespace

QuantMode_t quant_mode_for(DType source, DType target, Scaling scaling) {
  for (const Rule& rule : kRules) {
    if (converts(rule, source, target) && rule.scaling == scaling) return rule.mode;
  }
  return NoQuant;
}

Scaling scaling_of(QuantMode_t mode) {
  for (const Rule& rule : kRules) {
    if (rule.mode == mode) return rule.scaling;
  }
  unsupported("quantisation mode %d", mode);
}

bool check_conversion(Instruction& instruction, const Conversion& conversion) {
  std::string fitting;
  const char* given = "";
  for (const Rule& rule : kRules) {
    if (rule.mode == conversion.mode) given = rule.name;
    if (!converts(rule, conversion.source, conversion.target)) continue;
    if (rule.mode == conversion.mode) return true;
    fitting += (fitting.empty() ? "use `" : " or `") + std::string(rule.name) + "`";
  }
  return instruction.reject("mode `%s` does not turn %s into %s; %s", given, name_of(conversion.source),
                            name_of(conversion.target), fitting.empty() ? "no mode does" : fitting.c_str());
}

Values converted(Site site, Values sums, uint64_t columns, const Conversion& conversion, const Values& scales,
                 bool saturating) {
  if (conversion.relu) conversion.source == DType::F32 ? rectify<float>(sums) : rectify<int32_t>(sums);
  if (conversion.mode == NoQuant) return sums;
  const Scaling scaling = scaling_of(conversion.mode);
  Values result(sums.count(), size_of(conversion.target));
  inherit(site, result, {&sums});
  for (uint64_t index = 0; scaling != Scaling::None && index < sums.count(); ++index) {
    const uint64_t column = index % columns;
    // Columns past the last scale are padding.
    const bool listed = scaling == Scaling::Vector && column < scales.count();
    const Scale scale(listed ? scales.data<uint64_t>()[column] : conversion.scale);
    sums.data<float>()[index] = scaled(sums, index, conversion, scale);
    if (listed && scales.origin(column))
      result.set_origin(index, combine(site, sums.origin(index), scales.origin(column)));
  }
  narrow(conversion.target == DType::U8 ? DType::I8 : conversion.target, sums.data<float>(), result.data(),
         result.count());
  if (saturating) saturate(conversion.target, result.data(), result.count());
  return result;
}

}  // namespace kernscope::cube
