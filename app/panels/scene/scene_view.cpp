// The picture of the particles.
#include "app/panels/scene/guides.hpp"
#include "app/panels/scene/lab_marks.hpp"
#include "app/panels/scene/legends.hpp"
#include "app/panels/scene/mouse.hpp"
#include "app/panels/scene/scene_labels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

void draw_scene(Context& context) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = room();
  if (size.x < 2 || size.y < 2) return;
  const SessionSnapshot& session = context.session;
  const float wanted = context.supersample * ImGui::GetIO().DisplayFramebufferScale.x;
  const float density = std::min(wanted, static_cast<float>(largest_picture()) / std::max(size.x, size.y));
  const RenderOptions options{.size = {static_cast<int>(size.x * density), static_cast<int>(size.y * density)},
                              .pixel_scale = density * em() / 17,
                              .dark = &context.colours == &palette(true),
                              .transparent = context.transparent,
                              .is_supersampled = context.supersample >= 2,
                              .seconds_allowed = !context.interactive ? 0
                                                 : session.playing    ? 0.025
                                                                      : 0.08};
  const Appearance& appearance = context.viewer.appearance;
  const Camera camera = camera_of(context.viewer, session, size.x / size.y);
  const Target& target = context.renderer.draw(context.buffers, appearance, camera, options);

  add_premultiplied_image(target, corner, corner + size, !context.transparent);
  ImGui::InvisibleButton(
      "picture", size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  handle_mouse(context, camera, corner, size);
  if (context.viewer.display.get<bool>("axes")) draw_guides(context, camera, corner, size);
  const bool labelled = has_room_for_labels(session);
  if (labelled) draw_scene_labels(context, camera, corner, size);
  draw_lab_marks(context, camera, corner, size);
  draw_legends(context, appearance, corner, size);
}

}  // namespace

Panel scene_panel() {
  return {.name = "scene",
          .title = "Scene",
          .help = "The particles.",
          .draw = draw_scene,
          .request = [](const SessionSnapshot& session) {
            return DataRequest{.inspection = has_room_for_labels(session)};
          }};
}

}  // namespace cellglass
