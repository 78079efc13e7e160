#include "app/panels/scene/under_mouse.hpp"

#include "app/panels/scene/scene_labels.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

/// The share of the box's edge at which the tiles are drawn: mid-layer or, cut away, on the face towards the camera.
double level_of_tiles(const Appearance& look, const Camera& camera) {
  const Slice& slice = look.slice;
  const double layer = static_cast<double>(slice.pooled[slice.axis]) / look.grid.shape()[slice.axis];
  const double middle = (slice.layer + 0.5) * layer;
  if (!look.cut_away) return middle;
  return middle + (look.box.fractions(camera.eye())[slice.axis] > middle ? layer : -layer) / 2;
}

std::optional<Cell> tile_under(const Appearance& look, const Camera& camera, glm::vec2 place) {
  const Slice& slice = look.slice;
  const Vec3d point = camera.point_at(place);
  Vec3d shares = look.box.fractions(point);
  if (look.box.dimensions == 3) {
    const Vec3d sight = camera.sight_to(point);
    const Vec3d along = look.box.fractions(point + sight) - shares;
    const double distance = (level_of_tiles(look, camera) - shares[slice.axis]) / along[slice.axis];
    if (!std::isfinite(distance) || dot(point + sight * distance - camera.eye(), camera.back) > 0) return std::nullopt;
    shares += along * distance;
  }
  Cell cell;
  cell[slice.axis] = slice.layer * slice.pooled[slice.axis];
  for (const int axis : {slice.u, slice.v}) {
    if (shares[axis] < 0 || shares[axis] >= 1) return std::nullopt;
    cell[axis] = static_cast<int>(shares[axis] * look.grid.shape()[axis]);
  }
  return cell;
}

/// Tiles that cap a cut hide the particles behind them, but an empty cell's is clear.
bool hides_particles(const Context& context, Cell cell) {
  const Appearance& look = context.viewer.appearance;
  if (look.box.dimensions == 2 || !look.cut_away || look.isolates_lit) return false;
  float occupancy = 0;
  glGetNamedBufferSubData(context.buffers.name(SharedBuffers::occupancy),
                          static_cast<GLintptr>(look.slice.texel_of(cell) * sizeof occupancy), sizeof occupancy,
                          &occupancy);
  return occupancy != 0;
}

}  // namespace

Pointer thing_under(const Context& context, const Camera& camera, glm::vec2 point, glm::vec2 size, bool prefers_cell) {
  const Appearance& look = context.viewer.appearance;
  const bool shows_cells = look.shows_slice() || has_labelled_cells(context.session);
  const std::optional<Cell> cell = shows_cells ? tile_under(look, camera, point / size) : std::nullopt;
  if (cell && (prefers_cell || hides_particles(context, *cell))) return pointer::AtCell{*cell};
  if (const auto id = context.renderer.pick(context.buffers, point, size)) return pointer::ById{*id};
  return cell ? pointer::AtCell{*cell} : Pointer();
}

}  // namespace cellglass
