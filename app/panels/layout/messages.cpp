// The banner above the scene, and the caption below it.
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

constexpr float caption_type = 1.2F;

struct Banner {
  std::string words;
  bool is_error = false;
  const char* action = nullptr;
  std::function<void()> act, dismiss;
};

std::optional<Banner> banner_for(Context& context) {
  Session& session = context.session;
  ViewState& view = context.view;
  if (!session.blow_up().empty()) {
    return Banner{session.blow_up(), true, "Go back to the last good state",
                  [&session] { session.return_to_last_good_state(); }};
  }
  if (view.errand && context.interactive && !(session.notice && session.notice->is_error)) {
    return Banner{std::format("{}: {:.0f}%", view.errand->title, 100 * view.errand->job->status().share), false,
                  "Cancel", [job = view.errand->job] { job->cancel(); }};
  }
  if (session.notice)
    return Banner{.words = session.notice->text, .is_error = session.notice->is_error, .dismiss = [&session] {
                    session.notice.reset();
                  }};
  if (!view.preferences.settings.get<bool>("offer_lesson") || view.lesson) return std::nullopt;
  return Banner{"New to neighbour search? The first lesson takes two minutes.", false, "Start",
                [&session, &view] { open_anything(built_in_lessons().front(), session, view); },
                [&view] { view.preferences.settings.set("offer_lesson", 0.0); }};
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
Caption caption_for(Context& context, bool widest) {
  if (!context.view.lesson) return {context.view.capture.caption};
  const auto value_of = [&](std::string_view name) {
    return widest && name != "device" ? "8888.8 µs" : measure(context.session, name);
  };
  const LessonStep& step = context.view.lesson->step();
  return {fill_in(step.caption, value_of), step.exercise.empty() ? "" : "Try: " + fill_in(step.exercise, value_of)};
}

void draw_lesson_buttons(Context& context) {
  Session& session = context.session;
  ViewState& view = context.view;
  const std::size_t index = view.lesson->index();
  const auto go_to = [&](std::size_t step) {
    session.post([&session, &view, step] {
      if (view.lesson) view.lesson->go_to(step, session);
    });
  };
  if (button("Back", "The step before (Page Up).")) go_to(index - 1);
  ImGui::SameLine();
  if (button("Next", "The next step (Page Down).", index + 1 < view.lesson->lesson().steps.size())) go_to(index + 1);
  ImGui::SameLine();
  if (button("Leave", "Leave the lesson, and keep its scene.")) {
    session.post([&view] {
      view.lesson.reset();
      view.highlight.clear();
    });
  }
  ImGui::SameLine();
  ImGui::AlignTextToFramePadding();
  muted(std::format("{} of {}   {}", index + 1, view.lesson->lesson().steps.size(), view.lesson->lesson().title));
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
  if (banner->action != nullptr) {
    if (button(banner->action, banner->action, true)) context.session.post(banner->act);
    remember_place(context, banner->action);
    ImGui::SameLine();
  }
  if (banner->dismiss && button("Close", "Hide this message.")) context.session.post(banner->dismiss);
  ImGui::EndChild();
  return height;
}

float caption_height(Context& context, float width) {
  const Caption caption = caption_for(context, true);
  const bool has_buttons = context.view.lesson && context.interactive;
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
  if (context.view.lesson && context.interactive) draw_lesson_buttons(context);
  {
    const Type large(caption_type);
    wrapped_text(caption.words, room().x);
  }
  ImGui::PushStyleColor(ImGuiCol_Text, vec(context.colours.accent));
  if (!caption.exercise.empty()) wrapped_text(caption.exercise, room().x);
  ImGui::PopStyleColor();
}

}  // namespace cellglass
