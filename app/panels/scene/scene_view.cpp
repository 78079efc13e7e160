// The picture of the particles, its legends, and what the mouse does in it.
#include "app/panels/scene/scene_labels.hpp"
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
  const Vec3d sight = context.session.home().dimensions == 2 ? -camera.back : point - camera.eye();
  const Hand hand{.action = action,
                  .point = point,
                  .direction = (sight / length(sight)).as<float>(),
                  .radius = static_cast<float>(2 * reach * camera.distance / camera.focal.y),
                  .pull = ((camera.right * drag.x - camera.up * drag.y) * 120).as<float>()};
  context.session.post([&session = context.session, hand] { session.touch(hand); });
}

void handle_mouse(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size) {
  Session& session = context.session;
  const ImGuiIO& io = ImGui::GetIO();
  const glm::vec2 point = to_glm(io.MousePos - corner);
  const glm::vec2 drag = to_glm(io.MouseDelta / size);
  const auto dragging = [](ImGuiMouseButton button) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(button, 3);
  };
  const std::optional<Hand::Action> tool = session.scene().is_still() ? std::nullopt : context.view.tool;

  if (ImGui::IsItemHovered() && io.MouseWheel != 0) zoom(session.display(), std::pow(1.15, io.MouseWheel));
  const bool turning = dragging(ImGuiMouseButton_Right) || (!tool && dragging(ImGuiMouseButton_Left));
  if (dragging(ImGuiMouseButton_Middle) || (turning && (io.KeyShift || session.home().dimensions == 2))) {
    pan(session.display(), camera, session.home(), drag);
  } else if (turning) {
    orbit(session.display(), drag);
  }

  if (!ImGui::IsItemHovered()) return;
  if (tool) return use_hand(context, *tool, camera, point / to_glm(size), drag, size.y);
  if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
      io.MouseDragMaxDistanceSqr[0] < 9) {
    const std::optional<ParticleId> picked = context.renderer.pick(session.run().buffers, point, to_glm(size));
    session.display().set("selected", picked ? *picked : -1.0);
    context.view.strip_follows = true;
  }
}

void draw_selection_legend(Context& context, ImVec2 corner) {
  const Selection& selection = context.session.snapshot().summary.selection;
  if (selection.index == no_index) return;
  const Tally tally = selection.tally;
  const Search& search = context.session.simulation().search();
  const std::string visited = search.as<Verlet>() != nullptr ? "no cells visited: it reads its list"
                              : search.as<Brute>() != nullptr
                                  ? "no cells: it tests every particle"
                                  : std::format("cells visited: {}", selection.cells_visited);
  const std::array<std::pair<glm::vec4, std::string>, 4> lines{
      {{{1, 0.85, 0.3, 1}, std::format("id {}, at index {} in memory", selection.id, selection.index)},
       {context.colours.accent, std::format("neighbours: {}", with_commas(tally.neighbours))},
       {context.colours.reject,
        std::format("rejected: {} of {} candidates", with_commas(tally.candidates - tally.neighbours),
                    with_commas(tally.candidates))},
       {context.colours.muted, visited}}};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  float width = 0;
  for (const auto& line : lines) width = std::max(width, ImGui::CalcTextSize(line.second.c_str()).x);
  canvas.AddRectFilled(corner - ImVec2(em(0.3F), em(0.2F)), corner + ImVec2(width + em(1.3F), em(4.3F)),
                       packed(context.colours.panel, 0.8F), em(0.3F));
  for (const auto& [colour, words] : lines) {
    canvas.AddCircleFilled(corner + ImVec2(em(0.35F), em(0.52F)), em(0.26F), packed(colour));
    canvas.AddText(corner + ImVec2(em(0.9F), 0), packed(context.colours.ink), words.c_str());
    corner.y += em();
  }
}

void draw_legends(Context& context, const Picture& picture, ImVec2 corner, ImVec2 size) {
  Session& session = context.session;
  if (picture.has_selection) return draw_selection_legend(context, corner + ImVec2(em(0.7F), em(0.5F)));
  const ImU32 ink = packed(context.colours.muted);
  const float width = std::min(em(7.5F), size.x / 3);
  const float y = corner.y + size.y - em(2.1F);
  const std::string& length = session.scene().length_unit;
  const std::string speed = length.empty() ? "" : std::format("{}/{}", length, session.simulation().type().time_unit);

  const auto legend = [&](float x, const ColourMap& map, const std::string& label, Range range) {
    const ImVec2 margin(em(0.3F), em(0.1F));
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(x, y) - margin, ImVec2(x + width, y + em(1.75F)) + margin,
                                              packed(context.colours.panel, 0.85F), em(0.3F));
    colour_bar({x, y}, width, map, label, range, ink);
  };

  const std::string colour = session.parameter("colour_by").choices[static_cast<std::size_t>(picture.colour)];
  if (picture.is_categorical()) {
    const Type small(small_type);
    ImGui::GetWindowDrawList()->AddText({corner.x + em(0.6F), y + em(0.7F)}, ink, ("coloured by " + colour).c_str());
  } else {
    const std::string label = picture.colour == ColourBy::speed   ? with_unit(colour, speed)
                              : picture.colour == ColourBy::index ? "index in memory"
                                                                  : colour;
    legend(corner.x + em(0.6F), particle_map(), label, picture.particle_range);
  }
  if (!picture.shows_slice()) return;
  const std::array<std::string, 3> fields{"number density", with_unit("mean speed", speed), "velocity variance"};
  legend(corner.x + size.x - width - em(0.6F), cell_map(),
         picture.shows_field() ? fields[static_cast<int>(picture.overlay) - static_cast<int>(Overlay::density)]
                               : "particles in the cell",
         picture.shows_field() ? picture.field_range : picture.occupancy_range);
}

}  // namespace

void draw_scene(Context& context) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size = room();
  if (size.x < 2 || size.y < 2) return;
  Session& session = context.session;
  const float wanted = context.supersample * ImGui::GetIO().DisplayFramebufferScale.x;
  const float density = std::min(wanted, static_cast<float>(largest_picture()) / std::max(size.x, size.y));
  const Finish finish{.size = {static_cast<int>(size.x * density), static_cast<int>(size.y * density)},
                      .pixel_scale = density * em() / 17,
                      .dark = &context.colours == &palette(true),
                      .transparent = context.transparent};
  const Picture picture = session.picture();
  const Camera camera = session.camera(size.x / size.y);
  const Target& target = context.renderer.draw(session.run().buffers, picture, camera, finish);

  add_premultiplied_image(target, corner, corner + size, !context.transparent);
  ImGui::InvisibleButton(
      "picture", size,
      ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
  handle_mouse(context, camera, corner, size);
  const bool labelled = draw_scene_labels(context, camera, corner, size);
  if (!labelled || picture.has_selection) draw_legends(context, picture, corner, size);
}

}  // namespace cellglass
