#include "frontends/high_level/math/methods.h"

#include <algorithm>
#include <optional>

#include "arch/hardware.h"

namespace kernscope::math {
namespace {

using composite::Split;

constexpr int kRereadsBoth = kRereadsFirst | kRereadsSecond;
constexpr Method kSingle = {{}, kOneInstruction};

constexpr Split packed(std::string_view parts, uint32_t granule = 32) { return {parts, 0, granule, true}; }
constexpr Method reusing(Split split) { return {split, kSpoilsSource | kRereadsFirst}; }
// Rounding floats needs no space, but some functions plan their rounds by it all the same.
constexpr Split kIdle = {"", sizeof(float)};

struct Methods {
  std::string_view function;
  Method two_bytes = {};
  Method four_bytes = {};
  std::optional<Method> reused_floats = {};
  std::optional<Method> precise_halves = {};
};

constexpr Methods kMethods[] = {
    {"Acos", {{"ffhh"}, kRereadsFirst | kEndsOpen}, {{"ff", 8}, kRereadsFirst | kEndsOpen}},
    {"Acosh", {packed("ff")}, {{"f"}}},
    {"Asin", {{"ffhh"}, kRereadsFirst}, {{"ff", 8}, kRereadsFirst}},
    {"Asinh", {packed("fff")}, {packed("fff")}},
    {"Atan", {{"ffffff"}}, {{"fffff"}}},
    {"Atanh", {packed("ff"), kEndsOpen}, {{"f"}}},
    {"Axpy", {{"ff"}}, kSingle},
    {"Ceil", {{"f"}}, {kIdle}},
    {"ClampMax", kSingle, kSingle},
    {"ClampMin", kSingle, kSingle},
    {"Cos", {{"ffff"}}, {{"fff"}}, reusing({"ff"})},
    {"Cosh", {{"fff"}}, {{"ff"}}},
    {"Digamma", {{"FFFFfffmmm", 1}}, {{"ffffffmmm", 1}, kRereadsFirst}, reusing({"fffffmmm", 1})},
    {"Erf", {{"ffff"}}, {{"fff"}}},
    {"Erfc", {{"ffffff"}}, {{"fffff"}}},
    {"Exp", {{"ffff", 0, 16}}, {{"fff", 0, 8}}, reusing({"ff", 0, 8})},
    {"FasterGelu", {{"h"}}, {{"f"}}, {}, Method{{"ff"}}},
    {"FasterGeluV2", {{"hhh"}}, {{"fff"}}, {}, Method{{"ffff"}}},
    {"Floor", {{"f"}}, kSingle},
    {"Fmod", {{"fff", 4}}, {kIdle, kRereadsBoth}},
    {"Frac", {{"ff"}}, {{}, kRereadsFirst}},
    {"GeGLU", {packed("ff", 16)}, {{}, kRereadsBoth}},
    {"Gelu", {{"hh"}}, {{"ff"}}, {}, Method{{"fff"}}},
    {"Lgamma", {{"ffffffmmmmffffff"}, kEndsOpen}, {{"fffffffmmmm"}}, reusing({"ffffffmmmm"})},
    {"Log", kSingle, kSingle},
    {"Log10", {{}, kEndsOpen}, {{}, kEndsOpen}},
    {"Log2", {{"f"}}, {{}, kEndsOpen}},
    {"ReGlu", {{"fff"}}, {{}, kRereadsFirst}},
    {"Round", {{"f"}}, kSingle},
    {"Sigmoid", {{"h", 0, 1}}, {{"f", 0, 1}}},
    {"Sign", {{"bbhh", 2}, kRereadsFirst}, {{"bbff", 4}, kRereadsFirst}},
    {"Silu", {{}, kRereadsFirst}, {{}, kRereadsFirst}},
    {"Sin", {{"ffff"}}, {{"fff"}}, reusing({"ff"})},
    {"Sinh", {{"ff"}}, {{"f"}}},
    {"SwiGLU", {packed("fff", 16)}, {{}, kRereadsBoth}},
    {"Swish", {{}, kRereadsFirst}, {{}, kRereadsFirst}},
    {"Tan", {packed("fffff")}, {packed("ffff")}},
    {"Tanh", {{"ff"}}, {{"f"}}},
    {"Trunc", {{"f"}}, {kIdle}},
    {"Xor", {{"h"}, kRereadsBoth}},
};
static_assert(std::ranges::is_sorted(kMethods, {}, &Methods::function));

// An operand that is one number is first spread over a part of its own.
Method power_method(const Mapping& mapping) {
  const bool spreads = mapping.first.uniform || mapping.second.uniform;
  if (mapping.dst.type == DType::I32) return {{spreads ? "Ffffffmmm" : "fffffmmm", 1}, kRereadsFirst | kReadsBack};
  if (mapping.dst.type == DType::F32)
    return {{.parts = spreads ? "Ffffmmmm" : "fffmmmm", .head = kRepeatBytes}, kRereadsBoth};
  const char* parts = mapping.first.uniform ? "Ffffffmmmm" : mapping.second.uniform ? "fFffffmmmm" : "ffffffmmmm";
  return {{.parts = parts, .head = kRepeatBytes}};
}

}  // namespace

Method method_of(std::string_view function, const Mapping& mapping) {
  if (function == "Power") return power_method(mapping);
  if (function == "Exp" && mapping.parameter == 0) return kSingle;
  const Methods& all = *std::ranges::lower_bound(kMethods, function, {}, &Methods::function);
  if (size_of(mapping.dst.type) == sizeof(float))
    return mapping.reuse_source ? all.reused_floats.value_or(all.four_bytes) : all.four_bytes;
  return mapping.high_precision ? all.precise_halves.value_or(all.two_bytes) : all.two_bytes;
}

}  // namespace kernscope::math
