// How full the cells are: the headline figures, the occupancy histogram, and the slice as a heat map.
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

void draw_heat_map(Context& context, const Picture& picture, ImVec2 size) {
  const Slice& slice = picture.slice;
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
  const Finish finish{
      {static_cast<int>(pixels.x), static_cast<int>(pixels.y)}, pixels.x / shown.x, &context.colours == &palette(true)};
  const Target& map = context.renderer.draw_heat_map(context.session.run().buffers, picture, finish);
  const ImVec2 corner = ImPlot::GetPlotPos();
  add_premultiplied_image(map, corner + ImVec2(0, from_above ? shown.y : 0),
                          corner + ImVec2(shown.x, from_above ? 0 : shown.y));
}

}  // namespace

void draw_bins(Context& context) {
  Session& session = context.session;
  const Snapshot& seen = session.snapshot();
  const Picture picture = session.picture();
  const Cell shape = seen.grid.shape();
  heading("Neighbour bins");
  ImGui::SameLine();
  muted(seen.box.dimensions == 3 ? std::format("{} × {} × {}", shape.x, shape.y, shape.z)
                                 : std::format("{} × {}", shape.x, shape.y));
  if (session.simulation().next_stage() != 0) {
    note("The cells are being rebuilt, so they are shaded by where the particles are now.");
    return draw_heat_map(context, picture, room());
  }
  if (session.simulation().search().as<Verlet>() != nullptr) {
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
                      counting_axis("particles in a cell", width_for(bars)), counting_axis("cells", height_for(bars)));
      plot) {
    const Range& shades = picture.occupancy_range;
    plot_bars(
        bars, [&](double low) { return sample(cell_map(), (low + 0.5 - shades.low) / (shades.high - shades.low)); },
        true);
  }
  ImGui::SameLine();
  draw_heat_map(context, picture, {map_width, size.y});
}

}  // namespace cellglass
