// Deprecated names of engine/device/cache_hints.hpp, which includes this at its end.
#pragma once

#include "engine/device/cache_hints.hpp"

namespace cellglass {

template <class T>
[[deprecated("use persisting")]] CELLGLASS_HD T* lingering(T* address) {
  return persisting(address);
}
template <class T>
[[deprecated("use streaming")]] CELLGLASS_HD T* fleeting(T* address) {
  return streaming(address);
}

}  // namespace cellglass
