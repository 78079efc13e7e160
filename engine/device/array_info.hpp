// What an array in device memory is: its type, its unit, and what its places and values stand for.
#pragma once

#include "engine/core/vector.hpp"

namespace cellglass {

enum class ScalarType : std::uint8_t { u8, i32, u32, u64, f32, f64 };

constexpr std::size_t size_of(ScalarType scalar) {
  return scalar == ScalarType::u8 ? 1 : scalar == ScalarType::u64 || scalar == ScalarType::f64 ? 8 : 4;
}
constexpr bool is_integer(ScalarType scalar) { return scalar < ScalarType::f32; }

/// The type of each component of a T. A struct of mixed types counts as plain words, or bytes.
template <class T>
constexpr ScalarType scalar_type_of() {
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Vec3> || std::is_same_v<T, Packed>)
    return ScalarType::f32;
  if constexpr (std::is_same_v<T, double> || std::is_same_v<T, Vec3d>) return ScalarType::f64;
  if constexpr (std::is_same_v<T, std::int32_t>) return ScalarType::i32;
  if constexpr (std::is_same_v<T, std::uint64_t>) return ScalarType::u64;
  return sizeof(T) % 4 == 0 ? ScalarType::u32 : ScalarType::u8;
}

struct ArrayInfo {
  /// What a place in the array, or a value in it, stands for.
  enum class Meaning : std::uint8_t {
    number,
    cell,
    next_particle,     ///< an index into the next copy of the particles' arrays
    current_particle,  ///< an index into the current copy
    slot,              ///< a place in a structure's content
    particle_id,
    staged_particle [[deprecated("use next_particle")]] = next_particle
  };

  const char* name = "";
  const void* data = nullptr;
  std::size_t size = 0;   ///< in elements
  std::size_t width = 4;  ///< of an element, in bytes
  Meaning place = Meaning::number;
  Meaning value = Meaning::number;
  ScalarType scalar = width == 8 ? ScalarType::u64 : ScalarType::u32;
  const char* unit = "";
  std::size_t stride = width;  ///< from one element to the next, in bytes

  int components() const { return static_cast<int>(width / size_of(scalar)); }
  std::size_t bytes() const { return size == 0 ? 0 : (size - 1) * stride + width; }
  const std::byte* begin() const { return static_cast<const std::byte*>(data); }
  bool holds(const void* address) const {
    return address == data || (address > data && address < static_cast<const void*>(begin() + bytes()));
  }
  bool overlaps(const ArrayInfo& other) const { return holds(other.data) || other.holds(data); }

  template <class T>
  static ArrayInfo of(const char* name, const T* data, std::size_t size, Meaning place = Meaning::number,
                      Meaning value = Meaning::number) {
    return {name, data, size, sizeof(T), place, value, scalar_type_of<T>()};
  }
  /// For a Buffer.
  template <class Owner>
  static ArrayInfo of(const char* name, const Owner& buffer, Meaning place, Meaning value = Meaning::number) {
    return of(name, buffer.data(), buffer.size(), place, value);
  }
};

}  // namespace cellglass
