// How full the cells are: the headline figures, the occupancy histogram, and the slice as a heat map.
#include "app/panels/widgets/plot.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

void draw_heat_map(Context& context, const Appearance& appearance, ImVec2 size) {
  const Slice& slice = appearance.slice;
  const auto axis = [&](int which) {
    return counting_axis(std::format("{} (cells)", "xyz"[which]), {0, 1.0 * slice.texels[which] * slice.pooled[which]});
  };
  // The scene's camera looks down on a level slice, with z towards the viewer.
  const bool from_above = slice.axis == 1;
  Plot::Axis upright = axis(slice.v);
  if (from_above) std::swap(upright.range.low, upright.range.high);
  const Plot plot("##heat map", size, axis(slice.u), upright);
  if (!plot) return;

  const ImVec2 shown = ImPlot::GetPlotSize();
  const ImVec2 pixels = shown * ImGui::GetIO().DisplayFramebufferScale * 2;
  const RenderOptions options{
      {static_cast<int>(pixels.x), static_cast<int>(pixels.y)}, pixels.x / shown.x, &context.colours == &palette(true)};
  const Target& map = context.renderer.draw_heat_map(context.buffers, appearance, options);
  const ImVec2 corner = ImPlot::GetPlotPos();
  add_premultiplied_image(map, corner + ImVec2(0, from_above ? shown.y : 0),
                          corner + ImVec2(shown.x, from_above ? 0 : shown.y));
}

void draw_bins(Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const Appearance& appearance = context.viewer.appearance;
  const Cell shape = seen.grid.shape();
  heading("Neighbour bins");
  if (!session.structure.has_cells) {
    return note(
        std::format("The structure \"{}\" has no cells, so there are no bins to fill. Association counts "
                    "shows how many candidates it tests.",
                    session.structure_name));
  }
  ImGui::SameLine();
  muted(seen.box.dimensions == 3 ? std::format("{} × {} × {}", shape.x, shape.y, shape.z)
                                 : std::format("{} × {}", shape.x, shape.y));
  if (session.next_stage != 0) {
    note("The cells are being rebuilt, so they are shaded by where the particles are now.");
    return draw_heat_map(context, appearance, room());
  }
  if (!session.structure.loop_visits_cells) {
    ImGui::SameLine();
    muted("at last build");
  }

  const Cell fullest = seen.summary.fullest_cell;
  const std::string where = std::format("The most particles in one cell. It is cell ({}, {}{}).", fullest.x, fullest.y,
                                        seen.box.dimensions == 3 ? std::format(", {}", fullest.z) : "");
  figures({{measure(session, "cells"), "cells", "The box is cut into this many."},
           {measure(session, "fullest"), "fullest cell", where.c_str()},
           {measure(session, "empty"), "empty", "The share of cells with no particle in them."}});

  const ImVec2 size = room();
  const float map_width = std::min(size.x / 2, size.y * 1.05F);
  const Distribution bars = centred(seen.occupancy);
  if (const Plot plot("##occupancy", {size.x - map_width - em(0.4F), size.y},
                      counting_axis("particles in a cell", {0, bars.top()}), counting_axis("cells", height_for(bars)));
      plot) {
    const Range& shades = appearance.occupancy_range;
    const auto colour_of = [&](double low) {
      // The darkest of the map's colours would be lost against the plot.
      return glm::mix(sample(cell_map(), (low + 0.5 - shades.low) / (shades.high - shades.low)), context.colours.muted,
                      0.2F);
    };
    plot_bars(bars, colour_of, true);
  }
  ImGui::SameLine();
  draw_heat_map(context, appearance, {map_width, size.y});
}

}  // namespace

Panel bins_panel() {
  return {.name = "bins", .title = "Neighbour bins", .help = "How full the cells are.", .draw = draw_bins};
}

}  // namespace cellglass
