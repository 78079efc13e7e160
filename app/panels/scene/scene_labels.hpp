// Numbers on the particles and cells of a small 2D scene.
#pragma once

#include "app/panels/widgets/widgets.hpp"
#include "app/viewer/camera.hpp"

namespace cellglass {

/// Whether the scene is flat and has few enough particles. Labels need the inspection.
bool has_room_for_labels(const SessionSnapshot& session);
bool has_labelled_cells(const SessionSnapshot& session);
void draw_scene_labels(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size);

/// The newest position of each particle that the inspection holds.
const std::vector<Position>& newest_positions(const SessionSnapshot& session);
/// A particle, and the cell that it lies in if the structure has cells.
Hover hover_over(const SessionSnapshot& session, const Position& position);

}  // namespace cellglass
