// Everything that decides a simulation: the model, its parameters, and where the particles start.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/core/parameters.hpp"
#include "engine/physics/obstacles.hpp"
#include "engine/search/options.hpp"
#include "engine/space/particle_data.hpp"

namespace cellglass {

struct ModelType;

struct Recipe {
  std::string model;
  Settings settings;
  /// These three give proportions. The model scales them together, to suit the number of particles.
  Box box = Box::with(Boundary::periodic, {1, 1, 1});
  std::vector<Shape> regions;  ///< with none, the particles fill the box
  std::vector<Shape> obstacles;
  /// Points from a file, which are used as they are.
  std::shared_ptr<const std::vector<Vec3d>> points;

  // From outside the engine. No file can name them.
  std::shared_ptr<const ModelType> outside_model;
  std::vector<StructureType> structures;

  /// What the file says about those points. It is ignored unless it is of as many.
  std::shared_ptr<const ParticleData> data;

  /// Throws InputError for an unknown model.
  const ModelType& type() const;
  /// Null unless it goes with the points.
  std::shared_ptr<const ParticleData> data_of_points() const {
    return points && data && data->count == points->size() ? data : nullptr;
  }
};

/// A recipe at its real size.
struct Layout {
  Box box;
  Obstacles obstacles;
  std::vector<Vec3d> points;
  std::shared_ptr<const ParticleData> data;

  void scale(double factor);
};

/// Exactly `count` sites of a close-packed lattice (FCC, or triangular in 2D) that repeats with the box.
/// Sites that are left over become evenly spread vacancies.
Layout fill_box_with_crystal(const Box& box, Index count);

/// Exactly `count` sites of a cubic lattice of spacing 1, inside the regions and clear of the obstacles, with the
/// scene scaled to make them fit. Sites that are left over are taken from the top. A recipe that has its own points
/// gets those.
Layout fill_regions(const Recipe& recipe, Index count);

}  // namespace cellglass
