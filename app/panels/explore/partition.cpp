// The Partition tab: loads under either split, and the matrices of particles that move and of halo particles.
#include <algorithm>

#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

void draw_loads(Context& context, ImVec2 size) {
  const Snapshot& seen = context.session.seen;
  const bool balanced = context.session.split == Split::balanced;
  const Plot plot("##loads", size, counting_axis("rank (grey: the other split)", {-0.5, seen.ranks - 0.5}),
                  counting_axis("particles", height_for(std::max(std::ranges::max(seen.loads.even),
                                                                 std::ranges::max(seen.loads.balanced)))));
  for (int rank = 0; plot && rank < seen.ranks; ++rank) {
    plot_bar(rank - 0.45, rank + 0.15, (balanced ? seen.loads.balanced : seen.loads.even)[rank],
             packed(category_colour(rank)));
    plot_bar(rank + 0.15, rank + 0.45, (balanced ? seen.loads.even : seen.loads.balanced)[rank],
             packed(context.colours.muted, 0.5F));
  }
}

void draw_matrix(const char* what, const std::vector<Index>& counts, int ranks, ImVec2 size) {
  const Index most = std::max(std::ranges::max(counts), 1U);
  const Plot plot(std::format("##{}", what).c_str(), size,
                  counting_axis(std::format("{} to rank", what), {-0.5, ranks - 0.5}),
                  counting_axis("from rank", {ranks - 0.5, -0.5}));
  if (!plot) return;
  const ImVec2 box = ImPlot::GetPlotSize() / static_cast<float>(ranks);
  for (int from = 0; from < ranks; ++from) {
    for (int to = 0; to < ranks; ++to) {
      const Index count = counts[from * ranks + to];
      if (count == 0) continue;
      const double share = 0.15 + 0.85 * count / most;
      const ImVec2 corner = ImPlot::GetPlotPos() + ImVec2(static_cast<float>(to), static_cast<float>(from)) * box;
      if (number_box(corner, box + ImVec2(box.x < 5 ? 1 : 0, box.y < 5 ? 1 : 0),
                     box.y > em(0.85F) ? compact(count) : "", packed(sample(cell_map(), share)),
                     share > 0.55 ? IM_COL32_BLACK : IM_COL32_WHITE)) {
        ImGui::SetTooltip("%s from rank %d to rank %d: %u", what, from, to, count);
      }
    }
  }
}

void draw_partition(Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const bool was_off = !session.split;
  ImGui::AlignTextToFramePadding();
  muted("ranks");
  ImGui::SameLine();
  parameter_control(context, "ranks", em(7));
  if (was_off && ImGui::IsItemActivated()) send_choice(context, "colour_by", "rank");
  ImGui::SameLine();
  parameter_control(context, "split", em(6));
  ImGui::SameLine();
  muted("worked out in one process; nothing is sent");
  if (was_off || seen.ranks == 0)
    return note("Choose two or more ranks to cut a Hilbert curve through the box into that many pieces.");

  {
    const Region facts("facts", {em(9.6F), 0});
    figures(
        {{measure(session, "imbalance_even"), "even split",
          "Imbalance: the busiest rank's load over the mean, with equal lengths of curve."},
         {measure(session, "imbalance_balanced"), "balanced", "The same, with the curve cut by a histogram of keys."}});
    figures({{measure(session, "moved"), "moved", "Particles that changed owner in the last step."},
             {measure(session, "halo"), "halo copies",
              "Copies that ranks need of each other's particles within the cutoff."}});
  }
  ImGui::SameLine();
  const ImVec2 size = room();
  const float side = std::min(size.y * 1.1F, size.x * 0.31F);
  draw_loads(context, {size.x - 2 * side - em(), size.y});
  ImGui::SameLine();
  draw_matrix("moved", seen.moved, seen.ranks, {side, size.y});
  ImGui::SameLine();
  draw_matrix("halo", seen.halo, seen.ranks, {side, size.y});
}

}  // namespace

Panel partition_panel() {
  return {.name = "partition",
          .title = "Partition",
          .help = "How a cluster's ranks would share these particles.",
          .draw = draw_partition};
}

}  // namespace cellglass
