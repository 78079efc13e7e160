// The lesson editor. It stands beside the workspace, so that each step can be set up just as students will see it.
#include "app/panels/charts/chart.hpp"
#include "app/panels/layout/bars.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/teach/step_form.hpp"

namespace cellglass {
namespace {

/// One of a row that wraps.
bool row_button(Context& context, const char* label, bool enabled, const char* help, bool starts_row = false) {
  if (!starts_row) flow(chart::button_width(label));
  ImGui::BeginDisabled(!enabled);
  const bool pressed = button(label, help);
  ImGui::EndDisabled();
  remember_place(context, label);
  return pressed;
}

/// Something true of the view, for the author to improve on.
std::string first_caption(const Context& context, const StepLayout& layout) {
  const SessionSnapshot& session = context.session;
  if (!context.view.caption.empty()) return context.view.caption;
  if (session.last_stage && layout.workspace == "step")
    return std::format("The arrays, just after {}.", session.plain_stages[*session.last_stage].label.name);
  const bool shows_panel = !layout.panel.empty() && layout.panel != "scene" && layout.workspace != "explore";
  return shows_panel ? panel_named(layout.panel).help : session.scene.description;
}

void draw_step_list(Context& context, const LessonText& lesson) {
  std::size_t& chosen = context.view.teach.draft_step;
  for (std::size_t k = 0; k < lesson.steps.size(); ++k) {
    const StepText& step = lesson.steps[k];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushID(static_cast<int>(k));
    if (ImGui::Selectable("##step", k == chosen)) chosen = k;
    ImGui::PopID();
    remember_place(context, std::format("draft step {}", k + 1));
    const std::string words = std::format("{}. {}{}", k + 1, step.question ? "(asks) " : "", step.caption);
    chart::label(corner, {0, 0}, shaped(shortened(words, room().x)), context.colours.ink);
  }
}

void draw_step_buttons(Context& context, LessonText& lesson) {
  const DraftStatus& draft = *context.viewer.draft;
  std::size_t& chosen = context.view.teach.draft_step;
  std::vector<StepText>& steps = lesson.steps;
  const bool has_step = chosen < steps.size();
  const StepLayout layout = layout_on_show(context.view);
  if (row_button(context, "Add this view", true, "Make a step, after the chosen one, of all that is on screen.",
                 true)) {
    chosen = std::min(chosen + 1, steps.size());
    context.send(command::CaptureStep{chosen, false, layout, first_caption(context, layout)});
  }
  if (row_button(context, "Retake", has_step, "Give the chosen step this view. Its words stay."))
    context.send(command::CaptureStep{chosen, true, layout});
  if (row_button(context, "Preview", has_step && draft.problem.empty(), "Play the lesson from the chosen step."))
    context.send(command::ResumeLesson{draft.path.string(), chosen});
  if (row_button(context, "Up", has_step && chosen > 0, "Move the chosen step earlier.", true)) {
    std::swap(steps[chosen], steps[chosen - 1]);
    --chosen;
  }
  if (row_button(context, "Down", chosen + 1 < steps.size(), "Move the chosen step later.")) {
    std::swap(steps[chosen], steps[chosen + 1]);
    ++chosen;
  }
  if (row_button(context, "Delete", has_step, "Remove the chosen step.")) {
    steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(chosen));
    if (chosen == steps.size() && chosen > 0) --chosen;
  }
  if (row_button(context, "Undo###draft", draft.can_undo, "The last change to the lesson."))
    context.send(command::UndoDraftEdit{});
}

void draw_author(Context& context) {
  TeachState& teach = context.view.teach;
  ImGui::SetNextItemWidth(room().x - chart::button_width("Open"));
  const bool entered =
      text_field("##lesson", teach.draft_path, "my-lesson.toml", "The lesson's file. It is made if it does not exist.");
  ImGui::SameLine();
  if (button("Open", "Edit this lesson, or begin it. Every change is saved at once.", !context.viewer.draft) ||
      entered) {
    context.send(command::OpenDraft{teach.draft_path});
    teach.draft_step = 0;
  }
  remember_place(context, "Open lesson");
  if (!context.viewer.draft) return note("Name a file and open it. Then set up each view, and add it as a step.");

  const DraftStatus& draft = *context.viewer.draft;
  LessonText lesson = draft.text;
  const std::size_t chosen = teach.draft_step;
  draw_step_buttons(context, lesson);
  bool is_typed = paragraph_field(context, "title", lesson.title, "Shown under each caption.");
  draw_step_list(context, lesson);
  if (!draft.problem.empty()) coloured_paragraph(draft.problem, context.colours.reject);
  if (chosen == teach.draft_step && chosen < lesson.steps.size()) {
    ImGui::Separator();
    ImGui::PushID(static_cast<int>(chosen));
    is_typed |= draw_step_form(context, lesson.steps[chosen], chosen == 0);
    ImGui::PopID();
  }
  if (lesson != draft.text) context.send(command::EditDraft{std::move(lesson), is_typed});
}

}  // namespace

Panel author_panel() {
  return {
      .name = "author", .title = "Lesson editor", .help = "Write a lesson, one view at a time.", .draw = draw_author};
}

}  // namespace cellglass
