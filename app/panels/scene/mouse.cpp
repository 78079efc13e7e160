#include "app/panels/scene/mouse.hpp"

#include "app/panels/links/pointing.hpp"
#include "app/panels/scene/under_mouse.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

glm::vec2 to_glm(ImVec2 v) { return {v.x, v.y}; }

void use_hand(Context& context, Hand::Action action, const Camera& camera, glm::vec2 place, glm::vec2 drag,
              float height) {
  constexpr float reach = 0.13F;  // of the picture's height
  ImGui::GetWindowDrawList()->AddCircle(ImGui::GetMousePos(), reach * height, packed(context.colours.accent, 0.8F), 0,
                                        em(0.1F));
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left) || !ImGui::IsItemActive()) return;
  const Vec3d point = camera.point_at(place);
  const Hand hand{.action = action,
                  .point = point,
                  .direction = camera.sight_to(point).as<float>(),
                  .radius = static_cast<float>(2 * reach * camera.distance / camera.focal.y),
                  .pull = ((camera.right * drag.x - camera.up * drag.y) * 120).as<float>()};
  context.send(command::Touch{hand});
}

/// A pin stays lit while the mouse crosses the picture, since that is where it is looked at.
void point_in_picture(Context& context, const Camera& camera, glm::vec2 point, glm::vec2 size) {
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) && io.MouseDragMaxDistanceSqr[0] < 9)
    context.send(command::Pin{thing_under(context, camera, point, size, io.KeyCtrl)});
  if (!is_nothing(context.viewer.pinned)) return;
  std::optional<LinkState::Found>& found = context.view.found_in_picture;
  if (!found || found->point != point || found->prefers_cell != io.KeyCtrl || io.MouseWheel != 0)
    found = {point, io.KeyCtrl, thing_under(context, camera, point, size, io.KeyCtrl)};
  context.view.under_mouse = found->thing;
}

}  // namespace

void handle_mouse(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size) {
  const SessionSnapshot& session = context.session;
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 point = to_glm(io.MousePos - corner);
  const glm::vec2 drag = to_glm(io.MouseDelta / size);
  const auto dragging = [](ImGuiMouseButton button) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(button, 3);
  };
  const std::optional<Hand::Action> tool = session.scene.is_still() ? std::nullopt : context.view.tool;

  if (ImGui::IsItemHovered() && io.MouseWheel != 0) context.send(command::Zoom{std::pow(1.15, io.MouseWheel)});
  const bool turning = dragging(ImGuiMouseButton_Right) || (!tool && dragging(ImGuiMouseButton_Left));
  if (dragging(ImGuiMouseButton_Middle) || (turning && (io.KeyShift || session.home.dimensions == 2))) {
    context.send(command::Pan{drag, size.x / size.y});
  } else if (turning) {
    context.send(command::Orbit{drag});
  }

  if (!ImGui::IsItemHovered()) return;
  if (tool) return use_hand(context, *tool, camera, point / to_glm(size), drag, size.y);
  if (!turning && !dragging(ImGuiMouseButton_Middle)) point_in_picture(context, camera, point, to_glm(size));
}

}  // namespace cellglass
