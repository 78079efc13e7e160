// An ImGui context and a renderer, which draw the panels into a picture. The window has one, and a capture another.
#pragma once

#include "app/panels/widgets/fonts.hpp"
#include "app/render/scene_renderer.hpp"
#include "app/window/application.hpp"

struct ImPlotContext;

namespace cellglass {

struct GuiOptions {
  Size size;                     ///< in pixels
  const Panel* alone = nullptr;  ///< null for the whole layout
  float scale = 1;               ///< of text and controls
  float supersample = 1;
  bool transparent = false;
  float density = 1;  ///< pixels to each unit of the layout and the mouse
  bool is_still = false;
  bool lays_out_only = false;    ///< ImGui's draw lists are made, but the picture is left as it was
  bool is_for_a_figure = false;  ///< those lists hold everything, as shapes with no soft edges
};

/// Type in proportion to the size, so that it looks alike at any resolution.
GuiOptions options_for_capture(Size size, const Panel* alone, bool transparent, bool is_still);

class Gui {
 public:
  explicit Gui(bool interactive);
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
  ~Gui();

  /// Makes its ImGui context the one that input goes to.
  void make_current() const;
  /// `take_input` runs just before ImGui's frame starts. The panels' commands are submitted at the end.
  const Target& draw(Application& app, const GuiOptions& options, const std::function<void()>& take_input = {});
  /// The panel must have numbers to give.
  std::string csv_of(Application& app, const Panel& panel);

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
