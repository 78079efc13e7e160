#include "app/panels/scene/lab_marks.hpp"

#include "app/lab/trace_reading.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// Lines in space, drawn in front of everything.
struct Overlay3d {
  const Context& context;
  const Camera& camera;
  ImVec2 corner, size;
  ImDrawList& list = *ImGui::GetWindowDrawList();

  bool is_in_front(Vec3d point) const {
    return camera.orthographic || dot(camera.eye() - point, camera.back) > camera.near_plane;
  }
  ImVec2 at(Vec3d point) const {
    const glm::vec2 place = camera.place_of(point);
    return corner + ImVec2(place.x, place.y) * size;
  }

  void line(Vec3d from, Vec3d to, ImU32 colour, float width) const {
    if (is_in_front(from) && is_in_front(to)) list.AddLine(at(from), at(to), colour, width);
  }

  void ring(Vec3d point, glm::vec4 colour) const {
    if (!is_in_front(point)) return;
    const double radius = context.session.radii.common * context.parameter("particle_size").value;
    const float pixels = std::abs(at(point + camera.right * radius).x - at(point).x);
    list.AddCircle(at(point), std::max(pixels, em(0.12F)) + 1, packed(colour), 0,
                   std::clamp(pixels / 4, 1.5F, em(0.2F)));
  }

  void cell(Cell cell, glm::vec4 colour) const {
    const Box& box = context.session.box;
    const Cell shape = context.session.grid.shape();
    const auto vertex = [&](int bits) {
      return box.point_at({1.0 * (cell.x + (bits & 1)) / shape.x, 1.0 * (cell.y + (bits >> 1 & 1)) / shape.y,
                           box.dimensions == 3 ? 1.0 * (cell.z + (bits >> 2)) / shape.z : 0});
    };
    if (box.dimensions == 2)
      list.AddQuadFilled(at(vertex(0)), at(vertex(2)), at(vertex(3)), at(vertex(1)), packed(colour, 0.22F));
    for (int bits = 0; bits < 1 << box.dimensions; ++bits) {
      for (int axis = 0; axis < box.dimensions; ++axis) {
        if ((bits >> axis & 1) == 0) line(vertex(bits), vertex(bits | 1 << axis), packed(colour, 0.7F), 1);
      }
    }
  }
};

void draw_traced_warp(const Context& context, const Overlay3d& overlay) {
  const ViewerState& viewer = context.viewer;
  const SessionSnapshot& session = context.session;
  if (!viewer.trace || viewer.is_tracing || !is_on_show(context.view, "source") || session.playing ||
      session.next_stage != 0 || viewer.trace->step != session.seen.clock.step)
    return;
  const TracePlace place(*viewer.trace, viewer.picture, viewer.study);
  for (int lane = 0; place.event != nullptr && lane < 32; ++lane) {
    const Study::Item* item = viewer.trace->item_of(place.warp, lane);
    if (item == nullptr || (place.event->lanes >> lane & 1) == 0) continue;
    const glm::vec4 colour = lane == place.lane ? selected_colour : context.colours.ink;
    item->particle ? overlay.ring(item->point, colour) : overlay.cell(item->cell, colour);
  }
}

}  // namespace

const Damage* damage_on_show(const Context& context) {
  const SessionSnapshot& session = context.session;
  const bool is_wanted =
      session.swap && context.viewer.study.get<bool>("show_bug") && !session.swap->damage.sentence.empty();
  return is_wanted && session.swap->step == session.seen.clock.step + (session.next_stage != 0 ? 1 : 0)
             ? &session.swap->damage
             : nullptr;
}

void draw_lab_marks(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size) {
  const Overlay3d overlay{context, camera, corner, size};
  draw_traced_warp(context, overlay);
  const Damage* damage = damage_on_show(context);
  if (damage == nullptr) return;
  for (const Cell cell : damage->cells) overlay.cell(cell, context.colours.reject);
  for (const Vec3d point : damage->particles) overlay.ring(point, context.colours.reject);
  for (const auto& [from, to] : damage->links) overlay.line(from, to, packed(selected_colour), em(0.12F));
}

}  // namespace cellglass
