// The Step tab: one kernel at a time, with the real arrays after it and its source beside them.
#include <algorithm>

#include "app/panels/scene/scene_labels.hpp"
#include "app/session/kernel_source.hpp"
#include "app/session/stepping.hpp"

namespace cellglass {
namespace {

using Meaning = ArrayInfo::Meaning;

void draw_stages(Context& context) {
  const SessionSnapshot& session = context.session;
  if (button("Next kernel", "Pause, and run one of the plain kernels (K).", true))
    session.post([&session] { session.step_kernel(); });
  const std::vector<std::string_view> stages = stepped_labels(session.simulation());
  for (std::size_t k = 0; k < stages.size();) {
    // Launches in a row with one label are one chip.
    const std::string name(stages[k]);
    const std::size_t first = k;
    while (k < stages.size() && name == stages[k]) ++k;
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
    if (meaning == Meaning::cell && index < session.grid.cell_count())
      return {.cell = static_cast<Index>(index)};
    if (meaning != Meaning::next_particle && meaning != Meaning::current_particle) continue;
    const auto& positions =
        meaning == Meaning::next_particle ? session.inspection.next : session.inspection.current;
    if (index < positions.size()) return hover_over(session, positions[index]);
  }
  return {};
}

void draw_array(Context& context, const Inspection::Array& array, const std::vector<bool>& written, ImVec2 box) {
  const SessionSnapshot& session = context.session;
  const Palette& colours = context.colours;
  const Hover& hover = context.view.hover;
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(4.7F), 0);
  const glm::vec4 changed_colour = session.last_stage
                                       ? kernel_colour(session.simulation().stages()[*session.last_stage].label.name)
                                       : colours.field;
  ImGui::GetWindowDrawList()->AddText(ImGui::GetCursorScreenPos() + ImVec2(0, 1), packed(colours.muted), array.name);
  ImGui::Dummy({em(4.7F) + box.x * static_cast<float>(array.values.size()), box.y - 1});
  for (std::size_t k = 0; k < array.values.size(); ++k) {
    const ImVec2 corner = start + ImVec2(box.x * static_cast<float>(k), 0);
    if (!ImGui::IsRectVisible(corner, corner + box)) continue;
    const bool changed = written[k];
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
  if (!indices_are_fresh(context.session)) return;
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
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    draw_array(context, arrays[k], entries_written(context.session, k), box);
    if (arrays[k].value == Meaning::next_particle) draw_ids(context, arrays[k], box);
  }
}

void draw_source(Context& context) {
  const SessionSnapshot& session = context.session;
  const KernelSource source = kernel_source(session.last_stage.value_or(0), session.simulation());
  const Type small(small_type);
  // The kernel's body matters most, so the declarations above it are left out.
  std::size_t comment_end = 0;
  while (source.text.substr(comment_end).starts_with("///")) comment_end = source.text.find('\n', comment_end) + 1;
  const std::size_t call = source.text.find("operator()");
  const std::size_t body = call != std::string_view::npos ? source.text.rfind('\n', call) + 1 : comment_end;
  std::string comment(source.text.substr(0, comment_end));
  std::erase(comment, '\n');
  for (std::size_t at = comment.find("///"); at != std::string::npos; at = comment.find("///")) comment.erase(at, 3);
  ImGui::PushTextWrapPos(0);
  ImGui::PushStyleColor(ImGuiCol_Text, vec(context.colours.accent));
  text(std::format("{}: {}", source.file, trimmed(comment)));
  if (is_idle(session)) text("This launch did nothing, since the list is still good.");
  ImGui::PopStyleColor();
  text(source.text.substr(body));
  ImGui::PopTextWrapPos();
}

void draw_stepper(Context& context) {
  const SessionSnapshot& session = context.session;
  session.wishes.inspection = true;
  draw_stages(context);
  if (session.last_stage >= session.simulation().stages().size()) return;
  {
    const Region arrays("arrays", {std::min(room().x * 0.66F, em(34.5F)), 0}, ImGuiWindowFlags_HorizontalScrollbar);
    draw_arrays(context);
  }
  ImGui::SameLine();
  const Region source("source", {0, 0});
  draw_source(context);
}

}  // namespace

Panel step_panel() {
  return {.name = "step", .title = "Step", .help = "Run one kernel at a time, and watch the arrays change.", .draw = draw_stepper,
 .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.inspection = true}; }};
}

}  // namespace cellglass
