#include "app/window/gui.hpp"

#include <dlfcn.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

#include "app/panels/layout/keys.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/widgets/theme.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// For an audience, a line of type is a fortieth of the window's height, or of that of a 16:9 picture within it.
float scale_of_type(const Application& app, const GuiOptions& options) {
  if (options.alone != nullptr || !current_workspace(app.view).is_for_an_audience) return options.scale;
  const float height =
      std::min(static_cast<float>(options.size.height), static_cast<float>(options.size.width) * 9 / 16);
  return std::max(options.scale, height / options.density / 40 / 17);
}

}  // namespace

GuiOptions options_for_capture(Size size, const Panel* alone, bool transparent, bool is_still) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const bool is_plot = alone != nullptr && alone->name != std::string_view("scene");
  const float scale = is_plot            ? std::min(width / 900, height / 300)
                      : alone != nullptr ? std::max(std::min(width / 1100, height / 680), 0.8F)
                                         : std::min(width / 1360, height / 765);
  return {size, alone,   std::clamp(scale, 0.35F, 20.0F), is_still || !gl_is_software() ? 2.0F : 1.0F, transparent,
          1,    is_still};
}

Gui::Gui(bool interactive)
    : interactive_(interactive), imgui_(ImGui::CreateContext()), implot_(ImPlot::CreateContext()) {
  make_current();
  ImGui::GetIO().IniFilename = nullptr;
  fonts_.install();
  ImGui_ImplOpenGL3_Init("#version 450");
  // ImGui closes the GL library when any one context shuts down, but the others keep its function pointers.
  dlopen("libOpenGL.so.0", RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

Gui::~Gui() {
  make_current();
  ImGui_ImplOpenGL3_Shutdown();
  ImPlot::DestroyContext(implot_);
  ImGui::DestroyContext(imgui_);
}

void Gui::make_current() const {
  ImGui::SetCurrentContext(imgui_);
  ImPlot::SetCurrentContext(implot_);
}

std::string Gui::csv_of(Application& app, const Panel& panel) {
  std::vector<Command> commands;
  return panel.csv(
      {app.viewer.snapshot(), app.viewer.state(), app.view, commands, renderer_, app.buffers, palette(true)});
}

const Target& Gui::draw(Application& app, const GuiOptions& options, const std::function<void()>& take_input) {
  make_current();
  target_.resize(options.size);
  const Palette& colours = palette(app.viewer.state().preferences.settings.at("theme").text() == "dark");
  follow_viewer(app.view, app.viewer.state());
  apply_theme(colours, scale_of_type(app, options));
  if (ImGuiStyle& style = ImGui::GetStyle(); options.is_for_a_figure) {
    style.AntiAliasedFill = style.AntiAliasedLines = style.AntiAliasedLinesUseTex = false;
    style.CircleTessellationMaxError = 0.06F;
  }
  ImGui_ImplOpenGL3_NewFrame();
  if (take_input) take_input();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplayFramebufferScale = {options.density, options.density};
  io.DisplaySize =
      ImVec2(static_cast<float>(options.size.width), static_cast<float>(options.size.height)) / options.density;
  ImGui::NewFrame();

  const ViewerState& state = app.viewer.state();
  std::vector<Command> commands;
  Context context{app.viewer.snapshot(),
                  state,
                  app.view,
                  commands,
                  renderer_,
                  app.buffers,
                  colours,
                  options.supersample,
                  options.transparent,
                  interactive_,
                  options.is_still};
  if (interactive_) handle_keys(context);
  options.alone != nullptr ? draw_alone(context, *options.alone) : draw_layout(context);
  send_hover(context);
  ImGui::Render();
  if (interactive_) {
    for (Command& command : commands) app.viewer.submit(std::move(command));
    if (!(state.notice && state.notice->is_error)) {
      if (const auto complaint = fonts_.take_complaint()) app.viewer.notify(*complaint);
    }
  }

  if (options.lays_out_only) {
    for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) ImGui_ImplOpenGL3_UpdateTexture(texture);
    return target_;
  }
  const glm::vec4 background = options.transparent ? glm::vec4(0) : colours.window;
  target_.bind();
  glClearBufferfv(GL_COLOR, 0, &background.r);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  return target_;
}

}  // namespace cellglass
