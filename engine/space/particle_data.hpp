// What a file says about its particles besides where they are: species and columns of numbers, on the host.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/core/vector.hpp"

namespace cellglass {

inline constexpr std::size_t most_species = 256;
inline constexpr std::size_t most_file_columns = 256;  ///< counting each component

/// These names have a meaning: id, velocity, mass, radius, charge, molecule and colour.
struct DataColumn {
  std::string name;
  std::string heading;  ///< what the file called it, and exports do
  int components = 1;
  bool is_integer = false;
  std::vector<double> values;  ///< a particle's components are side by side; NaN stands for a missing one

  double at(std::size_t particle, int component = 0) const { return values[particle * components + component]; }
  /// The name among the quantities. One that the engine uses for something else, such as `cell`, gets `file_` in front.
  std::string shown_name() const;
};

/// A cell as a file states it.
struct FileCell {
  std::array<Vec3d, 3> edges;
  Vec3d origin;
};

struct ParticleData {
  std::size_t count = 0;
  std::vector<std::string> species;       ///< those that occur, in order: numbers by value, and then words
  std::vector<std::uint32_t> species_of;  ///< empty if there are no species
  std::vector<DataColumn> columns;

  std::optional<FileCell> cell;
  std::vector<Vec3d> unturned;  ///< the points as they were read, only if the cell had to be turned into a Box
  /// The Box's axes in the file's coordinates, which are also those of every column.
  std::array<Vec3d, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

  bool is_empty() const { return species.empty() && columns.empty(); }
  const DataColumn* find(std::string_view name) const;
  DataColumn* find(std::string_view name);
  /// A column of three components, along the Box's axes.
  Vec3d turned(const DataColumn& column, std::size_t particle) const;

  /// `of` indexes `names`, which may come in any order, repeat or go unused.
  void set_species(const std::vector<std::string>& names, std::vector<std::uint32_t> of);
  std::vector<std::uint64_t> species_counts() const;
  /// Whether the species are chemical elements, and not labels such as A, B and C.
  bool has_elements() const;
  /// The value of a `colour` column that stands for full brightness: 1, 255 or 65,535.
  double full_colour() const;

  /// Keeps these particles, in this order.
  void select(std::span<const std::uint32_t> kept);
};

/// `values[k]` becomes the `width` values of particle `kept[k]`. An empty array stays empty.
template <class T>
void select_particles(std::vector<T>& values, std::span<const std::uint32_t> kept, std::size_t width = 1) {
  if (values.empty()) return;
  std::vector<T> chosen;
  chosen.reserve(kept.size() * width);
  for (const std::size_t particle : kept) {
    for (std::size_t k = 0; k < width; ++k) chosen.push_back(values[particle * width + k]);
  }
  values = std::move(chosen);
}

}  // namespace cellglass
