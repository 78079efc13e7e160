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

/// The kernel that ran last or, between steps that were run whole, the first. Null if there is none.
const Stage* stage_to_read(const SessionSnapshot& session) {
  const std::size_t shown = session.last_stage.value_or(0);
  return shown < session.plain_stages.size() ? &session.plain_stages[shown] : nullptr;
}

void draw_code_title(Context& context) {
  const char* label = "Whole file";
  const float width = ImGui::CalcTextSize(label).x + 2 * ImGui::GetStyle().FramePadding.x;
  const Stage* stage = stage_to_read(context.session);
  if (stage == nullptr || room().x < width) return;
  const float right = ImGui::GetCursorPosX() + room().x - width;
  const std::string file(stage->source.file);
  if (ImGui::CalcTextSize(file.c_str()).x + em(0.5F) + width < room().x) {
    ImGui::AlignTextToFramePadding();
    muted(file);
    ImGui::SameLine();
  }
  ImGui::SetCursorPosX(right);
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
  if (stage_to_read(session) == nullptr) return note("This scene runs no kernels.");
  const Stage& stage = *stage_to_read(session);
  const KernelSource source = kernel_source(stage);
  const std::string facts = stage_facts(stage, session.machine.is_gpu());
  if (source.text.empty()) return note("This kernel's source is not part of the program. " + facts);
  ImGui::PushTextWrapPos(0);
  text(source.purpose.empty() ? std::format("\"{}\"", stage.label.name) : source.purpose);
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
  return {.name = "code",
          .title = "Code",
          .help = "The source of the kernel that ran last.",
          .draw = draw_code,
          .draw_title = draw_code_title};
}

}  // namespace cellglass
