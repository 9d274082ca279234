// Shapes, strides and coordinates, as nested tuples.
#pragma once

#include "ascendc/standard.h"

namespace kernscope {

template <class T>
concept Tuple = requires { std::tuple_size<T>::value; };

template <class Shape>
constexpr int64_t elements_in(const Shape& shape) {
  if constexpr (Tuple<Shape>) {
    return std::apply([](const auto&... extents) { return (int64_t{1} * ... * elements_in(extents)); }, shape);
  } else {
    return shape;
  }
}

// One number for a nested shape is spread over it, first axis fastest; the last axis takes what is left.
template <class Coordinate, class Shape, class Stride>
constexpr int64_t index_of(const Coordinate& at, const Shape& shape, const Stride& stride) {
  if constexpr (!Tuple<Shape>) {
    return static_cast<int64_t>(at) * static_cast<int64_t>(stride);
  } else {
    return [&]<size_t... kAxis>(std::index_sequence<kAxis...>) {
      int64_t index = 0;
      if constexpr (Tuple<Coordinate>) {
        ((index += index_of(std::get<kAxis>(at), std::get<kAxis>(shape), std::get<kAxis>(stride))), ...);
      } else {
        int64_t rest = at;
        const auto take = [&](int64_t size, bool last) {
          return last ? rest : std::exchange(rest, rest / size) % size;
        };
        ((index += index_of(take(elements_in(std::get<kAxis>(shape)), kAxis + 1 == sizeof...(kAxis)),
                            std::get<kAxis>(shape), std::get<kAxis>(stride))),
         ...);
      }
      return index;
    }(std::make_index_sequence<std::tuple_size_v<Shape>>{});
  }
}

}  // namespace kernscope

namespace AscendC {

template <class... Extents>
using Shape = Std::tuple<Extents...>;
template <class... Steps>
using Stride = Std::tuple<Steps...>;
template <class... Indices>
using Coord = Std::tuple<Indices...>;

template <class... Extents>
constexpr Shape<Extents...> MakeShape(const Extents&... extents) {
  return {extents...};
}
template <class... Steps>
constexpr Stride<Steps...> MakeStride(const Steps&... steps) {
  return {steps...};
}
template <class... Indices>
constexpr Coord<Indices...> MakeCoord(const Indices&... indices) {
  return {indices...};
}

template <class ShapeType, class StrideType>
class Layout {
 public:
  constexpr Layout(const ShapeType& shape = {}, const StrideType& stride = {}) : shape_(shape), stride_(stride) {}

  constexpr const Layout& layout() const { return *this; }
  constexpr const ShapeType& GetShape() const { return shape_; }
  constexpr const StrideType& GetStride() const { return stride_; }
  template <class CoordType>
  constexpr int64_t operator()(const CoordType& coord) const {
    return kernscope::index_of(coord, shape_, stride_);
  }

 private:
  ShapeType shape_;
  StrideType stride_;
};

template <class ShapeType, class StrideType>
constexpr Layout<ShapeType, StrideType> MakeLayout(const ShapeType& shape, const StrideType& stride) {
  return {shape, stride};
}

template <class CoordType, class ShapeType, class StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const Layout<ShapeType, StrideType>& layout) {
  return layout(coord);
}
template <class CoordType, class ShapeType, class StrideType>
constexpr int64_t Crd2Idx(const CoordType& coord, const ShapeType& shape, const StrideType& stride) {
  return kernscope::index_of(coord, shape, stride);
}

template <class T>
struct is_layout : std::false_type {};
template <class ShapeType, class StrideType>
struct is_layout<Layout<ShapeType, StrideType>> : std::true_type {};
template <class T>
inline constexpr bool is_layout_v = is_layout<T>::value;

}  // namespace AscendC
