// The banner, which tells of news and errors.
#include "app/panels/layout/bars.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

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

float buttons_width(const Banner& banner) {
  const auto width = [](const char* label) { return ImGui::CalcTextSize(label).x + em(1.2F); };
  return (banner.action != nullptr ? width(banner.action) : 0) + (banner.dismiss ? width("Close") : 0);
}

float words_width(const Banner& banner, float width) { return width - em(1) - buttons_width(banner); }

}  // namespace

float banner_height(const Context& context, float width) {
  const std::optional<Banner> banner = banner_for(context);
  if (!banner || width < em(4)) return 0;
  return wrapped_height(banner->words, words_width(*banner, width)) - em() + row_height();
}

bool banner_fits_line(const Context& context, float width) {
  const float height = banner_height(context, width);
  return height > 0 && height <= row_height();
}

void draw_banner(Context& context) {
  const std::optional<Banner> banner = banner_for(context);
  if (!banner) return;
  const ImVec2 size = ImGui::GetWindowSize();
  const Palette& colours = context.colours;
  ImGui::GetWindowDrawList()->AddRectFilled(
      ImGui::GetWindowPos(), ImGui::GetWindowPos() + size,
      packed(glm::mix(colours.panel, banner->is_error ? colours.reject : colours.accent, 0.2F)),
      ImGui::GetStyle().FrameRounding);
  const float top = std::floor((std::min(size.y, row_height()) - ImGui::GetFrameHeight()) / 2);
  ImGui::SetCursorPos({em(0.5F), top});
  ImGui::AlignTextToFramePadding();
  wrapped_text(banner->words, words_width(*banner, size.x));
  ImGui::SetCursorPos({size.x - buttons_width(*banner), top});
  if (banner->act) {
    if (button(banner->action, banner->action, true)) context.send(*banner->act);
    remember_place(context, banner->action);
    ImGui::SameLine();
  }
  if (banner->dismiss && button("Close", "Hide this message.")) context.send(*banner->dismiss);
}

}  // namespace cellglass
