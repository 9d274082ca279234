// AscendC::Std, and the small type and rounding helpers beside it.
#pragma once

#include <cmath>
#include <tuple>
#include <type_traits>
#include <utility>

#include "ascendc/types.h"

namespace AscendC {
namespace Std {

#define KERNSCOPE_TEST(name) using std::name, std::name##_v
#define KERNSCOPE_TRANSFORM(name) using std::name, std::name##_t
KERNSCOPE_TEST(is_array);
KERNSCOPE_TEST(is_base_of);
KERNSCOPE_TEST(is_const);
KERNSCOPE_TEST(is_convertible);
KERNSCOPE_TEST(is_integral);
KERNSCOPE_TEST(is_pointer);
KERNSCOPE_TEST(is_reference);
KERNSCOPE_TEST(is_same);
KERNSCOPE_TEST(is_void);
KERNSCOPE_TEST(tuple_size);
KERNSCOPE_TRANSFORM(add_const);
KERNSCOPE_TRANSFORM(add_cv);
KERNSCOPE_TRANSFORM(add_lvalue_reference);
KERNSCOPE_TRANSFORM(add_pointer);
KERNSCOPE_TRANSFORM(add_rvalue_reference);
KERNSCOPE_TRANSFORM(add_volatile);
KERNSCOPE_TRANSFORM(conditional);
KERNSCOPE_TRANSFORM(decay);
KERNSCOPE_TRANSFORM(enable_if);
KERNSCOPE_TRANSFORM(remove_const);
KERNSCOPE_TRANSFORM(remove_cv);
KERNSCOPE_TRANSFORM(remove_cvref);
KERNSCOPE_TRANSFORM(remove_pointer);
KERNSCOPE_TRANSFORM(remove_reference);
KERNSCOPE_TRANSFORM(remove_volatile);
KERNSCOPE_TRANSFORM(tuple_element);
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::declval, std::forward, std::index_sequence, std::integer_sequence, std::make_index_sequence, std::move;
using std::get, std::make_tuple, std::tie, std::tuple;

template <size_t value>
using Int = integral_constant<size_t, value>;

template <class T>
inline constexpr bool is_floating_point_v =
    std::is_floating_point_v<T> || kernscope::dtype_of<T> == kernscope::DType::F16 ||
    kernscope::dtype_of<T> == kernscope::DType::BF16;
template <class T>
struct is_floating_point : bool_constant<is_floating_point_v<T>> {};

template <class T, class U>
using IsSame = bool_constant<is_same_v<T, U>>;
template <class T, class... Listed>
inline constexpr bool is_one_of_v = (is_same_v<T, Listed> || ...);
template <class T, class... Listed>
struct is_one_of : bool_constant<is_one_of_v<T, Listed...>> {};
template <class T>
inline constexpr bool is_tuple_v = requires { tuple_size<T>::value; };
template <class T>
struct is_tuple : bool_constant<is_tuple_v<T>> {};

template <class T, class U>
constexpr auto ceil_division(const T& value, const U& divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T, class U>
constexpr auto ceil_align(const T& value, const U& unit) {
  return ceil_division(value, unit) * unit;
}

template <class T, class U>
constexpr auto min(const T& src0, const U& src1) {
  return src1 < src0 ? src1 : src0;
}
template <class T, class U>
constexpr auto max(const T& src0, const U& src1) {
  return src0 < src1 ? src1 : src0;
}
template <class T>
T abs(T src) {
  return src < T(0) ? T(-src) : src;
}
template <class T>
T sqrt(T src) {
  return static_cast<T>(std::sqrt(static_cast<double>(src)));
}

}  // namespace Std

template <class T, class U>
struct IsSameType : std::is_same<T, U> {};

template <bool condition, class T, class U>
using Conditional = std::conditional<condition, T, U>;

template <class T>
struct SizeOfBits : Std::integral_constant<uint32_t, kernscope::bits_of<T>> {};
template <class T, class... Listed>
constexpr bool SupportType() {
  return (std::is_same_v<T, Listed> || ...);
}

template <class T, size_t... listed>
constexpr bool SupportBytes() {
  return ((sizeof(T) == listed) || ...);
}

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t ConstCeil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t num1, int32_t num2) { return num2 ? (num1 + num2 - 1) / num2 : 0; }

}  // namespace AscendC
