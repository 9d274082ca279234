#include "frontends/high_level/math/methods.h"

#include <algorithm>
#include <optional>

#include "arch/hardware.h"

#include "frontends/high_level/composite/call.h"

namespace kernscope::math {
namespace {

using composite::Split;

constexpr int kRereadsBoth = kRereadsFirst | kRereadsSecond;
constexpr Method kSingle = {{}, kOneInstruction};

constexpr Split packed(std::string_view parts, uint32_t granule = 32) { return {parts, 0, granule, true}; }
constexpr Method reusing(Split split, std::string_view opening, int habits = 0) {
  return {split, kSpoilsSource | kRereadsFirst | habits, opening};
}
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
    {"Acos", {{"ffhh"}, kRereadsFirst, "x1", "z0"}, {{"ff", 8}, kRereadsFirst, "x1", "z"}},
    {"Acosh", {packed("ff")}, {{"f"}}},
    {"Asin", {{"ffhh"}, kRereadsFirst, "x1"}, {{"ff", 8}, kRereadsFirst, "x1"}},
    {"Asinh", {packed("fff")}, {packed("fff")}},
    {"Atan", {{"ffffff"}, 0, "x5"}, {{"fffff"}, 0, "x1"}},
    {"Atanh", {packed("ff"), 0, "x0", "z0"}, {{"f"}}},
    {"Axpy", {{"ff"}}, kSingle},
    {"Ceil", {{"f"}}, {kIdle, 0, "xz"}},
    {"ClampMax", kSingle, kSingle},
    {"ClampMin", kSingle, kSingle},
    {"Cos", {{"ffff"}}, {{"fff"}}, reusing({"ff"}, "x0")},
    {"Cosh", {{"fff"}, 0, "x2"}, {{"ff"}, 0, "x1"}},
    {"Digamma",
     {{"FFFFfffmmm", 1}, kSelects, "x5"},
     {{"ffffffmmm", 1}, kRereadsFirst | kSelects, "z05"},
     reusing({"fffffmmm", 1}, "z04", kSelects)},
    {"Erf", {{"ffff"}, 0, "x3"}, {{"fff"}}},
    {"Erfc", {{"ffffff"}, 0, "x5"}, {{"fffff"}, 0, "xz"}},
    {"Exp", {{"ffff", 0, 16}}, {{"fff", 0, 8}}, reusing({"ff", 0, 8}, "X")},
    {"FasterGelu", {{"h"}}, {{"f"}}, {}, Method{{"ff"}, 0, "x1"}},
    {"FasterGeluV2", {{"hhh"}}, {{"fff"}}, {}, Method{{"ffff"}, 0, "x3"}},
    {"Floor", {{"f"}}, kSingle},
    {"Fmod", {{"fff", 4}, 0, ""}, {kIdle, kRereadsBoth, ""}},
    {"Frac", {{"ff"}}, {{}, kRereadsFirst, "xz"}},
    {"GeGLU", {packed("ff", 16), 0, "y0"}, {{}, kRereadsBoth, "yz"}},
    {"Gelu", {{"hh"}}, {{"ff"}}, {}, Method{{"fff"}, 0, "x2"}},
    {"Lgamma",
     {{"ffffffmmmmffffff"}, kSelects, "0", "z0"},
     {{"fffffffmmmm"}, kSelects, "0"},
     reusing({"ffffffmmmm"}, "0", kSelects)},
    {"Log", kSingle, kSingle},
    {"Log10", {{}, 0, "xz", "z"}, {{}, 0, "xz", "z"}},
    {"Log2", {{"f"}}, {{}, 0, "xz", "z"}},
    {"ReGlu", {{"fff"}, 0, "xy01"}, {{}, kRereadsFirst, "yz"}},
    {"Round", {{"f"}}, kSingle},
    {"Sigmoid", {{"h", 0, 1}, 0, ""}, {{"f", 0, 1}, 0, ""}},
    {"Sign", {{"bbhh", 2}, kRereadsFirst | kSelects, "z"}, {{"bbff", 4}, kRereadsFirst | kSelects, "z"}},
    {"Silu", {{}, kRereadsFirst, "xz"}, {{}, kRereadsFirst, "xz"}},
    {"Sin", {{"ffff"}}, {{"fff"}}, reusing({"ff"}, "x0")},
    {"Sinh", {{"ff"}}, {{"f"}}},
    {"SwiGLU", {packed("fff", 16), 0, "y0"}, {{}, kRereadsBoth, "yz"}},
    {"Swish", {{}, kRereadsFirst, "xz"}, {{}, kRereadsFirst, "xz"}},
    {"Tan", {packed("fffff"), 0, "x1"}, {packed("ffff"), 0, "x3"}},
    {"Tanh", {{"ff"}}, {{"f"}}},
    {"Trunc", {{"f"}}, {kIdle, 0, "xz"}},
    {"Xor", {{"h"}, kRereadsBoth, "xyz0"}},
};
static_assert(std::ranges::is_sorted(kMethods, {}, &Methods::function));

// An operand that is one number is first spread over a part of its own.
Method power_method(const Mapping& mapping) {
  const bool spreads = mapping.first.uniform || mapping.second.uniform;
  if (mapping.dst.type == DType::I32)
    return {{spreads ? "Ffffffmmm" : "fffffmmm", 1}, kRereadsFirst | kReadsBack | kSelects, ""};
  if (mapping.dst.type == DType::F32)
    return {{.parts = spreads ? "Ffffmmmm" : "fffmmmm", .head = kRepeatBytes}, kRereadsBoth | kSelects, "c"};
  const char* parts = mapping.first.uniform ? "Ffffffmmmm" : mapping.second.uniform ? "fFffffmmmm" : "ffffffmmmm";
  return {{.parts = parts, .head = kRepeatBytes}, kSelects, mapping.first.uniform ? "c" : "xyc01"};
}

}  // namespace

uint64_t space_on_registers(std::string_view function, const Mapping& mapping) {
  if (function == "Exp") return static_cast<uint64_t>(mapping.parameter) * sizeof(float);  // the factorials
  const bool is_power = function == "Power" && is_float(mapping.dst.type);
  if (!mapping.high_precision || !(is_power || function == "Sin" || function == "Cos")) return 0;
  // The precise methods keep some floats for each lane, and work in as many rounds as the space asks for.
  const uint64_t lanes = std::min<uint64_t>(mapping.count, kBlockBytes);
  const uint64_t each = (is_power ? 3 : 2) * sizeof(float);
  return std::clamp<uint64_t>(mapping.scratch.bytes, lanes * each, mapping.count * each);
}

Method method_of(std::string_view function, const Mapping& mapping) {
  if (composite::is_on_registers()) return {};
  if (function == "Power") return power_method(mapping);
  if (function == "Exp" && mapping.parameter == 0) return kSingle;
  const Methods& all = *std::ranges::lower_bound(kMethods, function, {}, &Methods::function);
  if (size_of(mapping.dst.type) == sizeof(float))
    return mapping.reuse_source ? all.reused_floats.value_or(all.four_bytes) : all.four_bytes;
  return mapping.high_precision ? all.precise_halves.value_or(all.two_bytes) : all.two_bytes;
}

}  // namespace kernscope::math
