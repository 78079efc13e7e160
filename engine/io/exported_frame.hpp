// A host copy of what is exported, so that it can be written while the simulation goes on. It is in id order.
#pragma once

#include "engine/physics/clock.hpp"
#include "engine/physics/recipe.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

struct ExportedFrame {
  Box box;
  Clock clock;
  std::vector<Vec3d> points;
  std::vector<Packed> velocities;  ///< empty if nothing moves
  std::vector<Tally> tallies;

  struct Column {
    std::string name;
    ScalarType scalar;
    int components;
    std::vector<double> values;
  };
  std::vector<Column> columns;  ///< every other that the model declares, and what has been worked out

  std::shared_ptr<const ParticleData> data;  ///< of the file that the particles came from; never null
  bool is_as_read = false;                   ///< whether nothing has moved them since

  /// Waits. A neighbour pass must have run.
  ExportedFrame(const Particles& particles, const Clock& now);
  /// The same, with each particle's cell and any of these measures. If the recipe only shows a file, the points are
  /// that file's own, neither wrapped nor rounded.
  ExportedFrame(const Search& search, const Clock& now, const Recipe& recipe,
                std::span<const std::string> measures = {}, double bond_length = 0);

  /// Every column of numbers, under a heading that no other has: the model's velocity, and `neighbours`; then
  /// `columns`; and then the file's. One of the file's whose heading is taken gets `file_` in front.
  std::vector<Column> all_columns() const;
};

}  // namespace cellglass
