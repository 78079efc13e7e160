#include "app/session/framing.hpp"

#include "engine/analysis/bulk.hpp"

namespace cellglass {
namespace {

/// Whether `frame` holds all but the fringe of `bulk`, and is not much larger.
bool suits(const Box& frame, const Box& bulk) {
  const double fringe = 0.1 * diagonal_of(frame);
  const Vec3d low = frame.fractions(bulk.origin);
  const Vec3d high = frame.fractions(bulk.point_at({1, 1, 1}));
  for (int axis = 0; axis < frame.dimensions; ++axis) {
    if (std::max(-low[axis], high[axis] - 1) * frame.widths()[axis] > fringe) return false;
  }
  return frame.dimensions == bulk.dimensions && diagonal_of(frame) < 2 * diagonal_of(bulk);
}

/// A model's points are laid out in the recipe's box, which is scaled as a whole to reach a density.
Box home_of_model(const Box& bulk, const Box& given, const Box& whole) {
  if (diagonal_of(bulk) >= diagonal_of(given)) return whole;
  Box home = bulk.scaled(whole.lengths.x / given.lengths.x);
  home.origin = whole.point_at(given.fractions(bulk.origin));
  return home;
}

}  // namespace

Box Framing::home(const Scene& scene, const Box& whole) {
  const Recipe& recipe = scene.recipe;
  if (!recipe.points || recipe.points->empty() || !scene.file || !scene.frames_bulk) return whole;
  if (!bulk_ || points_.lock() != recipe.points) {
    // A lone particle would otherwise fill the picture.
    const double radii = recipe.points->size() == 1 ? 4 : 1;
    const Box bulk = scene.is_still() ? bulk_of(*recipe.points, whole, radii * recipe.settings.get("radius"))
                                      : bulk_of(*recipe.points, recipe.box, 1);
    if (!bulk_ || !suits(*bulk_, bulk)) bulk_ = bulk;
    points_ = recipe.points;
  }
  return scene.is_still() ? *bulk_ : home_of_model(*bulk_, recipe.box, whole);
}

}  // namespace cellglass
