// Functions of single elements, for every type.
#include <algorithm>
#include <array>
#include <string_view>

#include "abi/high_level/regbase.h"
#include "compute/numbers.h"
#include "compute/undefined.h"
#include "frontends/high_level/composite/call.h"
#include "frontends/high_level/regbase/types.h"

namespace kernscope::regbase {
namespace {

using namespace composite;

using Number = long double;  // holds every value of every element type
using Whole = __int128;

struct Lane {
  Number a, b, c;
};

// NaN wins.
Number clamped(Lane in) {
  if (std::isnan(in.b) || std::isnan(in.c)) return NAN;
  const Number raised = in.a < in.b ? in.b : in.a;
  return raised > in.c ? in.c : raised;
}

enum class Result : uint8_t { SameType, Truth, Either };

struct Function {
  std::string_view name;
  Number (*formula)(Lane);
  TypeSet types;
  Result result = Result::SameType;
};

constexpr TypeSet kLogical = kNumbers | type_set(DType::Bool);
constexpr Function kFunctions[] = {
    {"BitwiseAnd", [](Lane in) -> Number { return Whole(in.a) & Whole(in.b); }, kIntegers},
    {"BitwiseNot", [](Lane in) -> Number { return ~Whole(in.a); }, kIntegers},
    {"BitwiseOr", [](Lane in) -> Number { return Whole(in.a) | Whole(in.b); }, kIntegers},
    {"BitwiseXor", [](Lane in) -> Number { return Whole(in.a) ^ Whole(in.b); }, kIntegers},
    {"Clamp", clamped, kNumbers},
    {"Fma", [](Lane in) { return in.a * in.b + in.c; }, kHalfOrFloat},
    {"Hypot", [](Lane in) { return std::hypot(in.a, in.b); }, kFloats},
    {"IsFinite", [](Lane in) -> Number { return std::isfinite(in.a); }, kFloats, Result::Either},
    {"IsInf", [](Lane in) -> Number { return std::isinf(in.a); }, kHalfOrFloat, Result::Either},
    {"IsNan", [](Lane in) -> Number { return std::isnan(in.a); }, kHalfOrFloat, Result::Either},
    {"LogicalAnd", [](Lane in) -> Number { return in.a != 0 && in.b != 0; }, kLogical, Result::Truth},
    {"LogicalAnds", [](Lane in) -> Number { return in.a != 0 && in.b != 0; }, kLogical, Result::Truth},
    {"LogicalNot", [](Lane in) -> Number { return in.a == 0; }, kLogical, Result::Truth},
    {"LogicalOr", [](Lane in) -> Number { return in.a != 0 || in.b != 0; }, kLogical, Result::Truth},
    {"LogicalOrs", [](Lane in) -> Number { return in.a != 0 || in.b != 0; }, kLogical, Result::Truth},
    {"LogicalXor", [](Lane in) -> Number { return (in.a != 0) != (in.b != 0); }, kLogical, Result::Truth},
    {"Rint", [](Lane in) { return std::nearbyint(in.a); }, kHalfOrFloat},
};
static_assert(std::ranges::is_sorted(kFunctions, {}, &Function::name));

std::vector<Number> numbers_in(const Values& values, DType type) {
  std::vector<Number> numbers(values.count());
  with_type(type, [&]<class T>() { std::copy_n(values.data<T>(), numbers.size(), numbers.begin()); });
  return numbers;
}

// Integers wrap.
void store(Values& values, DType type, const std::vector<Number>& numbers) {
  with_type(type, [&]<class T>() {
    using Step = std::conditional_t<std::is_integral_v<T>, Whole, double>;
    std::ranges::transform(numbers, values.data<T>(), [](Number number) { return T(Step(number)); });
  });
}

Number number_of(Scalar scalar, DType type) {
  return numbers_in({reinterpret_cast<std::byte*>(&scalar.bits), 1, size_of(type)}, type).front();
}

Operand read(Call& call, const char* role, const Input& input, uint32_t count) {
  if (input.form == Input::Form::Elements) return call.read(role, input.tensor, count);
  if (input.form == Input::Form::FirstElement) return call.read(role, input.tensor, 1, bytes_each(input.tensor));
  return Operand::None;
}

// An element for each lane, whatever the input's form.
Values spread(const Work& work, const Input& input, Operand operand, uint32_t count) {
  Scalar number = input.number;
  const Values constant(reinterpret_cast<std::byte*>(&number.bits), 1, bytes_each(input.tensor));
  const Values& from = operand == Operand::None ? constant : work.values(operand);
  Values lanes(count, from.element());
  for (uint32_t lane = 0; lane < count; ++lane) lanes.assign(lane, from, from.count() == 1 ? 0 : lane);
  return lanes;
}

TypeSet results_of(const Function& function, DType source) {
  return (function.result == Result::Truth ? 0 : type_set(source)) |
         (function.result == Result::SameType ? 0 : type_set(DType::Bool));
}

}  // namespace

void map(const char* api, const Tensor& dst, uint32_t count, const Input& a, const Input& b, const Input& c) {
  const Function& function = *std::ranges::lower_bound(kFunctions, std::string_view(api), {}, &Function::name);
  const std::array inputs = {a, b, c};
  const std::array roles = {b.form == Input::Form::Absent ? "src" : "src0", "src1", "src2"};
  Call call(api);
  std::array<Operand, 3> sources{};
  for (size_t index = 0; index < inputs.size(); ++index) {
    if (inputs[index].form != Input::Form::Absent) call.require_type(inputs[index].tensor, function.types);
    sources[index] = read(call, roles[index], inputs[index], count);
  }
  call.require_type(dst, results_of(function, a.tensor.type));
  const Operand result = call.write("dst", dst, count);
  for (const Operand source : sources) call.better_apart(result, source);
  call.run_as_one(Pipe::V, [=, &function](Work& work) {
    std::array<std::vector<Number>, 3> numbers;
    std::vector<Origin> origins;
    for (size_t index = 0; index < inputs.size(); ++index) {
      numbers[index].resize(count);
      if (inputs[index].form == Input::Form::Absent) continue;
      const Values lanes = spread(work, inputs[index], sources[index], count);
      numbers[index] = numbers_in(lanes, inputs[index].tensor.type);
      if (sources[index] == Operand::None) continue;
      const bool is_first = origins.empty();
      origins.resize(count);
      for (uint32_t lane = 0; lane < count; ++lane)
        origins[lane] = is_first ? lanes.origin(lane) : merge(origins[lane], lanes.origin(lane));
    }
    auto& [first, second, third] = numbers;
    for (uint32_t lane = 0; lane < count; ++lane)
      first[lane] = function.formula({first[lane], second[lane], third[lane]});
    Values results = work.room(result);
    store(results, dst.type, first);
    for (size_t lane = 0; lane < origins.size(); ++lane) {
      if (origins[lane]) results.set_origin(lane, whole(origins[lane]));
    }
    work.put(result, results);
  });
}

void sine_and_cosine(const Tensor& sines, const Tensor& cosines, const Tensor& src, const Scratch& scratch,
                     uint32_t count) {
  Call call("SinCos");
  call.require_type(src, kHalfOrFloat);
  const Operand source = call.read("src", src, count);
  const Operand first = call.write("dst0", sines, count);
  const Operand second = call.write("dst1", cosines, count);
  call.apart(first, {second});
  call.better_apart(first, source);
  call.better_apart(second, source);
  call.occupy(scratch, 2 * sizeof(float) * count);  // each angle's remainder and quadrant
  call.run_as_one(Pipe::V, [=](Work& work) {
    Reals sine = work.reals(source);
    Reals cosine = sine;
    for (Real& each : sine) each.value = std::sin(double{each.value});
    for (Real& each : cosine) each.value = std::cos(double{each.value});
    work.put(first, sine);
    work.put(second, cosine);
  });
}

void choose(const Tensor& dst, const Tensor& condition, const Input& if_true, const Input& if_false, uint32_t count) {
  Call call("Where");
  call.require_type(dst, kLogical);
  const Operand truths = call.read("condition", condition, count);
  const Operand first = read(call, "src0", if_true, count);
  const Operand second = read(call, "src1", if_false, count);
  const Operand result = call.write("dst", dst, count);
  for (const Operand source : {truths, first, second}) call.better_apart(result, source);
  call.run_as_one(Pipe::V, [=](Work& work) {
    const Values& chooses = work.values(truths);
    const Values chosen = spread(work, if_true, first, count);
    Values results = spread(work, if_false, second, count);
    for (uint32_t lane = 0; lane < count; ++lane) {
      if (chooses.data<uint8_t>()[lane]) results.assign(lane, chosen, lane);
      if (const Origin doubt = chooses.origin(lane))
        results.set_origin(lane, whole(merge(doubt, results.origin(lane))));
    }
    work.put(result, results);
  });
}

void arange(const char* api, const Tensor& dst, Scalar first, Scalar step, int32_t count) {
  Call call(api);
  call.require_type(dst, kSignedNumbers | type_set(DType::I64));
  call.require(count >= 0, "`count` is %d, and cannot be negative", count);
  const Operand result = call.write("dst", dst, std::max(count, 0));
  call.run_as_one(Pipe::V, [=](Work& work) {
    const Number start = number_of(first, dst.type);
    const Number difference = number_of(step, dst.type);
    std::vector<Number> terms(count);
    for (int32_t index = 0; index < count; ++index) terms[index] = start + difference * index;
    Values values = work.room(result);
    store(values, dst.type, terms);
    work.put(result, values);
  });
}

}  // namespace kernscope::regbase
