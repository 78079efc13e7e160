#include "app/window/gui.hpp"

#include <dlfcn.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>

#include "app/panels/layout/keys.hpp"
#include "app/panels/widgets/theme.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

GuiOptions options_for_capture(Size size, const Panel* alone, bool transparent, bool is_still) {
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const bool is_plot = alone != nullptr && alone->name != std::string_view("scene");
  const float scale = is_plot            ? std::min(width / 900, height / 300)
                      : alone != nullptr ? std::max(std::min(width / 1100, height / 680), 0.8F)
                                         : std::min(width / 1360, height / 765);
  return {size, alone, std::clamp(scale, 0.35F, 20.0F), is_still || !gl_is_software() ? 2.0F : 1.0F, transparent};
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

const Target& Gui::draw(Session& session, ViewState& view, const GuiOptions& shot,
                        const std::function<void()>& take_input) {
  make_current();
  target_.resize(shot.size);
  const Palette& colours = palette(view.preferences.settings.at("theme").text() == "dark");
  apply_theme(colours, shot.scale);
  ImGui_ImplOpenGL3_NewFrame();
  if (take_input) take_input();
  ImGuiIO& io = ImGui::GetIO();
  io.DisplayFramebufferScale = {shot.density, shot.density};
  io.DisplaySize = ImVec2(static_cast<float>(shot.size.width), static_cast<float>(shot.size.height)) / shot.density;
  ImGui::NewFrame();

  if (interactive_) {
    handle_keys(session, view);
    view.hover = std::exchange(view.next_hover, {});
  }
  Context context{session, view, renderer_, colours, shot.supersample, shot.transparent, interactive_};
  shot.alone != nullptr ? draw_alone(context, *shot.alone) : draw_layout(context);
  ImGui::Render();
  if (interactive_ && !(session.notice && session.notice->is_error)) {
    if (const auto complaint = fonts_.take_complaint()) session.notify(*complaint);
  }

  const glm::vec4 background = shot.transparent ? glm::vec4(0) : colours.window;
  target_.bind();
  glClearBufferfv(GL_COLOR, 0, &background.r);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
  return target_;
}

}  // namespace cellglass
