// How full the cells are: the headline figures, the occupancy histogram, and the slice as a heat map.
#include "app/panels/charts/tables.hpp"
#include "app/panels/links/bars.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

/// Where the cells of the slice fall on the screen.
struct HeatMap {
  const Slice& slice;
  ImVec2 corner, size;

  /// The scene's camera looks down on a level slice, with z towards the viewer.
  static bool runs_down(const Slice& slice) { return slice.axis == 1; }
  static ImVec2 cells_of(const Slice& slice) {
    return {static_cast<float>(slice.texels[slice.u] * slice.pooled[slice.u]),
            static_cast<float>(slice.texels[slice.v] * slice.pooled[slice.v])};
  }

  ImVec2 flipped(ImVec2 shares) const { return {shares.x, runs_down(slice) ? shares.y : 1 - shares.y}; }
  ImVec2 middle_of(Cell cell) const {
    const ImVec2 middle(static_cast<float>(cell[slice.u]) + 0.5F, static_cast<float>(cell[slice.v]) + 0.5F);
    return corner + flipped(middle / cells_of(slice)) * size;
  }
  Cell cell_at(ImVec2 point, Cell shape) const {
    const ImVec2 place = flipped((point - corner) / size) * cells_of(slice);
    Cell cell;
    cell[slice.u] = std::clamp(static_cast<int>(place.x), 0, shape[slice.u] - 1);
    cell[slice.v] = std::clamp(static_cast<int>(place.y), 0, shape[slice.v] - 1);
    cell[slice.axis] = slice.layer * slice.pooled[slice.axis];
    return cell;
  }
};

/// A frame that can be seen however small the cell. One in another layer is marked faintly, where it would project.
void mark_lit_cell(const Context& context, const HeatMap& map) {
  const Lit& lit = lit_in(context);
  if (!lit.has_cell) return;
  const ImVec2 middle = map.middle_of(lit.cell);
  const ImVec2 cell = map.size / HeatMap::cells_of(map.slice);
  const ImVec2 half(std::max(cell.x / 2, em(0.25F)), std::max(cell.y / 2, em(0.25F)));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const bool in_layer = map.slice.texel_of(lit.cell) != no_index;
  for (const auto& [colour, width] :
       {std::pair{packed(context.colours.panel), 0.24F}, {packed(context.colours.accent), 0.12F}}) {
    if (in_layer) {
      list.AddRect(middle - half, middle + half, colour, 0, 0, em(width));
    } else {
      list.AddCircle(middle, std::min({half.x, half.y, em(0.5F)}), colour, 0, em(width));
    }
  }
}

void fill_heat_map(Context& context, const HeatMap& map) {
  const Appearance& appearance = context.viewer.appearance;
  const ImVec2 pixels = map.size * ImGui::GetIO().DisplayFramebufferScale * (map.size.x < 400 ? 2 : 1);
  const RenderOptions options{{static_cast<int>(pixels.x), static_cast<int>(pixels.y)},
                              pixels.x / map.size.x,
                              &context.colours == &palette(true)};
  const Target& picture = context.renderer.draw_heat_map(context.buffers, appearance, options);
  add_premultiplied_image(picture, map.corner + map.flipped({0, 1}) * map.size,
                          map.corner + map.flipped({1, 0}) * map.size);
  mark_lit_cell(context, map);
  if (context.interactive) context.view.places["heat map"] = {map.corner, map.size};
  if (!ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem) ||
      !ImGui::IsMouseHoveringRect(map.corner, map.corner + map.size))
    return;
  const Cell cell = map.cell_at(ImGui::GetMousePos(), appearance.grid.shape());
  const Lit& lit = lit_in(context);
  point_at(context, pointer::AtCell{cell});
  hint(name_cell(cell, appearance.box.dimensions) +
       (lit.has_cell && lit.cell == cell ? ": " + number_of(lit.occupancy, "particle") : ""));
}

/// The largest part of `space` in which the cells are square, or as near as leaves it a shape that can be read.
ImVec2 fitted_to_cells(const Slice& slice, ImVec2 space) {
  const ImVec2 cells = HeatMap::cells_of(slice);
  const float aspect = std::clamp(cells.x / cells.y, 0.4F, 2.5F);
  return space.x > space.y * aspect ? ImVec2(space.y * aspect, space.y) : ImVec2(space.x, space.x / aspect);
}

/// With axes if it is large enough to spare their room, and otherwise with a line that says which way it lies.
void draw_heat_map(Context& context, ImVec2 space) {
  const Appearance& appearance = context.viewer.appearance;
  const Slice& slice = appearance.slice;
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const std::string layer = appearance.box.dimensions == 2
                                ? ""
                                : std::format(" at {} = {}", "xyz"[slice.axis], slice.layer * slice.pooled[slice.axis]);
  if (std::min(space.x, space.y) < em(3)) return ImGui::Dummy({1, 1});
  if (std::min(space.x, space.y) < em(12)) {
    const Type small(small_type);
    const ImVec2 caption(0, ImGui::GetTextLineHeight() + em(0.3F));
    const ImVec2 size = fitted_to_cells(slice, space - caption - ImVec2(0, em(0.2F)));
    const ImVec2 corner = start + (space - caption - size) / 2;
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size, packed(context.colours.field, 0.4F));
    fill_heat_map(context, {slice, corner, size});
    number_box(start + ImVec2(0, space.y - caption.y), {space.x, caption.y},
               std::format("cells, {} by {}{}", "xyz"[slice.u], "xyz"[slice.v], layer), 0,
               packed(context.colours.muted));
    return ImGui::Dummy(space);
  }
  const ImVec2 cells = HeatMap::cells_of(slice);
  const ImVec2 axes(em(2.4F), em(2.2F));
  const ImVec2 size = fitted_to_cells(slice, space - axes) + axes;
  ImGui::SetCursorScreenPos(start + (space - size) / 2);
  const Plot plot("##heat map", size, counting_axis(std::format("{} (cells){}", "xyz"[slice.u], layer), {0, cells.x}),
                  counting_axis(std::format("{} (cells)", "xyz"[slice.v]),
                                HeatMap::runs_down(slice) ? Range{cells.y, 0} : Range{0, cells.y}));
  if (plot) fill_heat_map(context, {slice, ImPlot::GetPlotPos(), ImPlot::GetPlotSize()});
}

void draw_occupancy(Context& context) {
  const Distribution& counted = context.session.seen.occupancy;
  const Plot plot("##occupancy", room(), counting_axis("particles in a cell", {0, counted.top() - 0.5}),
                  counting_axis("cells", height_for(counted)));
  if (!plot) return;
  const Range& shades = context.viewer.appearance.occupancy_range;
  const auto colour_of = [&](double low) {
    // The darkest of the map's colours would be lost against the plot.
    return glm::mix(sample(cell_map(), (low - shades.low) / (shades.high - shades.low)), context.colours.muted, 0.2F);
  };
  plot_bars(context, {counted, "", true, colour_of});
}

void draw_bins(Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  if (!session.structure.has_cells) {
    return note(
        std::format("The structure \"{}\" has no cells, so there are no bins to fill. Association counts "
                    "shows how many candidates it tests.",
                    session.structure_name));
  }
  if (session.next_stage != 0) {
    note("The cells are being rebuilt, so they are shaded by where the particles are now.");
    return draw_heat_map(context, room());
  }
  const Cell fullest = seen.summary.fullest_cell;
  const std::string where = std::format("The most particles in one cell. It is cell ({}, {}{}).", fullest.x, fullest.y,
                                        seen.box.dimensions == 3 ? std::format(", {}", fullest.z) : "");
  // A short, wide panel gives the heat map its whole height. A tall one puts it under the histogram.
  const ImVec2 size = room();
  const bool stacks = size.y > 0.75F * size.x;
  const ImVec2 first = stacks ? ImVec2(size.x, size.y * 0.42F)
                              : ImVec2(size.x - std::min(size.x * 0.5F, size.y * 1.1F) - em(0.6F), size.y);
  {
    const Region left("occupancy", first, no_scrolling);
    figures({{measure(session, "cells"), "cells", "The box is cut into this many."},
             {measure(session, "fullest"), "fullest cell", where.c_str()},
             {measure(session, "empty"), "empty", "The share of cells with no particle in them."}});
    draw_occupancy(context);
  }
  if (!stacks) ImGui::SameLine(0, em(0.6F));
  draw_heat_map(context, room());
}

void draw_bins_title(Context& context) {
  const SessionSnapshot& session = context.session;
  if (!session.structure.has_cells) return;
  const Cell shape = session.seen.grid.shape();
  muted(std::format("{} × {}{}{}", shape.x, shape.y, session.box.dimensions == 3 ? std::format(" × {}", shape.z) : "",
                    session.structure.loop_visits_cells ? "" : ", at last build"));
}

}  // namespace

Panel bins_panel() {
  return {.name = "bins",
          .title = "Neighbour bins",
          .help = "How full the cells are.",
          .draw = draw_bins,
          .draw_title = draw_bins_title,
          .csv = bins_csv};
}

}  // namespace cellglass
