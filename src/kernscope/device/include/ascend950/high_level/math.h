// The high-level mathematics that the 950 adds.
#pragma once

#include "abi/high_level/regbase.h"
#include "ascendc/high_level/math.h"

namespace kernscope::regbase {

template <class T>
Input input(const AscendC::LocalTensor<T>& tensor, bool is_one_number = false) {
  return {is_one_number ? Input::Form::FirstElement : Input::Form::Elements, plain(tensor)};
}

template <class T>
Input input(const T& number, bool = true) {
  return {Input::Form::Number, {{}, dtype_of<T>}, Scalar::of(number)};
}

// The last arguments of a call: a temporary buffer and a count, either of which may be left out.
struct Extent {
  Extent(uint32_t whole) : Extent(whole, whole) {}
  Extent(uint32_t, uint32_t count) : scratch(stack_scratch()), count(count) {}
  Extent(uint32_t whole, const Temporary& tmp) : Extent(whole, tmp, whole) {}
  Extent(uint32_t, const Temporary& tmp, uint32_t count) : scratch(scratch_in(tmp)), count(count) {}

  Scratch scratch;
  uint32_t count;
};

inline void map_by(const char* api, const Tensor& dst, const math::Source& first, const math::Source& second,
                   const Extent& extent, bool precisely) {
  math::map(api, {dst, first, second, extent.scratch, extent.count, false, 0, precisely});
}

}  // namespace kernscope::regbase

// A choice of method trades speed for accuracy on a device. Here every result is correctly rounded, and only the
// temporary space differs. The second method of each is the precise one.
#define KERNSCOPE_METHODS(Name, fallback, first, second) \
  enum class Name##Algo{first, second};                  \
  struct Name##Config {                                  \
    Name##Algo algo = Name##Algo::first;                 \
  };                                                     \
  inline constexpr Name##Config fallback;
#define KERNSCOPE_UNARY_BY_METHOD(Name, ...)                                                     \
  KERNSCOPE_METHODS(Name, __VA_ARGS__)                                                           \
  template <class T, bool isReuseSource, const Name##Config& config>                             \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const auto&... rest) {         \
    using namespace kernscope;                                                                   \
    regbase::map_by(#Name, plain(dst), source(src), {}, regbase::Extent(src.GetSize(), rest...), \
                    config.algo != Name##Algo{});                                                \
  }
#define KERNSCOPE_BINARY_BY_METHOD(Name, First, Second, whole)                                                \
  template <class T, bool isReuseSource, const Name##Config& config>                                          \
  void Name(const LocalTensor<T>& dst, const First& src0, const Second& src1, const auto&... rest) {          \
    using namespace kernscope;                                                                                \
    regbase::map_by(#Name, plain(dst), source(src0), source(src1), regbase::Extent(whole.GetSize(), rest...), \
                    config.algo != Name##Algo{});                                                             \
  }

// The one field is reserved.
#define KERNSCOPE_PLAIN_CONFIG(Name, NAME) \
  struct Name##Config {                    \
    bool isReuseSource;                    \
  };                                       \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false};
// `Source` is the sources' type; the rest are the template's type parameters.
#define KERNSCOPE_OF_ONE(Name, NAME, Source, ...)                                                 \
  KERNSCOPE_PLAIN_CONFIG(Name, NAME)                                                              \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__>                    \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, uint32_t count) {          \
    kernscope::regbase::map(#Name, kernscope::plain(dst), count, kernscope::regbase::input(src)); \
  }
#define KERNSCOPE_OF_ONE_WITH_SPACE(Name, NAME, Source, ...)                                                          \
  KERNSCOPE_OF_ONE(Name, NAME, Source, __VA_ARGS__)                                                                   \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__>                                        \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src, const kernscope::Temporary&, uint32_t count) { \
    Name<config>(dst, src, count);                                                                                    \
  }
#define KERNSCOPE_OF_TWO(Name, NAME, Source, ...)                                                        \
  KERNSCOPE_PLAIN_CONFIG(Name, NAME)                                                                     \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, __VA_ARGS__>                           \
  void Name(const LocalTensor<T>& dst, const LocalTensor<Source>& src0, const LocalTensor<Source>& src1, \
            uint32_t count) {                                                                            \
    using namespace kernscope;                                                                           \
    regbase::map(#Name, plain(dst), count, regbase::input(src0), regbase::input(src1));                  \
  }
// Of two tensors, the config names the one whose first element is the number.
#define KERNSCOPE_WITH_A_NUMBER(Name, NAME)                                                                   \
  struct Name##Config {                                                                                       \
    bool isReuseSource;                                                                                       \
    int8_t scalarTensorIndex;                                                                                 \
  };                                                                                                          \
  inline constexpr Name##Config DEFAULT_##NAME##_CONFIG = {false, 1};                                         \
  template <const Name##Config& config = DEFAULT_##NAME##_CONFIG, class T, class U, class S>                  \
  void Name(const LocalTensor<T>& dst, const U& src0, const S& src1, uint32_t count) {                        \
    using namespace kernscope;                                                                                \
    constexpr bool two_tensors = requires { src0.place, src1.place; };                                        \
    regbase::map(#Name, plain(dst), count, regbase::input(src0, two_tensors&& config.scalarTensorIndex == 0), \
                 regbase::input(src1, two_tensors&& config.scalarTensorIndex != 0));                          \
  }

namespace AscendC {

KERNSCOPE_UNARY_BY_METHOD(Atan, defaultAtanConfig, TAYLOR_EXPANSION, POLYNOMIAL_APPROXIMATION)
KERNSCOPE_UNARY_BY_METHOD(Cos, defaultCosConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
KERNSCOPE_UNARY_BY_METHOD(Sin, defaultSinConfig, POLYNOMIAL_APPROXIMATION, RADIAN_REDUCTION)
KERNSCOPE_UNARY_BY_METHOD(Erf, defaultErfConfig, PADE_APPROXIMATION, SUBSECTION_POLYNOMIAL_APPROXIMATION)
KERNSCOPE_UNARY_BY_METHOD(Tanh, DEFAULT_TANH_CONFIG, INTRINSIC, SUBSECTION_COMPENSATION)

KERNSCOPE_METHODS(Power, defaultPowerConfig, INTRINSIC, DOUBLE_FLOAT_TECH)
KERNSCOPE_BINARY_BY_METHOD(Power, LocalTensor<T>, LocalTensor<T>, src0)
KERNSCOPE_BINARY_BY_METHOD(Power, LocalTensor<T>, T, src0)
KERNSCOPE_BINARY_BY_METHOD(Power, T, LocalTensor<T>, src1)

constexpr uint32_t FMOD_ITERATION_NUM_MAX = 11;
enum class FmodAlgo { NORMAL, ITERATION_COMPENSATION };
struct FmodConfig {
  FmodAlgo algo = FmodAlgo::NORMAL;
  uint32_t iterationNum = FMOD_ITERATION_NUM_MAX;
};
inline constexpr FmodConfig DEFAULT_FMOD_CONFIG;
KERNSCOPE_BINARY_BY_METHOD(Fmod, LocalTensor<T>, LocalTensor<T>, src0)

KERNSCOPE_OF_ONE(BitwiseNot, BITWISE_NOT, T, class T)
KERNSCOPE_OF_TWO(BitwiseAnd, BITWISE_AND, T, class T)
KERNSCOPE_OF_TWO(BitwiseOr, BITWISE_OR, T, class T)
KERNSCOPE_OF_TWO(BitwiseXor, BITWISE_XOR, T, class T)
KERNSCOPE_OF_ONE(LogicalNot, LOGICAL_NOT, U, class T, class U)
KERNSCOPE_OF_TWO(LogicalAnd, LOGICAL_AND, U, class T, class U)
KERNSCOPE_OF_TWO(LogicalOr, LOGICAL_OR, U, class T, class U)
KERNSCOPE_OF_TWO(LogicalXor, LOGICAL_XOR, U, class T, class U)
KERNSCOPE_WITH_A_NUMBER(LogicalAnds, LOGICAL_ANDS)
KERNSCOPE_WITH_A_NUMBER(LogicalOrs, LOGICAL_ORS)
KERNSCOPE_OF_ONE_WITH_SPACE(IsInf, IS_INF, U, class T, class U)
KERNSCOPE_OF_ONE_WITH_SPACE(IsNan, IS_NAN, U, class T, class U)
KERNSCOPE_OF_ONE_WITH_SPACE(Rint, RINT, T, class T)

template <class T, class U>
void IsFinite(const LocalTensor<U>& dst, const LocalTensor<T>& src, uint32_t count) {
  kernscope::regbase::map("IsFinite", kernscope::plain(dst), count, kernscope::regbase::input(src));
}

template <class T, bool isReuseSource = false>
void Hypot(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const auto&... rest) {
  using namespace kernscope;
  regbase::map("Hypot", plain(dst), regbase::Extent(src0.GetSize(), rest...).count, regbase::input(src0),
               regbase::input(src1));
}

KERNSCOPE_PLAIN_CONFIG(Fma, FMA)
KERNSCOPE_PLAIN_CONFIG(SinCos, SINCOS)
#define KERNSCOPE_FMA_AND_SINCOS(TMP, scratch)                                                                \
  template <const FmaConfig& config = DEFAULT_FMA_CONFIG, class T>                                            \
  void Fma(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,                 \
           const LocalTensor<T>& src2, TMP() uint32_t count) {                                                \
    using namespace kernscope;                                                                                \
    regbase::map("Fma", plain(dst), count, regbase::input(src0), regbase::input(src1), regbase::input(src2)); \
  }                                                                                                           \
  template <const SinCosConfig& config = DEFAULT_SINCOS_CONFIG, class T>                                      \
  void SinCos(const LocalTensor<T>& dst0, const LocalTensor<T>& dst1, const LocalTensor<T>& src,              \
              TMP() uint32_t count) {                                                                         \
    using namespace kernscope;                                                                                \
    regbase::sine_and_cosine(plain(dst0), plain(dst1), plain(src), scratch, count);                           \
  }
KERNSCOPE_BOTH_FORMS(KERNSCOPE_FMA_AND_SINCOS)

// A number or a tensor.
template <class T, class... Operands>
inline constexpr bool kernscope_are_of =
    ((std::is_same_v<Operands, T> || std::is_same_v<Operands, LocalTensor<T>>) && ...);

KERNSCOPE_PLAIN_CONFIG(Clamp, CLAMP)
template <const ClampConfig& config = DEFAULT_CLAMP_CONFIG, class T, class U, class S>
void Clamp(const LocalTensor<T>& dst, const LocalTensor<T>& src, const U& min, const S& max, uint32_t count) {
  using namespace kernscope;
  static_assert(kernscope_are_of<T, U, S>, "the bounds of `Clamp` must have the type of its elements");
  regbase::map("Clamp", plain(dst), count, regbase::input(src), regbase::input(min), regbase::input(max));
}

template <class T, class U, class S, class V>
void Where(const LocalTensor<T>& dst, const U& src0, const S& src1, const LocalTensor<V>& condition, uint32_t count) {
  using namespace kernscope;
  static_assert(kernscope_are_of<T, U, S> && std::is_same_v<V, bool>,
                "`Where` takes a condition of bool, and sources of its result's type");
  regbase::choose(plain(dst), plain(condition), regbase::input(src0), regbase::input(src1), count);
}

#define KERNSCOPE_PROGRESSION(Name)                                                           \
  template <class T>                                                                          \
  void Name(const LocalTensor<T>& dst, T firstValue, T diffValue, int32_t count) {            \
    using namespace kernscope;                                                                \
    regbase::arange(#Name, plain(dst), Scalar::of(firstValue), Scalar::of(diffValue), count); \
  }
KERNSCOPE_PROGRESSION(Arange)
KERNSCOPE_PROGRESSION(ArithProgression)

constexpr uint16_t PHILOX_KEY_SIZE = 2;
constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];
struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                  const PhiloxRandomParams& params) {
  kernscope::regbase::philox(kernscope::plain(dst), {key, counter, Rounds, params.row, params.column, params.stride});
}

template <uint16_t Rounds = 7, class T>
void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter, uint16_t count) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count});
}

}  // namespace AscendC
