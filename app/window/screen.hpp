// An ImGui context and a renderer, which draw the panels into a picture. The window has one, and a capture another.
#pragma once

#include "app/panels/panel.hpp"
#include "app/panels/view_state.hpp"
#include "app/panels/widgets/fonts.hpp"

struct ImPlotContext;

namespace cellglass {

struct Shot {
  Size size;                     ///< in pixels
  const Panel* alone = nullptr;  ///< null for the whole layout
  float scale = 1;               ///< of text and controls
  float supersample = 1;
  bool transparent = false;
  float density = 1;  ///< pixels to each unit of the layout and the mouse
};

/// A shot whose type is in proportion to its size, so that it looks alike at any resolution.
Shot shot_for_capture(Size size, const Panel* alone, bool transparent, bool is_still);

class Screen {
 public:
  explicit Screen(bool interactive);
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// Makes its ImGui context the one that input goes to.
  void make_current() const;
  /// `take_input` runs just before ImGui's frame starts.
  const Target& draw(Session& session, ViewState& view, const Shot& shot, const std::function<void()>& take_input = {});
  const SceneRenderer& renderer() const { return renderer_; }
  Fonts& fonts() { return fonts_; }

 private:
  bool interactive_;
  Fonts fonts_;
  ImGuiContext* imgui_;
  ImPlotContext* implot_;
  SceneRenderer renderer_;
  Target target_;
};

}  // namespace cellglass
