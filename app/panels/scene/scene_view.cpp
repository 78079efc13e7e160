// The picture of the particles, its legends, and what the mouse does in it.
#include "app/panels/scene/scene_labels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/scene_renderer.hpp"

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
  const Vec3d sight = context.session.home.dimensions == 2 ? -camera.back : point - camera.eye();
  const Hand hand{.action = action,
                  .point = point,
                  .direction = (sight / length(sight)).as<float>(),
                  .radius = static_cast<float>(2 * reach * camera.distance / camera.focal.y),
                  .pull = ((camera.right * drag.x - camera.up * drag.y) * 120).as<float>()};
  context.send(command::Touch{hand});
}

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
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
      io.MouseDragMaxDistanceSqr[0] < 9) {
    const std::optional<ParticleId> picked = context.renderer.pick(context.buffers, point, to_glm(size));
    context.send(command::Set{"selected", picked ? *picked : -1.0});
    context.send(command::BrowseArrays());
  }
}

void draw_selection_legend(Context& context, ImVec2 corner) {
  const Selection& selection = context.session.seen.summary.selection;
  if (selection.index == no_index) return;
  const Tally tally = selection.tally;
  const StructureInfo& structure = context.session.structure;
  const std::string visited = structure.loop_visits_cells ? std::format("cells visited: {}", selection.cells_visited)
                              : structure.has_cells       ? "no cells visited: it reads its list"
                                                          : "this structure has no cells";
  const std::array<std::pair<glm::vec4, std::string>, 4> lines{
      {{{1, 0.85, 0.3, 1}, std::format("id {}, at index {} in memory", selection.id, selection.index)},
       {context.colours.accent, std::format("neighbours: {}", with_commas(tally.neighbours))},
       {context.colours.reject,
        std::format("rejected: {} of {} candidates", with_commas(tally.candidates - tally.neighbours),
                    with_commas(tally.candidates))},
       {context.colours.muted, visited}}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float width = 0;
  for (const auto& line : lines) width = std::max(width, ImGui::CalcTextSize(line.second.c_str()).x);
  list.AddRectFilled(corner - ImVec2(em(0.3F), em(0.2F)), corner + ImVec2(width + em(1.3F), em(4.3F)),
                     packed(context.colours.panel, 0.8F), em(0.3F));
  for (const auto& [colour, words] : lines) {
    list.AddCircleFilled(corner + ImVec2(em(0.35F), em(0.52F)), em(0.26F), packed(colour));
    list.AddText(corner + ImVec2(em(0.9F), 0), packed(context.colours.ink), words.c_str());
    corner.y += em();
  }
}

void draw_legends(Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size) {
  if (appearance.has_selection) return draw_selection_legend(context, corner + ImVec2(em(0.7F), em(0.5F)));
  const ImU32 ink = packed(context.colours.muted);
  const float width = std::min(em(7.5F), size.x / 3);
  const float y = corner.y + size.y - em(2.1F);
  const std::string speed = speed_unit(context.session);

  const auto legend = [&](float x, const ColourMap& map, const std::string& label, Range range) {
    const ImVec2 margin(em(0.3F), em(0.1F));
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(x, y) - margin, ImVec2(x + width, y + em(1.75F)) + margin,
                                              packed(context.colours.panel, 0.85F), em(0.3F));
    colour_bar({x, y}, width, map, label, range, ink);
  };

  const std::string& colour = appearance.colour_name;
  if (appearance.is_categorical()) {
    const Type small(small_type);
    ImGui::GetWindowDrawList()->AddText({corner.x + em(0.6F), y + em(0.7F)}, ink, ("coloured by " + colour).c_str());
  } else {
    const std::string label = appearance.colour == ColourBy::speed   ? with_unit(colour, speed)
                              : appearance.colour == ColourBy::index ? "index in memory"
                                                                     : with_unit(colour, appearance.colour_unit);
    legend(corner.x + em(0.6F), particle_map(), label, appearance.particle_range);
  }
  if (!appearance.shows_slice()) return;
  const std::array<std::string, 3> fields{"number density", with_unit("mean speed", speed), "velocity variance"};
  legend(corner.x + size.x - width - em(0.6F), cell_map(),
         appearance.shows_field() ? fields[static_cast<int>(appearance.overlay) - static_cast<int>(Overlay::density)]
                                  : "particles in the cell",
         appearance.shows_field() ? appearance.field_range : appearance.occupancy_range);
}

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
                              .transparent = context.transparent};
  const Appearance& appearance = context.viewer.appearance;
  const Camera camera = camera_of(context.viewer, session, size.x / size.y);
  const Target& target = context.renderer.draw(context.buffers, appearance, camera, options);

  add_premultiplied_image(target, corner, corner + size, !context.transparent);
  ImGui::InvisibleButton(
      "picture", size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  handle_mouse(context, camera, corner, size);
  const bool labelled = has_room_for_labels(session);
  if (labelled) draw_scene_labels(context, camera, corner, size);
  if (!labelled || appearance.has_selection) draw_legends(context, appearance, corner, size);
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
