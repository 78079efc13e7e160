#include "app/window/wakefulness.hpp"

#include <imgui_internal.h>

namespace cellglass {

void Wakefulness::follow(Application& app, double seconds) {
  const Camera camera = camera_of(app.viewer.state(), app.viewer.snapshot(), 1);
  const bool is_flying = length(camera.eye() - std::exchange(eye_, camera.eye())) > 1e-5 * camera.distance;
  if (std::exchange(app.view.is_animating, false) || is_flying || !app.viewer.is_at_rest()) return wake();
  ++still_frames_;
  still_seconds_ += seconds;
}

bool has_input() {
  const ImGuiContext& imgui = *ImGui::GetCurrentContext();
  return !imgui.InputEventsQueue.empty() || std::ranges::any_of(imgui.IO.KeysData, &ImGuiKeyData::Down);
}

}  // namespace cellglass
