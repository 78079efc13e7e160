#include "app/panels/links/pointing.hpp"

#include <algorithm>
#include <format>

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

void point_at(Context& context, const Pointer& at) {
  if (!context.interactive) return;
  context.view.under_mouse = at;
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && io.MouseDragMaxDistanceSqr[0] < 9)
    context.send(command::Pin{at});
}

void send_hover(Context& context) {
  if (!context.interactive) return;
  Pointer at = std::exchange(context.view.under_mouse, {});
  if (at != context.viewer.hovered) context.send(command::Hover{std::move(at)});
}

bool is_lit(const Context& context, const Position& particle) {
  const SessionSnapshot& session = context.session;
  const Lit& lit = lit_in(context);
  if (lit.particles == 0) return false;
  if (lit.index != no_index) return lit.id == particle.id;
  const std::vector<Position>& newest =
      session.is_before_reorder ? session.inspection.next : session.inspection.current;
  const auto found = std::ranges::find(newest, particle.id, &Position::id);
  if (found != newest.end()) return lit.flags_index(static_cast<Index>(found - newest.begin()));
  return lit.has_cell && session.grid.cell_of(particle) == lit.cell;
}

bool is_lit(const Context& context, Cell cell) {
  const Lit& lit = lit_in(context);
  if (lit.has_cell || lit.particles == 0) return lit.has_cell && lit.cell == cell;
  const std::vector<Position>& positions = context.session.inspection.current;
  for (Index i = 0; i < positions.size(); ++i) {
    if (lit.flags_index(i) && context.session.grid.cell_of(positions[i]) == cell) return true;
  }
  return false;
}

void outline_lit(const Context& context, ImVec2 top_left, ImVec2 bottom_right) {
  ImGui::GetWindowDrawList()->AddRect(top_left, bottom_right, packed(context.colours.accent), em(0.12F), 0, em(0.14F));
}

std::string name_particle(ParticleId id, Index index) { return std::format("id {}, at index {}", id, index); }

std::string name_cell(Cell cell, int dimensions) {
  return dimensions == 3 ? std::format("cell ({}, {}, {})", cell.x, cell.y, cell.z)
                         : std::format("cell ({}, {})", cell.x, cell.y);
}

}  // namespace cellglass
