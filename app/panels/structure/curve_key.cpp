// The view of `sorted`: the key of the lit cell or particle, bit by bit.
#include <algorithm>
#include <bit>

#include "app/panels/links/pointing.hpp"
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// One row of bits, highest first. `hue` gives each bit's colour, and `column` its place.
void draw_bits(Context& context, const std::string& label, std::uint64_t value, int bits, float box_width,
               const std::function<int(int)>& column, const std::function<int(int)>& hue) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 box(box_width, em(1.25F));
  text(label);
  for (int bit = 0; bit < bits; ++bit) {
    const bool set = (value >> bit & 1) != 0;
    number_box(start + ImVec2(em(7.5F) + box.x * static_cast<float>(column(bit)), 0), box, set ? "1" : "0",
               packed(category_colour(hue(bit)), set ? 0.6F : 0.2F), packed(context.colours.ink));
  }
  ImGui::SetCursorScreenPos(start);
  ImGui::Dummy({1, box.y - ImGui::GetStyle().ItemSpacing.y + 1});
}

}  // namespace

void draw_curve_key(Context& context, const Curve& curve) {
  const SessionSnapshot& session = context.session;
  parameter_control(context, "curve", em(6.5F));
  ImGui::SameLine();
  bool shown = context.viewer.appearance.overlay == Overlay::curve;
  if (checkbox("show the curve", shown,
               "Thread the curve through the occupied cells. Of a long one, a stretch is drawn.")) {
    send_choice(context, "overlay", shown ? "curve" : "occupancy");
  }
  const Lit& lit = lit_in(context);
  if (lit.key == no_index || lit.occupancy == 0)
    return note(
        std::format("Keys have {} bits, so the radix sort looks at no more. Point at a particle, or a cell that holds "
                    "one, to see its key.",
                    curve.bits()));

  const int dimensions = session.home.dimensions;
  const Cell shape = session.seen.grid.shape();
  const int levels = std::bit_width(static_cast<unsigned>(std::max({shape.x, shape.y, shape.z}) - 1));
  const int bits = curve.bits();
  const float box = std::min(em(1.6F), (room().x - em(7.5F)) / static_cast<float>(std::max(levels * dimensions, 1)));
  for (int axis = dimensions - 1; axis >= 0; --axis) {
    const auto column = [&](int bit) {
      return curve.kind() == CurveKind::row_major ? (dimensions - axis) * levels - 1 - bit
                                                  : bits - 1 - (bit * dimensions + axis);
    };
    draw_bits(context, std::format("cell {} = {}", "xyz"[axis], lit.cell[axis]), lit.cell[axis], levels, box, column,
              [&](int) { return axis; });
  }
  const auto hue = [&](int bit) {
    return curve.kind() == CurveKind::morton ? bit % dimensions
                                             : 3 + (curve.kind() == CurveKind::hilbert ? bit / dimensions % 2 : 0);
  };
  draw_bits(
      context, std::format("key = {}", lit.curve_key), lit.curve_key, bits, box,
      [&](int bit) { return levels * dimensions - 1 - bit; }, hue);
  const std::array<std::string, 3> explanations{
      std::format("The key is {} × {} + x. Only cells along x are adjacent in memory.",
                  dimensions == 3 ? std::format("(z × {} + y)", shape.y) : "y", shape.x),
      std::format(
          "The key interleaves the coordinates' bits, so each group of bits picks one corner of an ever smaller {}.",
          dimensions == 3 ? "cube" : "square"),
      "Each group of bits picks a corner as in Morton's key, but mirrored and turned so that the curve never jumps."};
  note(explanations[static_cast<std::size_t>(curve.kind())]);
}

}  // namespace cellglass
