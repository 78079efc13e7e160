// Deprecated names of engine/device/atomics.hpp, which includes this at its end.
#pragma once

#include "engine/device/atomics.hpp"

namespace cellglass {

template <class T>
[[deprecated("use atomic_cas")]] CELLGLASS_HD T atomic_swap_if(T& target, std::type_identity_t<T> expected,
                                                               std::type_identity_t<T> value) {
  return atomic_cas(target, expected, value);
}

template <int step, class Counter>
[[deprecated("use warp_aggregated_add")]] CELLGLASS_HD Counter take_ticket(Counter* counters, Index key) {
  return warp_aggregated_add<step>(counters, key);
}

}  // namespace cellglass
