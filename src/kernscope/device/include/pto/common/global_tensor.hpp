// PTO's five-dimensional views of GM.
#pragma once

#include "abi/tiles.h"
#include "pto/common/constants.hpp"

namespace kernscope::tile {

// Five values, or one for each dynamic dimension. A dynamic dimension that is not given is 1.
template <int64_t... kStatic, class... Given>
KERNSCOPE_FAST void set_dimensions(int64_t (&values)[5], Given... given) {
  constexpr size_t kGiven = sizeof...(Given);
  static_assert(kGiven == 0 || kGiven == 5 || kGiven == ((kStatic == pto::DYNAMIC) + ...),
                "give one value for each dynamic dimension, or all five");
  const int64_t fixed[] = {kStatic...}, chosen[] = {static_cast<int64_t>(given)..., 1};
#pragma GCC unroll 5
  for (int dim = 0, next = 0; dim < 5; ++dim)
    values[dim] = fixed[dim] != pto::DYNAMIC ? fixed[dim] : chosen[kGiven == 5 ? dim : kGiven ? next++ : 0];
}

struct Dimensions {
  int64_t at[5];
};

constexpr int64_t times(int64_t a, int64_t b) { return a == pto::DYNAMIC || b == pto::DYNAMIC ? pto::DYNAMIC : a * b; }
constexpr int64_t over(int64_t a, int64_t b) { return a == pto::DYNAMIC ? pto::DYNAMIC : a / b; }

constexpr Dimensions matrix_shape(pto::Layout layout, int64_t element, int64_t rows, int64_t cols) {
  const int64_t c0 = kBlockBytes / element;
  if (layout == pto::Layout::NZ) return {1, over(cols, c0), over(rows, pto::FRACTAL_NZ_ROW), pto::FRACTAL_NZ_ROW, c0};
  return {1, 1, 1, rows, cols};
}

constexpr Dimensions matrix_strides(pto::Layout layout, int64_t element, int64_t rows, int64_t cols) {
  const int64_t c0 = kBlockBytes / element, all = times(rows, cols);
  if (layout == pto::Layout::NZ) return {all, times(rows, c0), pto::FRACTAL_NZ_ROW * c0, c0, 1};
  return layout == pto::Layout::ND ? Dimensions{all, all, all, cols, 1} : Dimensions{all, all, all, 1, rows};
}

// A `Shape` or `Stride` whose five values follow from the size of a matrix.
template <template <int64_t...> class Five, auto kRule, pto::Layout kLayout, int64_t kElement, int64_t kRows,
          int64_t kCols, Dimensions kOf = kRule(kLayout, kElement, kRows, kCols)>
struct OfMatrix : Five<kOf.at[0], kOf.at[1], kOf.at[2], kOf.at[3], kOf.at[4]> {
  using Parent = Five<kOf.at[0], kOf.at[1], kOf.at[2], kOf.at[3], kOf.at[4]>;
  using Parent::Parent;

  OfMatrix() = default;
  template <class Rows, class Cols>
  OfMatrix(Rows rows, Cols cols) : OfMatrix(kRule(kLayout, kElement, rows, cols)) {}
  explicit OfMatrix(const Dimensions& of) : Parent(of.at[0], of.at[1], of.at[2], of.at[3], of.at[4]) {}
};

}  // namespace kernscope::tile

namespace pto {

template <int64_t k0 = DYNAMIC, int64_t k1 = DYNAMIC, int64_t k2 = DYNAMIC, int64_t k3 = DYNAMIC, int64_t k4 = DYNAMIC>
struct Shape {
  static constexpr int64_t staticShape[5] = {k0, k1, k2, k3, k4};
  int64_t shape[5];

  template <class... Given>
    requires(std::is_convertible_v<Given, int64_t> && ...)
  Shape(Given... given) {
    kernscope::tile::set_dimensions<k0, k1, k2, k3, k4>(shape, given...);
  }
};

template <int64_t k0 = DYNAMIC, int64_t k1 = DYNAMIC, int64_t k2 = DYNAMIC, int64_t k3 = DYNAMIC, int64_t k4 = DYNAMIC>
struct Stride {
  static constexpr int64_t staticStride[5] = {k0, k1, k2, k3, k4};
  int64_t stride[5];

  template <class... Given>
    requires(std::is_convertible_v<Given, int64_t> && ...)
  Stride(Given... given) {
    kernscope::tile::set_dimensions<k0, k1, k2, k3, k4>(stride, given...);
  }
};

template <class T, int64_t kRows = DYNAMIC, int64_t kCols = DYNAMIC, Layout kLayout = Layout::ND>
using TileShape2D = kernscope::tile::OfMatrix<Shape, kernscope::tile::matrix_shape, kLayout, sizeof(T), kRows, kCols>;

template <class T, int64_t kRows = DYNAMIC, int64_t kCols = DYNAMIC, Layout kLayout = Layout::ND>
using BaseShape2D =
    kernscope::tile::OfMatrix<Stride, kernscope::tile::matrix_strides, kLayout, sizeof(T), kRows, kCols>;

template <class Element, class Extents, class Steps, Layout kLayout = Layout::ND>
struct GlobalTensor {
  using Shape = Extents;
  using Stride = Steps;
  using RawDType = std::remove_cv_t<Element>;
  using DType = RawDType;
  static constexpr Layout layout = kLayout;
  static constexpr auto& staticShape = Shape::staticShape;
  static constexpr auto& staticStride = Stride::staticStride;

  GlobalTensor(DType* data = nullptr, const Shape& shape = {}, const Stride& stride = {})
      : data_(data), shape_(shape), stride_(stride) {}

  DType* data() const { return data_; }
  int64_t GetShape(int dim) const { return dim >= 0 && dim < 5 ? shape_.shape[dim] : -1; }
  int64_t GetStride(int dim) const { return dim >= 0 && dim < 5 ? stride_.stride[dim] : -1; }

  template <int kDim>
  static constexpr int64_t GetShape() {
    return staticShape[kDim];
  }
  template <int kDim>
  static constexpr int64_t GetStride() {
    return staticStride[kDim];
  }

  template <int... kDims>
  void SetShape(auto... values) {
    static_assert(((staticShape[kDims] == DYNAMIC) && ...), "only a dynamic dimension can be set");
    ((shape_.shape[kDims] = values), ...);
  }
  template <int... kDims>
  void SetStride(auto... values) {
    static_assert(((staticStride[kDims] == DYNAMIC) && ...), "only a dynamic dimension can be set");
    ((stride_.stride[kDims] = values), ...);
  }

  void bind(DType* data) { data_ = data; }

  KERNSCOPE_FAST kernscope::tile::Global view() const {
    const auto &n = shape_.shape, &s = stride_.stride;
    return {reinterpret_cast<uint64_t>(data_), kernscope::dtype_of<DType>,    sizeof(DType), kLayout,
            {n[0], n[1], n[2], n[3], n[4]},    {s[0], s[1], s[2], s[3], s[4]}};
  }

 private:
  DType* data_;
  Shape shape_;
  Stride stride_;
};

template <class T>
inline constexpr bool is_global_data_v = requires { T::staticStride, T::layout; };

}  // namespace pto
