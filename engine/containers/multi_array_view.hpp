// A scalar, vector or tensor whose components lie a fixed stride apart. The idea is OpenFPM's MultiArrayViewGpu.
#pragma once

#include <type_traits>

#include "engine/core/vector.hpp"

namespace cellglass {

/// The number of scalars in a property type such as float, float[3] or float[3][3].
template <class Property>
inline constexpr Index components_of = 1;
template <class Element, std::size_t extent>
inline constexpr Index components_of<Element[extent]> = extent * components_of<Element>;

template <class Property>
class MultiArrayView;

/// A reference to the scalar at `first` or, for an array type, a view that starts there.
template <class Property>
CELLGLASS_HD decltype(auto) view_property(std::remove_all_extents_t<Property>* first, Index stride) {
  if constexpr (std::is_array_v<Property>) {
    return MultiArrayView<Property>(first, stride);
  } else {
    return *first;
  }
}

/// It behaves as a reference does: assignment writes the components, and never rebinds.
template <class Property>
class MultiArrayView {
  using Scalar = std::remove_all_extents_t<Property>;
  using Element = std::remove_extent_t<Property>;
  static constexpr int extent = std::extent_v<Property>;

 public:
  CELLGLASS_HD MultiArrayView(Scalar* first, Index stride) : first_(first), stride_(stride) {}
  MultiArrayView(const MultiArrayView&) = default;

  /// Peels one dimension.
  CELLGLASS_HD decltype(auto) operator[](int k) const {
    return view_property<Element>(first_ + std::size_t{stride_} * components_of<Element> * k, stride_);
  }

  /// From anything that can be indexed in the same shape: a Vector3, an array or another view.
  template <class Source>
  CELLGLASS_HD MultiArrayView& operator=(const Source& source) {
    for (int k = 0; k < extent; ++k) (*this)[k] = source[k];
    return *this;
  }
  CELLGLASS_HD MultiArrayView& operator=(const MultiArrayView& source) {  // NOLINT(*-self-assignment): harmless
    for (int k = 0; k < extent; ++k) (*this)[k] = source[k];
    return *this;
  }

  CELLGLASS_HD auto vector() const
    requires(std::rank_v<Property> == 1 && extent == 3)
  {
    return Vector3<std::remove_const_t<Scalar>>{(*this)[0], (*this)[1], (*this)[2]};
  }

 private:
  Scalar* first_;
  Index stride_;
};

/// The properties of one cell, such as <float, float[3], float[3][3]>, one after another by component.
template <class First, class... Rest>
struct PropertiesView {
  using Scalar = std::remove_all_extents_t<First>;
  static_assert((std::is_same_v<Scalar, std::remove_all_extents_t<Rest>> && ...), "one scalar type throughout");
  static constexpr Index components = (components_of<First> + ... + components_of<Rest>);

  Scalar* first;
  Index stride;

  template <int property>
  CELLGLASS_HD decltype(auto) get() const {
    if constexpr (property == 0) {
      return view_property<First>(first, stride);
    } else {
      return PropertiesView<Rest...>{&component(components_of<First>), stride}.template get<property - 1>();
    }
  }

  CELLGLASS_HD Scalar& component(Index k) const { return first[std::size_t{k} * stride]; }
};

}  // namespace cellglass
