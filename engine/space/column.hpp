// A column is a named, typed part of an attribute. Totals, colours, histograms and exports find their data by its name.
#pragma once

#include <vector>

#include "engine/device/array_info.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

/// The engine gives a meaning to these names: velocity, mass, radius, potential, virial, neighbours and candidates.
/// The strings must outlive the particles.
struct ColumnInfo {
  const char* name;
  const char* unit = "";
  ScalarType scalar = ScalarType::f32;
  int components = 1;      ///< 1 to 3
  std::size_t offset = 0;  ///< within the attribute, in bytes

  template <class T>
  static ColumnInfo of(const char* name, const char* unit = "", std::size_t offset = 0) {
    return {name, unit, scalar_type_of<T>(), static_cast<int>(sizeof(T) / size_of(scalar_type_of<T>())), offset};
  }
  /// The two parts of a Packed.
  static ColumnInfo vector_part(const char* name, const char* unit = "") { return of<Vec3>(name, unit); }
  static ColumnInfo scalar_part(const char* name, const char* unit = "") { return of<float>(name, unit, sizeof(Vec3)); }
};
using ColumnList = std::vector<ColumnInfo>;

/// A column of any type, as kernels read it, by current index. It is false if there is no such column.
struct ColumnView {
  const std::byte* first = nullptr;
  std::size_t stride = 0;
  ScalarType scalar = ScalarType::f32;
  int components = 0;
  const Position* ids = nullptr;  ///< only if the attribute is kept by id

  CELLGLASS_HD explicit operator bool() const { return first != nullptr; }
  /// For particles that lie in the order of these positions, if the column is kept by id.
  void follow(const Position* positions) { ids = ids != nullptr ? positions : nullptr; }

  template <class Real = float>
  CELLGLASS_HD Real at(Index i, int component = 0) const {
    const std::byte* element = first + (ids != nullptr ? ids[i].id : i) * stride;
    if (scalar == ScalarType::f32) return reinterpret_cast<const float*>(element)[component];
    switch (scalar) {
      case ScalarType::u8: return static_cast<Real>(reinterpret_cast<const std::uint8_t*>(element)[component]);
      case ScalarType::i32: return static_cast<Real>(reinterpret_cast<const std::int32_t*>(element)[component]);
      case ScalarType::u32: return static_cast<Real>(reinterpret_cast<const std::uint32_t*>(element)[component]);
      case ScalarType::u64: return static_cast<Real>(reinterpret_cast<const std::uint64_t*>(element)[component]);
      default: return static_cast<Real>(reinterpret_cast<const double*>(element)[component]);
    }
  }

  CELLGLASS_HD Vec3 vector_at(Index i) const {
    return {at(i), components > 1 ? at(i, 1) : 0, components > 2 ? at(i, 2) : 0};
  }
};

}  // namespace cellglass
