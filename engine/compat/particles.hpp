// Deprecated names of engine/space/particles.hpp, which includes this at its end.
#pragma once

#include "engine/space/particles.hpp"

#include <utility>

namespace cellglass {

/// Carried holds a union, which structured bindings cannot take apart without these.
template <std::size_t index, class T>
CELLGLASS_HD T* get(const Carried<T>& copies) {
  return index == 0 ? copies.current : copies.next;
}

}  // namespace cellglass

// NOLINTBEGIN(bugprone-std-namespace-modification): the standard asks for these two
template <class T>
struct std::tuple_size<cellglass::Carried<T>> : std::integral_constant<std::size_t, 2> {};
template <std::size_t index, class T>
struct std::tuple_element<index, cellglass::Carried<T>> {
  using type = T*;
};
// NOLINTEND(bugprone-std-namespace-modification)
