// The banner above the scene, and the caption below it.
#include "app/panels/layout/bars.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

constexpr float caption_type = 1.2F;

struct Banner {
  std::string words;
  bool is_error = false;
  const char* action = nullptr;
  std::optional<Command> act, dismiss;
};

std::optional<Banner> banner_for(const Context& context) {
  const ViewerState& viewer = context.viewer;
  const std::optional<Notice>& notice = viewer.notice;
  if (!context.session.blow_up.empty())
    return Banner{context.session.blow_up, true, "Go back to the last good state", command::ReturnToGoodState()};
  if (viewer.file_task && !(notice && notice->is_error)) {
    return Banner{std::format("{}: {:.0f}%", viewer.file_task->words, 100 * viewer.file_task->share), false, "Cancel",
                  command::CancelFileTask()};
  }
  if (notice) return Banner{.words = notice->text, .is_error = notice->is_error, .dismiss = command::DismissNotice()};
  if (!viewer.preferences.settings.get<bool>("offer_lesson") || viewer.lesson) return std::nullopt;
  return Banner{"New to neighbour search? The first lesson takes two minutes.", false, "Start",
                command::OpenPath{viewer.built_in_lessons.front()}, command::SetPreference{"offer_lesson", 0}};
}

float wrapped_height(const std::string& words, float width) {
  return ImGui::CalcTextSize(words.c_str(), nullptr, false, std::max(width, em())).y;
}

void wrapped_text(const std::string& words, float width) {
  ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + std::max(width, em()));
  text(words);
  ImGui::PopTextWrapPos();
}

struct Caption {
  std::string words, exercise;
};

/// With `widest`, each figure is a stand-in, so that the band's height does not change as the figures do.
Caption caption_for(const Context& context, bool widest) {
  const std::optional<LessonStatus>& lesson = context.viewer.lesson;
  if (!lesson) return {context.view.caption};
  const auto& [caption, exercise] = widest ? lesson->widest : lesson->words;
  return {caption, exercise.empty() ? "" : "Try: " + exercise};
}

void draw_lesson_buttons(Context& context, const LessonStatus& lesson) {
  if (button("Back", "The step before (Page Up).")) context.send(command::TurnLessonPage{-1});
  ImGui::SameLine();
  if (button("Next", "The next step (Page Down).", lesson.index + 1 < lesson.steps))
    context.send(command::TurnLessonPage{1});
  ImGui::SameLine();
  if (button("Leave", "Leave the lesson, and keep its scene.")) context.send(command::LeaveLesson());
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  muted(std::format("{} of {}   {}", lesson.index + 1, lesson.steps, lesson.title));
}

}  // namespace

float draw_banner(Context& context, float width) {
  const std::optional<Banner> banner = banner_for(context);
  if (!banner || width < em(4)) return 0;
  const ImVec2 padding = ImGui::GetStyle().WindowPadding;
  const float buttons = (banner->action != nullptr ? ImGui::CalcTextSize(banner->action).x + em(1.3F) : 0) +
                        (banner->dismiss ? em(3.3F) : 0);
  const float words_width = width - 2 * padding.x - buttons;
  const float height =
      std::max(wrapped_height(banner->words, words_width) + em(0.15F), ImGui::GetFrameHeight()) + 2 * padding.y;

  ImGui::PushStyleColor(
      ImGuiCol_ChildBg,
      vec(glm::mix(context.colours.panel, banner->is_error ? context.colours.reject : context.colours.accent, 0.2F)));
  ImGui::BeginChild("banner", {width, height}, ImGuiChildFlags_AlwaysUseWindowPadding, no_scrolling);
  ImGui::PopStyleColor();
  ImGui::AlignTextToFramePadding();
  wrapped_text(banner->words, words_width);
  ImGui::SetCursorPos({padding.x + words_width + em(0.4F), padding.y});
  if (banner->act) {
    if (button(banner->action, banner->action, true)) context.send(*banner->act);
    remember_place(context, banner->action);
    ImGui::SameLine();
  }
  if (banner->dismiss && button("Close", "Hide this message.")) context.send(*banner->dismiss);
  ImGui::EndChild();
  return height;
}

float caption_height(Context& context, float width) {
  const Caption caption = caption_for(context, true);
  const bool has_buttons = context.viewer.lesson && context.interactive;
  if (caption.words.empty() && !has_buttons) return 0;
  const ImGuiStyle& style = ImGui::GetStyle();
  const float inner = width - 2 * style.WindowPadding.x;
  float height = 2 * style.WindowPadding.y + (has_buttons ? ImGui::GetFrameHeightWithSpacing() : 0);
  if (!caption.exercise.empty()) height += wrapped_height(caption.exercise, inner) + style.ItemSpacing.y;
  const Type large(caption_type);
  return std::min(height + wrapped_height(caption.words, inner), ImGui::GetIO().DisplaySize.y / 2.5F);
}

void draw_caption(Context& context) {
  const Caption caption = caption_for(context, false);
  if (context.viewer.lesson && context.interactive) draw_lesson_buttons(context, *context.viewer.lesson);
  {
    const Type large(caption_type);
    wrapped_text(caption.words, room().x);
  }
  ImGui::PushStyleColor(ImGuiCol_Text, vec(context.colours.accent));
  if (!caption.exercise.empty()) wrapped_text(caption.exercise, room().x);
  ImGui::PopStyleColor();
}

}  // namespace cellglass
