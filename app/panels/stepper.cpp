// The Step tab: one kernel at a time, with the real arrays after it and its source beside them.
#include <algorithm>

#include "app/panels/scene_labels.hpp"
#include "app/session/kernel_source.hpp"

namespace cellglass {
namespace {

using Meaning = NamedArray::Meaning;

void draw_stages(Context& context) {
  Session& session = context.session;
  if (button("Next kernel", "Pause, and run one kernel (K).", true))
    session.post([&session] { session.step_kernel(); });
  const Stages& stages = session.simulation().stages();
  for (std::size_t k = 0; k < stages.size();) {
    // Launches in a row with one label are one chip.
    const std::string name = stages[k].label.name;
    const std::size_t first = k;
    while (k < stages.size() && name == stages[k].label.name) ++k;
    const bool just_ran = session.last_stage() >= first && session.last_stage() < k;
    const ImVec2 size(ImGui::CalcTextSize(name.c_str()).x + em(0.7F), ImGui::GetFrameHeight());
    flow(size.x);
    number_box(ImGui::GetCursorScreenPos(), size, name, packed(kernel_colour(name), just_ran ? 1 : 0.2F),
               just_ran ? IM_COL32_BLACK : packed(context.colours.ink));
    ImGui::Dummy(size - ImVec2(em(0.25F), 0));
  }
}

/// The particle or cell that an entry stands for.
Hover subject_of(const Session& session, const Inspection::Array& array, std::size_t place) {
  for (const auto& [meaning, index] : {std::pair{array.value, array.values[place]}, {array.place, place}}) {
    if (meaning == Meaning::cell && index < session.simulation().search().grid().cell_count())
      return {.cell = static_cast<Index>(index)};
    if (meaning != Meaning::staged_particle && meaning != Meaning::current_particle) continue;
    const auto& positions =
        meaning == Meaning::staged_particle ? session.inspection().staged : session.inspection().current;
    if (index < positions.size()) return hover_over(session, positions[index]);
  }
  return {};
}

void draw_array(Context& context, const Inspection::Array& array, const Inspection::Array* before, ImVec2 box) {
  const Session& session = context.session;
  const Palette& colours = context.colours;
  const Hover& hover = context.view.hover;
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  const glm::vec4 changed_colour = session.last_stage()
                                       ? kernel_colour(session.simulation().stages()[*session.last_stage()].label.name)
                                       : colours.field;
  ImGui::GetWindowDrawList()->AddText(ImGui::GetCursorScreenPos() + ImVec2(0, 1), packed(colours.muted), array.name);
  ImGui::Dummy({em(4.7F) + box.x * static_cast<float>(array.values.size()), box.y - 1});
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const ImVec2 corner = start + ImVec2(box.x * static_cast<float>(k), 0);
    if (!ImGui::IsRectVisible(corner, corner + box)) continue;
    const bool changed =
        session.last_stage() && before != nullptr && k < before->values.size() && before->values[k] != array.values[k];
    const Hover own = subject_of(session, array, k);
    if (number_box(corner, box, std::to_string(array.values[k]), packed(changed ? changed_colour : colours.field),
                   changed ? IM_COL32_BLACK : packed(colours.ink))) {
      context.view.next_hover = own;
      ImGui::SetTooltip("%s[%zu] of %zu", array.name, k, array.size);
    }
    const bool linked =
        hover.particle && own.particle ? hover.particle == own.particle : hover.cell && hover.cell == own.cell;
    if (linked) ImGui::GetWindowDrawList()->AddRect(corner, corner + box, packed(colours.accent), 2, 0, em(0.14F));
  }
}

void draw_arrays(Context& context) {
  const auto& arrays = context.session.inspection().arrays;
  const auto& before = context.session.earlier_inspection().arrays;
  std::uint64_t largest = 10;
  std::size_t longest = 0;
  for (const Inspection::Array& array : arrays) {
    for (const std::uint64_t value : array.values) largest = std::max(largest, std::min<std::uint64_t>(value, 999'999));
    longest = std::max(longest, array.values.size());
  }
  const Type small(0.94F);
  const ImVec2 box(ImGui::CalcTextSize(std::string(std::to_string(largest).size(), '0').c_str()).x + em(0.32F),
                   std::clamp((room().y - em(1.7F)) / static_cast<float>(arrays.size() + 1) - 2, em(1.0F), em(1.5F)));
  const ImVec2 ruler = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  muted("index");
  for (std::size_t k = 0; k < longest; ++k) {
    const ImVec2 corner = ruler + ImVec2(box.x * static_cast<float>(k), 0);
    if (ImGui::IsRectVisible(corner, corner + box))
      number_box(corner, {box.x, em(0.95F)}, std::to_string(k), 0, packed(context.colours.muted));
  }
  for (std::size_t k = 0; k < arrays.size(); ++k)
    draw_array(context, arrays[k], before.size() == arrays.size() ? &before[k] : nullptr, box);
}

void draw_source(Context& context) {
  const Session& session = context.session;
  const Simulation& simulation = session.simulation();
  const char* label = simulation.stages()[session.last_stage().value_or(0)].label.name;
  const KernelSource source = kernel_source(label, simulation);
  const Type small(small_type);
  // The kernel's body matters most, so the declarations above it are left out.
  const std::size_t comment_end = source.text.find('\n', source.text.rfind("\n/// ") + 1);
  const std::size_t body = source.text.rfind('\n', source.text.find("operator()"));
  std::string comment(source.text.substr(0, comment_end));
  std::erase(comment, '\n');
  for (std::size_t at = comment.find("///"); at != std::string::npos; at = comment.find("///")) comment.erase(at, 3);
  ImGui::PushTextWrapPos(0);
  ImGui::PushStyleColor(ImGuiCol_Text, vec(context.colours.accent));
  text(std::format("{}: {}", source.file, trimmed(comment)));
  ImGui::PopStyleColor();
  if (!source.text.empty())
    text(source.text.substr((source.text.find("operator()") != std::string_view::npos ? body : comment_end) + 1));
  ImGui::PopTextWrapPos();
}

}  // namespace

void draw_stepper(Context& context) {
  Session& session = context.session;
  session.wishes.inspection = true;
  draw_stages(context);
  if (session.last_stage() >= session.simulation().stages().size()) return;
  {
    const Region arrays("arrays", {std::min(room().x * 0.66F, em(34.5F)), 0}, ImGuiWindowFlags_HorizontalScrollbar);
    draw_arrays(context);
  }
  ImGui::SameLine();
  const Region source("source", {0, 0});
  draw_source(context);
}

}  // namespace cellglass
