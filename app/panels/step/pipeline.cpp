#include "app/panels/step/pipeline.hpp"

#include <array>
#include <cstring>

#include "app/panels/step/stage_facts.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"

namespace cellglass {
namespace {

/// Launches in a row with one label.
struct KernelChip {
  std::size_t first, end;
  ImVec2 corner;  ///< from the pipeline's
  float width;
};

constexpr std::array pipeline_buttons{"Next kernel", "Replay"};

float chip_point() { return em(0.4F); }

std::vector<KernelChip> lay_out_chips(const Stages& stages, float width) {
  const ImGuiStyle& style = ImGui::GetStyle();
  ImVec2 at(em(0.3F), 0);
  for (const char* label : pipeline_buttons)
    at.x += ImGui::CalcTextSize(label).x + 2 * style.FramePadding.x + style.ItemSpacing.x;
  std::vector<KernelChip> chips;
  float needed = at.x + chip_point();
  for (std::size_t k = 0; k < stages.size(); ++k) {
    if (k > 0 && std::strcmp(stages[k].label.name, stages[k - 1].label.name) == 0) {
      ++chips.back().end;
      continue;
    }
    chips.push_back({k, k + 1, {}, ImGui::CalcTextSize(stages[k].label.name).x + em(0.9F)});
    needed += chips.back().width;
  }
  const float spare = std::clamp(std::floor((width - needed) / static_cast<float>(chips.size() + 1)), 0.0F, em(2.5F));
  for (KernelChip& chip : chips) {
    chip.width += spare;
    if (at.x + chip.width + chip_point() > width) at = {0, at.y + ImGui::GetFrameHeightWithSpacing()};
    chip.corner = at;
    at.x += chip.width;
  }
  return chips;
}

/// A label may come twice in a step, so the command is sent once for each launch of it on the way.
void run_through(Context& context, const KernelChip& chip) {
  const Stages& stages = context.session.plain_stages;
  const char* label = stages[chip.first].label.name;
  for (std::size_t k = context.session.next_stage % stages.size();; k = (k + 1) % stages.size()) {
    if (std::strcmp(stages[k].label.name, label) == 0) context.send(command::RunThroughKernel{label});
    if (k + 1 == chip.end) return;
  }
}

void draw_chip(Context& context, const KernelChip& chip, ImVec2 corner) {
  const SessionSnapshot& session = context.session;
  const Stage& stage = session.plain_stages[chip.first];
  const bool has_run = session.last_stage >= chip.first;
  const bool ran_last = has_run && session.last_stage < chip.end;
  const ImVec2 size(chip.width, ImGui::GetFrameHeight());
  ImGui::SetCursorScreenPos(corner);
  if (ImGui::InvisibleButton(stage.id.c_str(), size)) run_through(context, chip);
  remember_place(context, stage.id);
  tooltip(stage_facts(stage, session.machine.is_gpu()) + " Click to run on until it has run.");

  const float right = size.x - em(0.15F);
  std::array<ImVec2, 6> outline{ImVec2(0, 0),    {right, 0},  {right + chip_point(), size.y / 2},
                                {right, size.y}, {0, size.y}, {chip_point(), size.y / 2}};
  for (ImVec2& point : outline) point += corner;
  const float strength = ran_last ? 1 : ImGui::IsItemHovered() ? 0.5F : has_run ? 0.34F : 0.13F;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddConcavePolyFilled(outline.data(), outline.size(), packed(kernel_colour(stage.label.name), strength));
  const ImVec2 words = ImGui::CalcTextSize(stage.label.name);
  list.AddText(corner + (ImVec2(right + 1.4F * chip_point(), size.y) - words) / 2,
               ran_last ? IM_COL32_BLACK : packed(context.colours.ink, has_run ? 1 : 0.8F), stage.label.name);
}

}  // namespace

float pipeline_height(const SessionSnapshot& session) {
  const std::vector<KernelChip> chips = lay_out_chips(session.plain_stages, room().x);
  return (chips.empty() ? 0 : chips.back().corner.y) + ImGui::GetFrameHeight();
}

void draw_pipeline(Context& context) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const std::vector<KernelChip> chips = lay_out_chips(context.session.plain_stages, room().x);
  if (button(pipeline_buttons[0], "Pause, and run one of the plain kernels (K).", true))
    context.send(command::StepKernel());
  remember_place(context, pipeline_buttons[0]);
  ImGui::SameLine();
  ImGui::BeginDisabled(!context.session.last_stage);
  if (button(pipeline_buttons[1],
             "Show again what the last kernel did. Nothing is run. Its threads work at once, whatever order the values "
             "fly in."))
    context.view.stepping.began = context.viewer.seconds;
  remember_place(context, pipeline_buttons[1]);
  ImGui::EndDisabled();
  for (const KernelChip& chip : chips) draw_chip(context, chip, corner + chip.corner);
}

}  // namespace cellglass
