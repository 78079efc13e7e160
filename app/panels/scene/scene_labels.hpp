// Numbers on the particles and cells of a small 2D scene, and the links between them and the arrays.
#pragma once

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

/// False if the scene is too crowded for labels.
bool draw_scene_labels(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size);

/// The newest position of each particle that the inspection holds.
const std::vector<Position>& newest_positions(const Session& session);
/// A particle, and the cell that it lies in.
Hover hover_over(const Session& session, const Position& position);

}  // namespace cellglass
