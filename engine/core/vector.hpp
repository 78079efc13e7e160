// Three-component vectors for host and device. Two-dimensional systems keep z at zero.
#pragma once

#include <cmath>
#include <type_traits>

#include "engine/core/portable.hpp"

namespace cellglass {

template <class T>
struct Vector3 {
  T x{}, y{}, z{};

  CELLGLASS_HD constexpr T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  CELLGLASS_HD constexpr T operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class U>
  CELLGLASS_HD constexpr Vector3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }

  CELLGLASS_HD friend constexpr Vector3 operator+(Vector3 a, Vector3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  CELLGLASS_HD friend constexpr Vector3 operator-(Vector3 a, Vector3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  CELLGLASS_HD friend constexpr Vector3 operator-(Vector3 a) { return {-a.x, -a.y, -a.z}; }
  CELLGLASS_HD friend constexpr Vector3 operator*(Vector3 a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  CELLGLASS_HD friend constexpr Vector3 operator*(T s, Vector3 a) { return a * s; }
  CELLGLASS_HD friend constexpr Vector3 operator/(Vector3 a, T s) { return {a.x / s, a.y / s, a.z / s}; }
  CELLGLASS_HD friend constexpr bool operator==(Vector3 a, Vector3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
  CELLGLASS_HD constexpr Vector3& operator+=(Vector3 b) { return *this = *this + b; }
  CELLGLASS_HD constexpr Vector3& operator-=(Vector3 b) { return *this = *this - b; }
};

using Vec3 = Vector3<float>;
using Vec3d = Vector3<double>;

template <class T>
CELLGLASS_HD constexpr T dot(Vector3<T> a, Vector3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
CELLGLASS_HD constexpr Vector3<T> cross(Vector3<T> a, Vector3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
CELLGLASS_HD T length(Vector3<T> a) {
  return std::sqrt(dot(a, a));
}

/// A vector and a scalar in 16 aligned bytes, which a GPU thread loads with one instruction.
struct alignas(16) Packed {
  Vec3 vector;
  float scalar = 0;
};

}  // namespace cellglass
