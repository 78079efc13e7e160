// A structure's buffers by name, so that a step can be watched one kernel at a time.
#pragma once

#include <vector>

#include "engine/device/buffer.hpp"

namespace cellglass {

struct ArrayInfo {
  /// What a place in the array, or a value in it, stands for.
  enum class Meaning : std::uint8_t { number, cell, next_particle, current_particle };

  const char* name;
  const void* data;
  std::size_t size;
  std::size_t width;  ///< 4 or 8 bytes, unsigned
  Meaning place;
  Meaning value;

  template <class T>
  static ArrayInfo of(const char* name, const Buffer<T>& buffer, Meaning place, Meaning value = Meaning::number) {
    return {name, buffer.data(), buffer.size(), sizeof(T), place, value};
  }
};

}  // namespace cellglass
