#include "app/panels/scene/scene_labels.hpp"

#include <algorithm>
#include "app/panels/links/pointing.hpp"

namespace cellglass {
namespace {

constexpr Index most_labels = 64;

/// Where a point of the box falls on the screen.
struct Projection {
  const Camera& camera;
  ImVec2 corner, size;

  ImVec2 operator()(Vec3d point) const {
    const glm::vec2 place = camera.place_of(point);
    return corner + ImVec2(place.x, place.y) * size;
  }
};

/// Where in a cell to put a label: the first corner that no particle covers, or else the clearest.
ImVec2 clear_corner(ImVec2 top_left, ImVec2 bottom_right, ImVec2 label, const std::vector<ImVec2>& particles) {
  const ImVec2 margin(em(0.2F), em(0.05F));
  const ImVec2 first = top_left + margin;
  const ImVec2 last = bottom_right - margin - label;
  return std::ranges::max({first, ImVec2(last.x, first.y), ImVec2(first.x, last.y), last}, {}, [&](ImVec2 corner) {
    float clearance = 0.36F * (bottom_right.x - top_left.x);
    for (const ImVec2 particle : particles) {
      const ImVec2 gap = corner + label / 2 - particle;
      clearance = std::min(clearance, std::hypot(gap.x, gap.y));
    }
    return clearance;
  });
}

void label_cells(Context& context, const Projection& project) {
  const SessionSnapshot& session = context.session;
  const Box& box = session.box;
  const Grid grid = session.grid;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto corner_of = [&](int x, int y) {
    return project(box.point_at({1.0 * x / grid.shape().x, 1.0 * y / grid.shape().y, 0}));
  };
  std::vector<ImVec2> centres;
  for (const Position& position : newest_positions(session)) centres.push_back(project(decode(box, position)));
  for (Index key = 0; key < grid.cell_count(); ++key) {
    const Cell cell = grid.cell_at(key);
    const ImVec2 top_left = corner_of(cell.x, cell.y + 1);
    const ImVec2 bottom_right = corner_of(cell.x + 1, cell.y);
    const std::string number = std::to_string(key);
    const ImVec2 at = clear_corner(top_left, bottom_right, ImGui::CalcTextSize(number.c_str()), centres);
    list.AddText(at, packed(context.colours.ink, 0.8F), number.c_str());
  }
}

void label_particles(Context& context, const Projection& project) {
  const SessionSnapshot& session = context.session;
  const Box& box = session.box;
  const bool has_selection = context.viewer.appearance.has_selection;
  const Type bold(1, true);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const std::vector<Position>& positions = newest_positions(session);
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const Position& position = positions[i];
    const Vec3d point = decode(box, position);
    const ImVec2 centre = project(point);
    const float radius =
        project(point + Vec3d{session.radii.common * context.parameter("particle_size").value, 0, 0}).x - centre.x;
    if (session.structure.has_cells &&
        session.grid.cell_of(position) != session.grid.cell_of(session.inspection.current[i]))
      list.AddCircle(centre, radius + em(0.2F), packed(context.colours.reject), 0, em(0.14F));  // it has changed cell
    if (is_lit(context, position) && (!has_selection || position.id != session.seen.summary.selection.id))
      list.AddCircle(centre, radius + 2, packed(context.colours.accent), 0, em(0.18F));
    const std::string id = std::to_string(position.id);
    const ImVec2 at = centre - ImGui::CalcTextSize(id.c_str()) / 2;
    for (const ImVec2 shadow : {ImVec2(1, 1), ImVec2(-1, 1), ImVec2(1, -1), ImVec2(-1, -1)})
      list.AddText(at + shadow, IM_COL32(0, 0, 0, 150), id.c_str());
    list.AddText(at, IM_COL32_WHITE, id.c_str());
  }
}

}  // namespace

const std::vector<Position>& newest_positions(const SessionSnapshot& session) {
  return session.is_before_reorder ? session.inspection.next : session.inspection.current;
}

Hover hover_over(const SessionSnapshot& session, const Position& position) {
  const Grid grid = session.grid;
  const bool has_key = session.structure.has_cells && grid.cell_count() >> 31 == 0;
  return {position.id, has_key ? std::optional(grid.index_of(grid.cell_of(position))) : std::nullopt};
}

bool has_room_for_labels(const SessionSnapshot& session) {
  return session.box.dimensions == 2 && session.particles <= most_labels;
}

bool has_labelled_cells(const SessionSnapshot& session) {
  return has_room_for_labels(session) && session.structure.has_cells && session.grid.cell_count() <= most_labels;
}

void draw_scene_labels(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size) {
  const SessionSnapshot& session = context.session;
  const Projection project{camera, corner, size};
  if (has_labelled_cells(session)) label_cells(context, project);
  label_particles(context, project);
}

}  // namespace cellglass
