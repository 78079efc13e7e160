// The Partition panel: loads under either split, and the matrices of particles that move and of halo particles.
#include <algorithm>

#include "app/panels/charts/tables.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

/// A rank's bar points at its particles.
void draw_loads(Context& context, ImVec2 size) {
  const Snapshot& seen = context.session.seen;
  const bool balanced = context.session.split == Split::balanced;
  const Plot plot(
      "##loads", size,
      counting_axis(size.x > em(14) ? "rank (grey: the other split)" : "rank (grey: other)", {-0.5, seen.ranks - 0.5}),
      counting_axis("particles",
                    height_for(std::max(std::ranges::max(seen.loads.even), std::ranges::max(seen.loads.balanced)))));
  for (int rank = 0; plot && rank < seen.ranks; ++rank) {
    plot_bar(rank - 0.45, rank + 0.15, (balanced ? seen.loads.balanced : seen.loads.even)[rank],
             packed(category_colour(rank)));
    plot_bar(rank + 0.15, rank + 0.45, (balanced ? seen.loads.even : seen.loads.balanced)[rank],
             packed(context.colours.muted, 0.5F));
  }
  if (!plot || !ImPlot::IsPlotHovered() || context.session.next_stage != 0) return;
  const int rank = std::clamp(static_cast<int>(std::lround(ImPlot::GetPlotMousePos().x)), 0, seen.ranks - 1);
  point_at(context, pointer::ByQuantity{"rank", 1.0 * rank, rank + 1.0});
  hint(std::format("Rank {} owns {}, and would own {} under the other split (grey).", rank,
                   number_of((balanced ? seen.loads.balanced : seen.loads.even)[rank], "particle"),
                   with_commas((balanced ? seen.loads.even : seen.loads.balanced)[rank])));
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
  note("in one process; nothing is sent");
  if (was_off || seen.ranks == 0)
    return note("Choose two or more ranks to cut a Hilbert curve through the box into that many pieces.");

  figures({{measure(session, "imbalance_even"), "even split",
            "Imbalance: the busiest rank's load over the mean, with equal lengths of curve."},
           {measure(session, "imbalance_balanced"), "balanced", "The same, with the curve cut by a histogram of keys."},
           {measure(session, "moved"), "moved", "Particles that changed owner in the last step."},
           {measure(session, "halo"), "halo copies",
            "Copies that ranks need of each other's particles within the cutoff."}});
  const ImVec2 size = room();
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const bool stacks = size.y > 0.6F * size.x;
  const float side = stacks ? std::min((size.x - gap) / 2, size.y * 0.58F) : std::min(size.y * 1.2F, size.x * 0.31F);
  const ImVec2 matrix(side, stacks ? side : std::min(size.y, side));
  draw_loads(context, stacks ? ImVec2(size.x, size.y - side - gap) : ImVec2(size.x - 2 * (side + gap), matrix.y));
  if (!stacks) ImGui::SameLine();
  draw_matrix("moved", seen.moved, seen.ranks, matrix);
  ImGui::SameLine();
  draw_matrix("halo", seen.halo, seen.ranks, matrix);
}

}  // namespace

Panel partition_panel() {
  return {.name = "partition",
          .title = "Partition",
          .help = "How a cluster's ranks would share these particles.",
          .draw = draw_partition,
          .csv = partition_csv};
}

}  // namespace cellglass
