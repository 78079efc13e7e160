#include "app/panels/panel.hpp"

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

void draw_scene(Context&), draw_controls(Context&), draw_bins(Context&), draw_counts(Context&), draw_timings(Context&);
void draw_structure(Context&), draw_stepper(Context&), draw_histograms(Context&), draw_plots(Context&);
void draw_partition(Context&), draw_warps(Context&), draw_memory(Context&), draw_race(Context&);
void draw_lessons(Context&), draw_capture(Context&), draw_files(Context&), draw_keys(Context&);

std::span<const Panel> fixed_panels() {
  static constexpr Panel panels[] = {{"scene", "Scene", "", draw_scene},
                                     {"controls", "Controls", "", draw_controls},
                                     {"bins", "Neighbour bins", "", draw_bins},
                                     {"counts", "Association counts", "", draw_counts},
                                     {"timings", "Kernel timings", "", draw_timings}};
  return panels;
}

std::span<const Panel> tab_panels() {
  static constexpr Panel panels[] = {
      {"structure", "Structure", "The inside of the neighbour structure in use.", draw_structure},
      {"step", "Step", "Run one kernel at a time, and watch the arrays change.", draw_stepper},
      {"histograms", "Histograms", "Count up to four quantities, with edges of your choice.", draw_histograms},
      {"plots", "Plots", "Speeds, g(r) and the model's readings, with published figures.", draw_plots},
      {"partition", "Partition", "How a cluster's ranks would share these particles.", draw_partition},
      {"warps", "Warps", "What the neighbour loop asks of memory.", draw_warps},
      {"memory", "Memory", "The size of every buffer.", draw_memory},
      {"race", "Race", "Time every structure on these particles.", draw_race},
      {"lessons", "Lessons", "Follow a lesson, or write one.", draw_lessons},
      {"capture", "Capture", "Save a still or record a clip.", draw_capture},
      {"files", "Files", "Open a file, or save this scene.", draw_files},
      {"keys", "?", "Keyboard and mouse shortcuts.", draw_keys}};
  return panels;
}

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

}  // namespace cellglass
