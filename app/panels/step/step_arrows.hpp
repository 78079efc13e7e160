// What is drawn between the scene and the arrays: a particle's arrows, and the values that a kernel moves.
#pragma once

#include "app/panels/step/array_rows.hpp"

namespace cellglass {

/// A line from under one entry to above another in a lower row. It keeps to the lanes, and to the gutters of the rows
/// between, so that it covers no number.
std::vector<ImVec2> route_between(std::span<const ArrayRow> rows, ArrayEntry from, ArrayEntry to);

/// From the particle, if the scene is on show, through each of its entries that is.
void draw_path(Context& context, std::span<const ArrayRow> rows, const ParticlePath& path);

void draw_flights(Context& context, std::span<const ArrayRow> rows, const KernelEffect& effect, float share,
                  glm::vec4 colour);

}  // namespace cellglass
