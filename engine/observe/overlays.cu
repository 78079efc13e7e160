// Pictures of single structures, drawn from their real buffers.
#include "engine/device/launch.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

/// Joins each occupied cell to the next in the sorted keys. Of a long curve, only a stretch could be followed by eye.
struct ThreadCurve {
  Grid grid;
  Curve curve;
  int dimensions;
  const std::uint64_t* keys;
  Index count, shown;
  const Selection* selection;
  Marks* marks;

  CELLGLASS_HD void operator()(Index offset) const {
    const Index middle = selection->index != no_index ? selection->index : count;
    const Index k = min(middle - min(middle, shown / 2), count - shown) + offset;
    if (k + 1 == count || keys[k] == keys[k + 1]) return;
    marks->add(Marks::middle(grid, dimensions, curve.cell_of(keys[k])),
               Marks::middle(grid, dimensions, curve.cell_of(keys[k + 1])), Stroke::graded,
               static_cast<float>(offset) / static_cast<float>(shown));
  }
};

struct OutlineBlocks {
  Sparse::View cells;
  int dimensions;
  Marks* marks;

  CELLGLASS_HD void operator()(Index block) const {
    if (block >= cells.table.size()) return;
    const Cell corner = cells.cell_at(block * cells_per_block);
    marks->add_box(cells.grid, dimensions, corner, corner + Cell{1, 1, 1} * cells.table.edge(), Stroke::faint);
  }
};

}  // namespace

void draw_curve(const Search& search, const Summary* summary, Marks* marks) {
  const std::optional<StructureInfo::CurveKeys> sorted = search.describe().curve;
  if (!sorted) return;
  const Particles& particles = search.particles();
  const int dimensions = particles.box().dimensions;
  const std::uint64_t legible_cells = dimensions == 2 ? 16384 : 1024;
  const auto shown = static_cast<Index>(
      min<std::uint64_t>(particles.size(), particles.size() * legible_cells / search.grid().cell_count() + 256));
  launch(particles.device(), {"draw buffers"}, shown,
         ThreadCurve{search.grid(), sorted->curve, dimensions, sorted->keys, particles.size(), shown,
                     &summary->selection, marks});
}

void draw_blocks(const Search& search, Marks* marks) {
  search.with_cells([&](const auto& cells) {
    if constexpr (requires { cells.table; }) {
      launch(search.particles().device(), {"draw buffers"}, cells.table.capacity,
             OutlineBlocks{cells, search.particles().box().dimensions, marks});
    }
  });
}

}  // namespace cellglass
