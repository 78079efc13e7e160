// The arrays as rows of boxes, each under its place. Ids are round, as their particles are, and all else is square.
#pragma once

#include "app/panels/panel.hpp"
#include "app/panels/step/kernel_effect.hpp"

namespace cellglass {

/// Where one array's entries are on the screen. From the top it has a lane for arrows, the places, the boxes and, under
/// indices into the next copy, their ids.
struct ArrayRow {
  EntryRange shown;
  float left = 0, pitch = 0, gutter = 0;  ///< a box is its pitch less the gutter wide
  float lane = 0, top = 0, boxes = 0, ids = 0, bottom = 0;

  float middle_of(std::size_t place) const { return left + (static_cast<float>(place - shown.first) + 0.5F) * pitch; }
  ImVec2 centre_of(std::size_t place) const { return {middle_of(place), (boxes + ids) / 2}; }
  ImVec2 box_size() const { return {pitch - gutter, ids - boxes}; }
};

/// Fills the room at the cursor, and scrolls each array that is too long for it to the path's entry.
std::vector<ArrayRow> lay_out_arrays(Context& context, std::span<const ParticlePath::Hop> path);

/// With `share` of the effect played. Entries that the kernel wrote take its colour.
void draw_array_row(Context& context, const ArrayRow& row, const KernelEffect& effect, float share, glm::vec4 colour);

/// One value, centred, in the largest type that fits.
void draw_value(ImVec2 centre, ImVec2 size, const std::string& value, bool is_id, ImU32 fill, ImU32 ink);

}  // namespace cellglass
