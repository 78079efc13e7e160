#include "app/panels/links/pointing.hpp"

#include <algorithm>

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

std::span<const Position> flagged(std::span<const Position> positions) {
  return positions.first(std::min<std::size_t>(positions.size(), Lit::most_flagged));
}

}  // namespace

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
  const bool in_strip = std::exchange(context.view.mouse_is_in_strip, false);
  if (at != context.viewer.hovered || in_strip != context.viewer.hover_holds_arrays)
    context.send(command::Hover{std::move(at), in_strip});
}

bool is_lit(const Context& context, const Position& particle) {
  const SessionSnapshot& session = context.session;
  const Lit& lit = lit_in(context);
  if (lit.particles == 0) return false;
  if (lit.index != no_index) return lit.id == particle.id;
  const auto newest = flagged(session.is_before_reorder ? session.inspection.next : session.inspection.current);
  const auto found = std::ranges::find(newest, particle.id, &Position::id);
  if (found != newest.end()) return lit.flags_index(static_cast<Index>(found - newest.begin()));
  return lit.has_cell && session.grid.cell_of(particle) == lit.cell;
}

bool is_lit(const Context& context, Cell cell) {
  const Lit& lit = lit_in(context);
  if (lit.has_cell || lit.particles == 0) return lit.has_cell && lit.cell == cell;
  const auto positions = flagged(context.session.inspection.current);
  for (Index i = 0; i < positions.size(); ++i) {
    if (lit.flags_index(i) && context.session.grid.cell_of(positions[i]) == cell) return true;
  }
  return false;
}

void outline_lit(const Context& context, ImVec2 top_left, ImVec2 bottom_right) {
  ImGui::GetWindowDrawList()->AddRect(top_left, bottom_right, packed(context.colours.accent), em(0.12F), 0, em(0.14F));
}

void outline_chosen(ImVec2 top_left, ImVec2 bottom_right) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRect(top_left, bottom_right, IM_COL32_BLACK, em(0.12F), 0, em(0.24F));
  list.AddRect(top_left, bottom_right, packed(selected_colour), em(0.12F), 0, em(0.12F));
}

ImU32 needle_colour(const Context& context) {
  const Index index = lit_in(context).index;
  if (index == no_index || index != context.session.seen.summary.selection.index) return packed(context.colours.ink);
  // Yellow alone is lost on a light panel.
  return packed(glm::mix(selected_colour, context.colours.ink, 0.25F));
}

void hint(std::string_view words) {
  if (!ImGui::BeginTooltip()) return;
  ImGui::PushTextWrapPos(em(20));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

}  // namespace cellglass
