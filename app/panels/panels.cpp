#include "app/panels/panels.hpp"

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/registered.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

// One line for each panel.
// clang-format off
std::span<const Panel> fixed_panels() {
  static const Panel panels[] = {
      CELLGLASS_REGISTERED(Panel, scene_panel),
      CELLGLASS_REGISTERED(Panel, controls_panel),
      CELLGLASS_REGISTERED(Panel, bins_panel),
      CELLGLASS_REGISTERED(Panel, counts_panel),
      CELLGLASS_REGISTERED(Panel, timings_panel),
  };
  return panels;
}

std::span<const Panel> tab_panels() {
  static const Panel panels[] = {
      CELLGLASS_REGISTERED(Panel, structure_panel),
      CELLGLASS_REGISTERED(Panel, step_panel),
      CELLGLASS_REGISTERED(Panel, histograms_panel),
      CELLGLASS_REGISTERED(Panel, plots_panel),
      CELLGLASS_REGISTERED(Panel, partition_panel),
      CELLGLASS_REGISTERED(Panel, warps_panel),
      CELLGLASS_REGISTERED(Panel, memory_panel),
      CELLGLASS_REGISTERED(Panel, race_panel),
      CELLGLASS_REGISTERED(Panel, lessons_panel),
      CELLGLASS_REGISTERED(Panel, capture_panel),
      CELLGLASS_REGISTERED(Panel, files_panel),
      CELLGLASS_REGISTERED(Panel, keys_panel),
  };
  return panels;
}
// clang-format on

bool is_tab(std::string_view name) { return std::ranges::count(tab_panels(), name, &Panel::name) > 0; }

std::vector<std::string> panel_names() {
  std::vector<std::string> names;
  for (const auto panels : {fixed_panels(), tab_panels()}) {
    for (const Panel& panel : panels) names.emplace_back(panel.name);
  }
  return names;
}

const Panel& panel_named(std::string_view name) {
  for (const auto panels : {fixed_panels(), tab_panels()}) {
    if (const auto found = std::ranges::find(panels, name, &Panel::name); found != panels.end()) return *found;
  }
  throw InputError(unknown_name("panel", name, panel_names()));
}

void follow_viewer(ViewState& view, const ViewerState& viewer) {
  view.highlight = viewer.lesson ? viewer.lesson->panel : "";
  if (std::exchange(view.lesson_steps_seen, viewer.lesson_steps_entered) != viewer.lesson_steps_entered &&
      viewer.lesson)
    view.tab = is_tab(view.highlight) ? view.highlight : "";
  if (std::exchange(view.file_questions_seen, viewer.file_questions_asked) != viewer.file_questions_asked) {
    view.open_as = {};
    view.tab = "files";
  }
}

DataRequest request_of(const ViewState& view, const SessionSnapshot& session, const ViewerState& /*viewer*/,
                       const Panel* alone) {
  if (alone != nullptr) return alone->request(session);
  DataRequest request = view.tab.empty() ? DataRequest() : panel_named(view.tab).request(session);
  for (const Panel& panel : fixed_panels()) request |= panel.request(session);
  return request;
}

}  // namespace cellglass
