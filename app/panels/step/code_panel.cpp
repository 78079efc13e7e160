// The Code panel: the source of the kernel that ran last, and what it says of itself.
#include <format>

#include "app/panels/panel.hpp"
#include "app/panels/step/stage_facts.hpp"
#include "app/panels/step/textbook.hpp"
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
  const char* label = "Engine's file";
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
  if (button(label, "Show the engine's own source of this stage, in its whole file.", whole)) whole = !whole;
  remember_place(context, label);
}

float height_of_note(const std::string& words) {
  const Type small(small_type);
  return ImGui::CalcTextSize(words.c_str(), nullptr, false, room().x).y + ImGui::GetStyle().ItemSpacing.y;
}

/// A kernel that stands alone if there is one, and otherwise the stage's body under the kernel that launches it.
std::string kernel_to_read(const Stage& stage, const KernelSource& source, std::string& about) {
  if (const std::string_view textbook = textbook_kernel(stage); !textbook.empty()) {
    about = "A kernel that does this stage's work, tested against the engine's.";
    return std::string(trimmed(textbook));
  }
  about = "The kernel that a GPU runs, and then its Body.";
  return std::format("{}\n\n{}", launching_kernel(), source.definition);
}

void draw_code(Context& context) {
  const SessionSnapshot& session = context.session;
  if (stage_to_read(session) == nullptr) return note("This scene runs no kernels.");
  const Stage& stage = *stage_to_read(session);
  const KernelSource source = kernel_source(stage);
  std::string facts = stage_facts(stage, session.machine.is_gpu());
  if (source.text.empty()) return note("This kernel's source is not part of the program. " + facts);

  paragraph(source.purpose.empty() ? std::format("\"{}\"", stage.label.name) : source.purpose);
  if (const std::string instead = what_runs_instead(stage, session); !instead.empty())
    coloured_paragraph(instead, context.colours.accent);
  const bool whole = context.view.stepping.shows_whole_file;
  Listing listing{.text = source.whole_file,
                  .first_marked = source.first_body_line,
                  .last_marked = source.last_body_line,
                  .mark_colour = kernel_colour(stage.label.name)};
  std::string about;
  const std::string kernel = whole ? "" : kernel_to_read(stage, source, about);
  if (!whole) {
    const auto lines_in = [](std::string_view text) {
      return static_cast<std::size_t>(std::ranges::count(text, '\n'));
    };
    const bool has_body = kernel.ends_with(source.definition);
    const std::size_t body_line = lines_in(kernel) - lines_in(source.definition) + 1;
    listing.text = kernel;
    listing.first_marked = has_body ? body_line + source.first_body_line - source.first_line : 0;
    listing.last_marked = has_body ? body_line + source.last_body_line - source.first_line : 0;
    facts = about + ' ' + facts;
  }
  const bool has_room_for_facts = room().y - height_of_note(facts) > em(6);
  const ImVec2 size = room() - ImVec2(0, has_room_for_facts ? height_of_note(facts) : 0);
  listing.scrolls_to_mark = is_newly_shown(stage.id + (whole ? "+" : ""), size);
  draw_listing("listing", size, listing, context.colours);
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
