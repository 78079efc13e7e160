// The list of panels, and what the window asks of them as a whole.
#pragma once

#include <span>

#include "app/panels/panel.hpp"
#include "app/viewer/catalogue.hpp"

namespace cellglass {

std::span<const Panel> all_panels();
inline std::span<const Panel> tab_panels() { return all_panels(); }
bool is_registered(std::string_view name);
std::vector<std::string> panel_names();
/// Throws InputError for an unknown name.
const Panel& panel_named(std::string_view name);

/// It is read when it is first wanted.
const Catalogue& catalogue();

/// Turns to the workspace and the panel that a new step of a lesson, or a question about a file, calls for.
void follow_viewer(ViewState& view, const ViewerState& viewer);
/// All that must be gathered to draw one panel alone or, given null, the whole layout.
DataRequest request_of(const ViewState& view, const SessionSnapshot& session, const ViewerState& viewer,
                       const Panel* alone);

/// The whole window.
void draw_layout(Context& context);
/// One panel, filling the window.
void draw_alone(Context& context, const Panel& panel);

}  // namespace cellglass
