#include "app/workspaces/plans.hpp"

#include <algorithm>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

Pane one(const char* panel) { return {.panels = {panel}}; }
Pane group(const char* name, std::vector<std::string> panels) { return {.name = name, .panels = std::move(panels)}; }

Pane beside(const char* name, double share, Pane left, Pane right) {
  return {.name = name, .parts = {std::move(left), std::move(right)}, .share = share};
}

Pane above(const char* name, double share, Pane upper, Pane lower) {
  return {.name = name, .parts = {std::move(upper), std::move(lower)}, .is_stacked = true, .share = share};
}

void declare_settings(const Pane& pane, Settings& layout) {
  if (pane.panels.size() > 1)
    layout.declare({.name = pane.name, .kind = Parameter::Kind::choice, .choices = pane.panels});
  if (!pane.parts.empty()) layout.declare({.name = pane.name, .value = pane.share, .allowed = {0.15, 0.85}});
  for (const Pane& part : pane.parts) declare_settings(part, layout);
}

}  // namespace

std::span<const WorkspacePlan> workspace_plans() {
  static const WorkspacePlan plans[] = {
      {"explore", "Explore", "The scene, with its cells, its pairs and what each kernel costs.",
       beside("explore_scene", 0.565, one("scene"),
              above("explore_upper", 0.665,
                    above("explore_top", 0.46, group("explore_cells", {"bins", "structure", "partition", "columns"}),
                          group("explore_counts", {"counts", "histograms", "plots"})),
                    group("explore_costs", {"timings", "timeline", "memory"})))},
      {"step", "Step", "One kernel at a time, with the arrays that it changes and its code.",
       beside("step_subject", 0.6, above("step_scene", 0.47, one("scene"), one("step")), one("code"))},
      {"race", "Race", "Every structure, timed on these particles.",
       beside("race_subject", 0.6, one("race"),
              above("race_scene", 0.6, one("scene"), group("race_counts", {"counts", "bins"})))},
      {"present", "Present", "The picture, one panel and a caption, in type for the back row.",
       beside("present_scene", 0.572, one("scene"),
              group("present_panel", {"bins", "counts", "timings", "timeline", "structure", "histograms", "plots",
                                      "partition", "warps", "memory", "columns", no_panel})),
       true},
      {"lab", "Lab", "Write a kernel, have it marked, and swap it into the scene.",
       beside("lab_subject", 0.62,
              above("lab_editor", 0.6, one("editor"), group("lab_results", {"marks", "swap", "interleaving"})),
              above("lab_statement", 0.5, one("statement"), one("scene")))},
      {"warps", "Warps", "What warps do, drawn from traces of real kernels.",
       beside("warps_subject", 0.64,
              above("warps_picture", 0.64,
                    group("warps_panel", {"blocks", "sectors", "lanes", "banks", "lost-update", "atomics", "scan-tree",
                                          "occupancy", "roofline", "warps"}),
                    one("source")),
              one("scene"))},
  };
  return plans;
}

const Pane& tools_pane() {
  static const Pane pane = beside("tools_scene", 0.565, one("scene"),
                                  group("tools_panel", {"gallery", "lessons", "files", "capture", "keys"}));
  return pane;
}

std::vector<std::string> workspace_names() {
  std::vector<std::string> names;
  for (const WorkspacePlan& plan : workspace_plans()) names.emplace_back(plan.name);
  return names;
}

const WorkspacePlan& workspace_named(std::string_view name) {
  const auto found = std::ranges::find(workspace_plans(), name, &WorkspacePlan::name);
  if (found == workspace_plans().end()) throw InputError(unknown_name("workspace", name, workspace_names()));
  return *found;
}

const Pane* group_with(const Pane& pane, std::string_view panel) {
  for (const Pane& part : pane.parts) {
    if (const Pane* found = group_with(part, panel)) return found;
  }
  return std::ranges::count(pane.panels, panel) > 0 ? &pane : nullptr;
}

std::string workspace_that_suits(std::string_view panel) {
  const WorkspacePlan& present = workspace_named("present");
  if (group_with(present.root, panel) != nullptr) return present.name;
  for (const WorkspacePlan& plan : workspace_plans()) {
    if (group_with(plan.root, panel) != nullptr) return plan.name;
  }
  return present.name;
}

Settings default_layout() {
  Settings layout;
  layout.declare({.name = "workspace", .kind = Parameter::Kind::choice, .choices = workspace_names()});
  layout.declare({.name = "controls_width", .value = 0.185, .allowed = {0.1, 0.35}});
  for (const WorkspacePlan& plan : workspace_plans()) declare_settings(plan.root, layout);
  declare_settings(tools_pane(), layout);
  return layout;
}

}  // namespace cellglass
