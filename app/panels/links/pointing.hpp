// How every view points at a particle, a cell or a bar, and learns what to light up.
#pragma once

#include "app/panels/links/wording.hpp"
#include "app/panels/panel.hpp"

namespace cellglass {

/// Call it while the mouse is over something. It is lit everywhere from the next frame, and a click pins it. To pin a
/// particle is to select it.
void point_at(Context& context, const Pointer& at);
/// Once a frame, after the panels: tells the viewer what is under the mouse, if that has changed.
void send_hover(Context& context);

/// What the device found for the thing under the mouse, or else the pinned one, or else the selected particle.
inline const Lit& lit_in(const Context& context) { return context.session.seen.summary.lit; }
/// For a particle of the inspection, at its newest position.
bool is_lit(const Context& context, const Position& particle);
/// Whether it is the cell pointed at, or that of the particle pointed at, or holds a lit particle of the inspection.
bool is_lit(const Context& context, Cell cell);

/// The outline that marks a lit box in any panel.
void outline_lit(const Context& context, ImVec2 top_left, ImVec2 bottom_right);

/// The selected particle's, in the picture and the panels.
inline constexpr glm::vec4 selected_colour{1, 0.85, 0.3, 1};
/// Round the lane that a picture of a trace follows.
void outline_chosen(ImVec2 top_left, ImVec2 bottom_right);

/// For a mark on the one particle or cell that is lit: the selection's colour if it is that, and otherwise the ink.
ImU32 needle_colour(const Context& context);
/// A tooltip at once, for something that is no ImGui item.
void hint(std::string_view words);

}  // namespace cellglass
