// How full the cells are, read from the structure's own arrays.
#include <algorithm>

#include "engine/device/launch.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

template <class Cells>
struct SurveyCells {
  Cells cells;
  Slice slice;
  std::int32_t* occupancies;
  Summary* summary;
  float* texels;

  CELLGLASS_HD void operator()(Index key) const {
    const std::uint64_t count = cells.row(key).size();
    occupancies[key] = static_cast<std::int32_t>(count);
    if (count == 0) return;
    atomic_max(summary->fullest, count << 32 | key);
    const Index texel = slice.texel_of(cells.cell_at(key));
    if (texels != nullptr && texel != no_index) atomic_max(texels[texel], static_cast<float>(count));
  }
};

template <class Cells>
struct LocateFullest {
  Cells cells;
  Summary* summary;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    if (summary->fullest != 0) summary->fullest_cell = cells.cell_at(static_cast<Index>(summary->fullest));
  }
};

struct ShadeCells {
  Grid grid;
  Slice slice;
  const Position* positions;
  float* texels;

  CELLGLASS_HD void operator()(Index i) const {
    const Index texel = slice.texel_of(grid.cell_of(positions[i]));
    if (texel != no_index) atomic_add(texels[texel], 1.0F);
  }
};

}  // namespace

Slice::Slice(const Grid& grid, int dimensions, int across, double share)
    : axis(dimensions == 2 ? 2 : across), u(axis == 0 ? 2 : 0), v(axis == 1 ? 2 : 1) {
  for (int k = 0; k < 3; ++k) {
    pooled[k] = (grid.shape()[k] + most_texels_across - 1) / most_texels_across;
    texels[k] = (grid.shape()[k] + pooled[k] - 1) / pooled[k];
  }
  layer = std::clamp(static_cast<int>(share * texels[axis]), 0, texels[axis] - 1);
}

Index stored_cells(const Search& search) {
  Index count = 0;
  search.with_cells([&](const auto& cells) { count = cells.keys(); });
  return count;
}

void survey_cells(const Search& search, const Slice& slice, std::int32_t* occupancies, Summary* summary,
                  const DrawBuffers& buffers) {
  Device& device = search.particles().device();
  if (buffers.occupancy != nullptr) fill(device, "summary", buffers.occupancy, slice.size(), 0);
  search.with_cells([&]<class Cells>(const Cells& cells) {
    launch(device, {"summary", cells.keys() * 2 * sizeof(Index)}, cells.keys(),
           SurveyCells<Cells>{cells, slice, occupancies, summary, buffers.occupancy});
    launch(device, {"summary"}, 1, LocateFullest<Cells>{cells, summary});
  });
}

void shade_cells(const Search& search, const Slice& slice, const DrawBuffers& buffers, bool next) {
  const Particles& particles = search.particles();
  for (float* texels : {buffers.occupancy, buffers.field}) fill(particles.device(), "summary", texels, slice.size(), 0);
  if (slice.pooled != Cell{1, 1, 1}) return;
  const Position* positions = next ? particles.positions().next : particles.positions().current;
  launch(particles.device(), {"summary"}, particles.size(),
         ShadeCells{search.grid(), slice, positions, buffers.occupancy});
}

}  // namespace cellglass
