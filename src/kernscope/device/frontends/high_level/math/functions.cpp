// Functions of single elements. Each is computed in double and rounded to the result's type.
#include <algorithm>
#include <numbers>
#include <string_view>

#include "abi/high_level/math.h"
#include "abi/sync.h"
#include "compute/numbers.h"
#include "frontends/high_level/composite/call.h"
#include "frontends/high_level/math/methods.h"
#include "support/text.h"

namespace kernscope::math {
namespace {

using namespace composite;

struct Lane {
  double x;
  double y;
  double parameter;
};

double sigmoid(double x) { return 1 / (1 + std::exp(-x)); }
double gelu(double x) { return x * sigmoid(1.5957691216057308 * (x + 0.044715 * x * x * x)); }

double faster_gelu_v2(double x) {
  const double clipped = std::min(std::abs(0.7071 * x), 1.769) - 1.769;
  return x * (std::copysign(0.5 - 0.1444 * clipped * clipped, x) + 0.5);
}

double log_gamma(double x) {
  int sign;
  return lgamma_r(x, &sign);
}

double digamma(double x) {
  if (x == 0) return -1 / x;
  if (x < 0) return x == std::floor(x) ? NAN : digamma(1 - x) - std::numbers::pi / std::tan(std::numbers::pi * x);
  double shift = 0;
  for (; x < 10; ++x) shift += 1 / x;
  const double r = 1 / (x * x);
  return std::log(x) - 0.5 / x - r * (1. / 12 - r * (1. / 120 - r * (1. / 252 - r / 240))) - shift;
}

// The fraction goes through a Taylor series of that degree; degree 0 means no series.
double exponential(double x, int degree) {
  if (degree == 0 || !std::isfinite(x)) return std::exp(x);
  const double whole = std::floor(x);
  double series = 1;
  for (; degree > 0; --degree) series = 1 + series * (x - whole) / degree;
  return std::exp(whole) * series;
}

int64_t integer_power(int64_t base, int64_t exponent) {
  if (exponent < 0 && base != 1 && base != -1) return 0;
  int64_t power = 1;
  for (uint32_t bits = exponent; bits; bits /= 2, base *= base) power *= bits % 2 ? base : 1;
  return power;
}

struct Function {
  std::string_view name;
  double (*formula)(Lane);
  TypeSet types = kHalfOrFloat;
  bool documented_in_place = false;
};

constexpr Function kFunctions[] = {
    {"Acos", [](Lane in) { return std::acos(in.x); }},
    {"Acosh", [](Lane in) { return std::acosh(in.x); }},
    {"Asin", [](Lane in) { return std::asin(in.x); }},
    {"Asinh", [](Lane in) { return std::asinh(in.x); }},
    {"Atan", [](Lane in) { return std::atan(in.x); }},
    {"Atanh", [](Lane in) { return std::atanh(in.x); }},
    {"Axpy", [](Lane in) { return in.x * in.parameter + in.y; }},
    {"Ceil", [](Lane in) { return std::ceil(in.x); }},
    {"ClampMax", [](Lane in) { return in.x > in.y ? in.y : in.x; }},
    {"ClampMin", [](Lane in) { return in.x < in.y ? in.y : in.x; }},
    {"Cos", [](Lane in) { return std::cos(in.x); }},
    {"Cosh", [](Lane in) { return std::cosh(in.x); }},
    {"Digamma", [](Lane in) { return digamma(in.x); }},
    {"Erf", [](Lane in) { return std::erf(in.x); }},
    {"Erfc", [](Lane in) { return std::erfc(in.x); }},
    {"Exp", [](Lane in) { return exponential(in.x, in.parameter); }},
    {"FasterGelu", [](Lane in) { return in.x * sigmoid(1.702 * in.x); }, kHalfOrFloat, true},
    {"FasterGeluV2", [](Lane in) { return faster_gelu_v2(in.x); }, kHalfOrFloat, true},
    {"Floor", [](Lane in) { return std::floor(in.x); }},
    {"Fmod", [](Lane in) { return std::fmod(in.x, in.y); }},
    {"Frac", [](Lane in) { return in.x - std::trunc(in.x); }},
    {"GeGLU", [](Lane in) { return in.x * gelu(in.y); }},
    {"Gelu", [](Lane in) { return gelu(in.x); }, kHalfOrFloat, true},
    {"Lgamma", [](Lane in) { return log_gamma(in.x); }},
    {"Log", [](Lane in) { return std::log(in.x); }},
    {"Log10", [](Lane in) { return std::log10(in.x); }},
    {"Log2", [](Lane in) { return std::log2(in.x); }},
    {"Power", [](Lane in) { return std::pow(in.x, in.y); }, type_set(DType::F16, DType::F32, DType::I32)},
    {"ReGlu", [](Lane in) { return in.x * std::max(in.y, 0.); }, type_set(DType::F16, DType::BF16, DType::F32)},
    {"Round", [](Lane in) { return std::nearbyint(in.x); }, kHalfOrFloat, true},
    {"Sigmoid", [](Lane in) { return sigmoid(in.x); }},
    {"Sign", [](Lane in) -> double { return (in.x > 0) - (in.x < 0); }},
    {"Silu", [](Lane in) { return in.x * sigmoid(in.x); }},
    {"Sin", [](Lane in) { return std::sin(in.x); }},
    {"Sinh", [](Lane in) { return std::sinh(in.x); }},
    {"SwiGLU", [](Lane in) { return in.x * in.y * sigmoid(in.parameter * in.y); }},
    {"Swish", [](Lane in) { return in.x * sigmoid(in.parameter * in.x); }},
    {"Tan", [](Lane in) { return std::tan(in.x); }},
    {"Tanh", [](Lane in) { return std::tanh(in.x); }},
    {"Trunc", [](Lane in) { return std::trunc(in.x); }, kHalfOrFloat, true},
    {"Xor", [](Lane in) -> double { return int(in.x) ^ int(in.y); }, type_set(DType::I16, DType::U16)},
};
static_assert(std::ranges::is_sorted(kFunctions, {}, &Function::name));

struct Sources {
  Operand first;
  Operand second;
};

Reals compute(const Work& work, const Function& function, const Mapping& mapping, Sources sources) {
  const Reals first = work.reals(sources.first);
  const Reals second = work.reals(sources.second);
  Reals results(mapping.count);
  for (size_t lane = 0; lane < results.size(); ++lane) {
    const Real x = first.empty() ? Real{float(mapping.first.number), second[lane].origin} : first[lane];
    const Real y = second.empty() ? Real{float(mapping.second.number), x.origin} : second[lane];
    results[lane] = {float(function.formula({x.value, y.value, mapping.parameter})), merge(x.origin, y.origin)};
  }
  return results;
}

// Apart from the rest because a float cannot hold every integer.
Values integer_powers(const Work& work, const Mapping& mapping, Sources sources, Values results) {
  const auto integers = [&](Operand operand, const Source& source) {
    std::vector<int64_t> lanes(results.count(), static_cast<int64_t>(source.number));
    if (!source.uniform) widen_integers(mapping.dst.type, work.values(operand).data(), lanes.data(), lanes.size());
    return lanes;
  };
  std::vector<int64_t> powers = integers(sources.first, mapping.first);
  const std::vector<int64_t> exponents = integers(sources.second, mapping.second);
  const Values& first = work.values(mapping.first.uniform ? sources.second : sources.first);
  const Values& second = work.values(mapping.second.uniform ? sources.first : sources.second);
  for (size_t lane = 0; lane < results.count(); ++lane) {
    powers[lane] = integer_power(powers[lane], exponents[lane]);
    results.set_origin(lane, merge(first.origin(lane), second.origin(lane)));
  }
  narrow_integers(mapping.dst.type, powers.data(), results.data(), powers.size(), false);
  return results;
}

TypeSet types_of(const Function& function) {
  if (is_on_registers() && function.name == "Power") return k8Bit | k16Bit | k32Bit;
  return function.types | (is_on_registers() && function.name == "Sign" ? type_set(DType::I64) : 0);
}

void check_overlap(Call& call, const Function& function, bool reread, Operand result, Operand source) {
  if (reread) return call.apart(result, {source});
  function.documented_in_place ? call.apart_or_same(result, {source}) : call.better_apart(result, source);
}

Edge edge_of(std::string_view letters, Sources sources, Operand result, const std::vector<Stretch>& parts) {
  Edge edge;
  for (const char letter : letters) {
    switch (letter) {
      case 'x': edge.reads.push_back(sources.first); break;
      case 'y': edge.reads.push_back(sources.second); break;
      case 'X': edge.writes.push_back(sources.first); break;
      case 'z': edge.writes.push_back(result); break;
      default:
        if (!parts.empty()) edge.space.push_back(parts[letter == 'c' ? 0 : letter - '0' + 1]);
    }
  }
  return edge;
}

void store_progression(Call& call, const Tensor& dst, Pipe pipe, int64_t begin, int64_t end, double first,
                       double step) {
  const Operand result = call.write("dst", dst + begin, end - begin, pipe == Pipe::S ? bytes_each(dst) : 0);
  call.run_as_one(pipe, [=](Work& work) {
    Values values = work.room(result);
    for (uint64_t index = 0; index < values.count(); ++index) {
      const double term = first + step * (begin + index);
      switch (dst.type) {
        case DType::F16: values.data<half>()[index] = term; break;
        case DType::F32: values.data<float>()[index] = term; break;
        case DType::I16: values.data<int16_t>()[index] = static_cast<int64_t>(term); break;
        default: values.data<int32_t>()[index] = static_cast<int64_t>(term);
      }
    }
    work.put(result, values);
  });
}

}  // namespace

void map(const char* api, const Mapping& mapping) {
  const Function& function = *std::ranges::lower_bound(kFunctions, std::string_view(api), {}, &Function::name);
  const Tensor& dst = mapping.dst;
  const Tensor& first = mapping.first.tensor;
  const Tensor& second = mapping.second.tensor;
  const bool binary = second.type != DType::Opaque;
  Call call(api);
  call.require_type(dst, types_of(function));
  call.require_type(first, types_of(function));
  call.require(bytes_each(first) <= bytes_each(dst), "a %s source cannot be added to %s", name_of(first.type),
               name_of(dst.type));
  const bool accumulates = function.name == "Axpy";  // its second source is the result itself
  const Sources sources = {
      mapping.first.uniform ? Operand::None : call.read(binary && !accumulates ? "src0" : "src", first, mapping.count),
      !binary || mapping.second.uniform ? Operand::None
                                        : call.read(accumulates ? "dst" : "src1", second, mapping.count)};
  const Operand result = call.write("dst", dst, mapping.count);
  const auto [split, habits, opening, closing] = method_of(api, mapping);
  check_overlap(call, function, habits & kRereadsFirst, result, sources.first);
  if (!accumulates) check_overlap(call, function, habits & kRereadsSecond, result, sources.second);
  call.use(mapping.scratch, split, mapping.count);
  if (is_on_registers()) call.occupy(mapping.scratch, space_on_registers(api, mapping));
  if (habits & kSpoilsSource) call.consume(sources.first, result);
  const bool has_room = split.lane_bytes() && mapping.scratch.bytes >= split.least();
  const auto parts = has_room ? split.written(mapping.scratch.bytes, mapping.count) : std::vector<Stretch>{};
  call.open_with(edge_of(opening, sources, result, parts));
  call.end_with(edge_of(closing, sources, result, parts));
  if (habits & kSelects) call.spoil_compare_register();
  if (habits & kReadsBack) call.synchronize(Events::OfReduceSum);
  const Call::Body body = [=, &function](Work& work) {
    if (function.name == "Power" && !is_float(mapping.dst.type))
      return work.put(result, integer_powers(work, mapping, sources, work.room(result)));
    work.put(result, compute(work, function, mapping, sources));
  };
  if (!(habits & kOneInstruction)) return call.run(body);
  call.run_as_one(Pipe::V, body);
  leave_mask(UINT64_MAX, UINT64_MAX);
}

// The scalar unit stores the first block, and the vector unit derives whole blocks from it.
void arange(const char* api, const Tensor& dst, double first, double step, int32_t count) {
  Call head(api);
  const bool valid =
      head.require_type(dst, kSignedNumbers) && head.require(count > 0, "`count` is %d, and must be positive", count);
  if (valid && step < 0) head.discourage("`diffValue` is negative");
  const int64_t stored = valid ? std::min<int64_t>(count, per_block(dst)) : std::max(count, 0);
  if (stored >= count) order_pipes(api, {Pipe::V, Pipe::S});
  store_progression(head, dst, Pipe::S, 0, stored, first, step);
  order_pipes(api, {Pipe::S, Pipe::V});
  if (stored >= count) return;
  Call rest(api);
  const uint64_t end = padded(dst, count);
  pipe_barrier(api, Pipe::V);
  store_progression(rest, dst, Pipe::V, stored, end, first, step);
  pipe_barrier(api, Pipe::V);
  // The mask stays that of the last addition: a block at a time within the first repeat, and then a repeat at a time.
  const uint64_t per_repeat = kRepeatBytes / bytes_each(dst);
  if (count % per_repeat == 0 && end > per_repeat) return leave_mask(UINT64_MAX, UINT64_MAX);
  const uint64_t lanes = end <= per_repeat ? stored : (end - 1) % per_repeat + 1;
  leave_mask(low_bits(lanes), low_bits(lanes - std::min<uint64_t>(lanes, 64)));
}

}  // namespace kernscope::math
