// The Code panel: the source of the kernel that ran last, and what it says of itself.
#include <format>

#include "app/panels/panel.hpp"
#include "app/panels/step/stage_facts.hpp"
#include "app/panels/widgets/code.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/palette.hpp"
#include "app/session/kernel_source.hpp"

namespace cellglass {
namespace {

void draw_code_heading(Context& context, const Stage& stage, const KernelSource& source) {
  ImGui::AlignTextToFramePadding();
  heading(stage.label.name);
  ImGui::SameLine();
  muted(std::format("{}{}", context.session.last_stage ? "" : "runs first, in ", source.file));
  const char* label = "Whole file";
  const float width = ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x;
  flow(width);
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room().x - width);
  bool& whole = context.view.stepping.shows_whole_file;
  if (button(label, "Show the rest of the file round this kernel.", whole)) whole = !whole;
  remember_place(context, label);
}

float height_of_note(const std::string& words) {
  const Type small(small_type);
  return ImGui::CalcTextSize(words.c_str(), nullptr, false, room().x).y + ImGui::GetStyle().ItemSpacing.y;
}

/// True once for each kernel and size, so that the reader may then scroll away. Each window keeps its own note.
bool is_newly_shown(const std::string& what, ImVec2 size) {
  const auto hash = static_cast<int>(ImGui::GetID(std::format("{} {} {}", what, size.x, size.y).c_str()));
  return std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("shown")), hash) != hash;
}

void draw_code(Context& context) {
  const SessionSnapshot& session = context.session;
  const std::size_t shown = session.last_stage.value_or(0);
  if (shown >= session.plain_stages.size()) return note("This scene runs no kernels.");
  const Stage& stage = session.plain_stages[shown];
  const KernelSource source = kernel_source(stage);
  const std::string facts = stage_facts(stage, session.machine.is_gpu());
  if (source.text.empty()) {
    heading(stage.label.name);
    return note("This kernel's source is not part of the program. " + facts);
  }
  draw_code_heading(context, stage, source);
  ImGui::PushTextWrapPos(0);
  if (!source.purpose.empty()) text(source.purpose);
  ImGui::PopTextWrapPos();

  const bool whole = context.view.stepping.shows_whole_file;
  const bool has_room_for_facts = room().y - height_of_note(facts) > em(6);
  const ImVec2 size = room() - ImVec2(0, has_room_for_facts ? height_of_note(facts) : 0);
  draw_listing("listing", size,
               {.text = whole ? source.whole_file : source.definition,
                .first_line = whole ? 1 : source.first_line,
                .first_marked = source.first_body_line,
                .last_marked = source.last_body_line,
                .mark_colour = kernel_colour(stage.label.name),
                .scrolls_to_mark = is_newly_shown(stage.id + (whole ? "+" : ""), size)},
               context.colours);
  has_room_for_facts ? note(facts) : tooltip(facts);
}

}  // namespace

Panel code_panel() {
  return {.name = "code", .title = "Code", .help = "The source of the kernel that ran last.", .draw = draw_code};
}

}  // namespace cellglass
