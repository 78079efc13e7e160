// The Step tab: one kernel at a time, with the real arrays after it and its source beside them.
#include <algorithm>

#include "app/panels/scene/scene_labels.hpp"
#include "app/panels/step/stage_facts.hpp"
#include "app/session/kernel_source.hpp"

namespace cellglass {
namespace {

using Meaning = ArrayInfo::Meaning;

void draw_stages(Context& context) {
  const SessionSnapshot& session = context.session;
  if (button("Next kernel", "Pause, and run one of the plain kernels (K).", true)) context.send(command::StepKernel());
  const Stages& stages = session.plain_stages;
  for (std::size_t k = 0; k < stages.size();) {
    // Launches in a row with one label are one chip.
    const std::string name = stages[k].label.name;
    const std::size_t first = k;
    while (k < stages.size() && name == stages[k].label.name) ++k;
    const bool just_ran = session.last_stage >= first && session.last_stage < k;
    const ImVec2 size(ImGui::CalcTextSize(name.c_str()).x + em(0.7F), ImGui::GetFrameHeight());
    flow(size.x);
    number_box(ImGui::GetCursorScreenPos(), size, name, packed(kernel_colour(name), just_ran ? 1 : 0.2F),
               just_ran ? IM_COL32_BLACK : packed(context.colours.ink));
    ImGui::Dummy(size - ImVec2(em(0.25F), 0));
  }
}

/// The particle or cell that an entry stands for.
Hover subject_of(const SessionSnapshot& session, const Inspection::Array& array, std::size_t place) {
  for (const auto& [meaning, index] : {std::pair{array.value, array.values[place]}, {array.place, place}}) {
    if (meaning == Meaning::cell && session.structure.has_cells && index < session.grid.cell_count())
      return {.cell = static_cast<Index>(index)};
    if (meaning != Meaning::next_particle && meaning != Meaning::current_particle) continue;
    const auto& positions = meaning == Meaning::next_particle ? session.inspection.next : session.inspection.current;
    if (index < positions.size()) return hover_over(session, positions[index]);
  }
  return {};
}

void draw_array(Context& context, const Inspection::Array& array, ImVec2 box) {
  const SessionSnapshot& session = context.session;
  const Palette& colours = context.colours;
  const Hover& hover = context.view.hover;
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  const glm::vec4 changed_colour =
      session.last_stage ? kernel_colour(session.plain_stages[*session.last_stage].label.name) : colours.field;
  ImGui::GetWindowDrawList()->AddText(ImGui::GetCursorScreenPos() + ImVec2(0, 1), packed(colours.muted), array.name);
  ImGui::Dummy({em(4.7F) + box.x * static_cast<float>(array.values.size()), box.y - 1});
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const ImVec2 corner = start + ImVec2(box.x * static_cast<float>(k), 0);
    if (!ImGui::IsRectVisible(corner, corner + box)) continue;
    const bool changed = array.written[k];
    const Hover own = subject_of(session, array, k);
    if (number_box(corner, box, std::to_string(array.values[k]), packed(changed ? changed_colour : colours.field),
                   changed ? IM_COL32_BLACK : packed(colours.ink))) {
      context.view.next_hover = own;
      const bool is_index = array.value == Meaning::next_particle || array.value == Meaning::current_particle;
      ImGui::SetTooltip("%s[%zu] of %zu%s", array.name, k, array.size,
                        is_index ? ": a particle's index, not its id" : "");
    }
    const bool linked =
        hover.particle && own.particle ? hover.particle == own.particle : hover.cell && hover.cell == own.cell;
    if (linked) ImGui::GetWindowDrawList()->AddRect(corner, corner + box, packed(colours.accent), 2, 0, em(0.14F));
  }
}

/// Under an array of indices, the ids that they lead to, since those are what the picture shows. No kernel stores them.
void draw_ids(Context& context, const Inspection::Array& array, ImVec2 box) {
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  ImGui::GetWindowDrawList()->AddText(ImGui::GetCursorScreenPos() + ImVec2(em(0.6F), 1), packed(context.colours.muted),
                                      "their ids");
  ImGui::Dummy({1, box.y - 1});
  if (!context.session.inspection.indices_are_fresh) return;
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const ImVec2 corner = start + ImVec2(box.x * static_cast<float>(k), 0);
    if (!ImGui::IsRectVisible(corner, corner + box)) continue;
    const Hover own = subject_of(context.session, array, k);
    if (!own.particle || !number_box(corner, box, std::to_string(*own.particle), 0, packed(context.colours.accent)))
      continue;
    context.view.next_hover = own;
    ImGui::SetTooltip("moved ids[%s[%zu]]. This row is not in memory.", array.name, k);
  }
}

void draw_arrays(Context& context) {
  const auto& arrays = context.session.inspection.arrays;
  std::uint64_t largest = 10;
  std::size_t longest = 0;
  for (const Inspection::Array& array : arrays) {
    for (const std::uint64_t value : array.values) largest = std::max(largest, std::min<std::uint64_t>(value, 999'999));
    longest = std::max(longest, array.values.size());
  }
  const Type small(0.94F);
  const ImVec2 box(ImGui::CalcTextSize(std::string(std::to_string(largest).size(), '0').c_str()).x + em(0.32F),
                   std::clamp((room().y - em(1.7F)) / static_cast<float>(arrays.size() + 2) - 2, em(1.0F), em(1.5F)));
  const ImVec2 ruler = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  muted("index");
  for (std::size_t k = 0; k < longest; ++k) {
    const ImVec2 corner = ruler + ImVec2(box.x * static_cast<float>(k), 0);
    if (ImGui::IsRectVisible(corner, corner + box))
      number_box(corner, {box.x, em(0.95F)}, std::to_string(k), 0, packed(context.colours.muted));
  }
  for (const Inspection::Array& array : arrays) {
    draw_array(context, array, box);
    if (array.value == Meaning::next_particle) draw_ids(context, array, box);
  }
}

void draw_stepper(Context& context) {
  draw_stages(context);
  const Region arrays("arrays", {0, 0}, ImGuiWindowFlags_HorizontalScrollbar);
  draw_arrays(context);
}

}  // namespace

Panel step_panel() {
  return {.name = "step",
          .title = "Step",
          .help = "Run one kernel at a time, and watch the arrays change.",
          .draw = draw_stepper,
          .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.inspection = true}; }};
}

}  // namespace cellglass
