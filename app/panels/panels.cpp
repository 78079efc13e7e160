#include "app/panels/panels.hpp"

#include <algorithm>

#include "app/panels/layout/workspaces.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/registered.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

// One line for each panel.
// clang-format off
std::span<const Panel> all_panels() {
  static const Panel panels[] = {
      CELLGLASS_REGISTERED(Panel, scene_panel),
      CELLGLASS_REGISTERED(Panel, controls_panel),
      CELLGLASS_REGISTERED(Panel, bins_panel),
      CELLGLASS_REGISTERED(Panel, counts_panel),
      CELLGLASS_REGISTERED(Panel, timings_panel),
      CELLGLASS_REGISTERED(Panel, timeline_panel),
      CELLGLASS_REGISTERED(Panel, structure_panel),
      CELLGLASS_REGISTERED(Panel, step_panel),
      CELLGLASS_REGISTERED(Panel, code_panel),
      CELLGLASS_REGISTERED(Panel, histograms_panel),
      CELLGLASS_REGISTERED(Panel, plots_panel),
      CELLGLASS_REGISTERED(Panel, columns_panel),
      CELLGLASS_REGISTERED(Panel, partition_panel),
      CELLGLASS_REGISTERED(Panel, memory_panel),
      CELLGLASS_REGISTERED(Panel, race_panel),
      CELLGLASS_REGISTERED(Panel, editor_panel),
      CELLGLASS_REGISTERED(Panel, statement_panel),
      CELLGLASS_REGISTERED(Panel, marks_panel),
      CELLGLASS_REGISTERED(Panel, swap_panel),
      CELLGLASS_REGISTERED(Panel, interleaving_panel),
      CELLGLASS_REGISTERED(Panel, blocks_panel),
      CELLGLASS_REGISTERED(Panel, sectors_panel),
      CELLGLASS_REGISTERED(Panel, lanes_panel),
      CELLGLASS_REGISTERED(Panel, banks_panel),
      CELLGLASS_REGISTERED(Panel, lost_update_panel),
      CELLGLASS_REGISTERED(Panel, atomics_panel),
      CELLGLASS_REGISTERED(Panel, scan_tree_panel),
      CELLGLASS_REGISTERED(Panel, source_panel),
      CELLGLASS_REGISTERED(Panel, occupancy_panel),
      CELLGLASS_REGISTERED(Panel, roofline_panel),
      CELLGLASS_REGISTERED(Panel, warps_panel),
      CELLGLASS_REGISTERED(Panel, gallery_panel),
      CELLGLASS_REGISTERED(Panel, lessons_panel),
      CELLGLASS_REGISTERED(Panel, author_panel),
      CELLGLASS_REGISTERED(Panel, capture_panel),
      CELLGLASS_REGISTERED(Panel, files_panel),
      CELLGLASS_REGISTERED(Panel, keys_panel),
  };
  return panels;
}
// clang-format on

bool is_registered(std::string_view name) { return std::ranges::count(all_panels(), name, &Panel::name) > 0; }

std::vector<std::string> panel_names() {
  std::vector<std::string> names;
  for (const Panel& panel : all_panels()) names.emplace_back(panel.name);
  return names;
}

const Panel& panel_named(std::string_view name) {
  const auto found = std::ranges::find(all_panels(), name, &Panel::name);
  if (found == all_panels().end()) throw InputError(unknown_name("panel", name, panel_names()));
  return *found;
}

const Catalogue& catalogue() {
  static const Catalogue all = read_catalogue(panel_names());
  return all;
}

void follow_viewer(ViewState& view, const ViewerState& viewer) {
  const std::optional<LessonStatus>& lesson = viewer.lesson;
  view.highlight = lesson ? lesson->layout.panel : "";
  const bool is_new_step =
      std::exchange(view.lesson_steps_seen, viewer.lesson_steps_entered) != viewer.lesson_steps_entered;
  if (!lesson) leave_lesson_layout(view);
  if (lesson && is_new_step) show_lesson_step(view, lesson->layout);
  if (is_new_step) view.teach.answer.clear();
  if (std::exchange(view.kernel_files_seen, viewer.kernel_files_opened) != viewer.kernel_files_opened)
    show_panel(view, "editor");
  if (!view.tab.empty()) show_panel(view, std::exchange(view.tab, ""));
  if (std::exchange(view.file_questions_seen, viewer.file_questions_asked) != viewer.file_questions_asked) {
    view.open_as = {};
    show_panel(view, "files");
  }
}

DataRequest request_of(const ViewState& view, const SessionSnapshot& session, const ViewerState& /*viewer*/,
                       const Panel* alone) {
  if (alone != nullptr) return alone->request(session);
  DataRequest request;
  for (const std::string& name : panels_on_show(view)) request |= panel_named(name).request(session);
  return request;
}

}  // namespace cellglass
