#include "engine/observe/cell_fields.hpp"

#include "engine/containers/block_map_kernels.hpp"

namespace cellglass {
namespace {

using Fields = CellFields::Map::View;

struct MeasureCells {
  Sparse::View cells;
  ColumnView velocities;
  float cell_volume;
  Fields fields;

  CELLGLASS_HD void operator()(Index key, Alarm alarm) const {
    const auto count = static_cast<float>(cells.row(key).size());
    if (count == 0) return;
    Vec3 mean;
    Vec3 covariance[3];
    if (velocities) {
      cells.for_each_member(key, [&](Index j) { mean += velocities.vector_at(j) / count; });
      cells.for_each_member(key, [&](Index j) {
        const Vec3 deviation = velocities.vector_at(j) - mean;
        for (int row = 0; row < 3; ++row) covariance[row] += deviation * (deviation[row] / count);
      });
    }
    const auto cell = fields.insert(cells.cell_at(key), alarm);
    cell.get<CellFields::density>() = count / cell_volume;
    cell.get<CellFields::velocity>() = mean;
    cell.get<CellFields::covariance>() = covariance;
  }
};

struct ShowFields {
  Fields fields;
  Grid grid;
  int dimensions;
  int shown;  ///< the property to draw, or -1
  Slice slice;
  Summary* summary;
  DrawBuffers buffers;

  CELLGLASS_HD void operator()(Index place) const {
    if (!fields.holds(place)) return;
    const Cell cell = fields.table.cell_at(place);
    const auto values = fields.stored(place);
    const Vec3 velocity = values.get<CellFields::velocity>().vector();
    const auto covariance = values.get<CellFields::covariance>();
    const Vec3 sizes{values.get<CellFields::density>(), length(velocity),
                     covariance[0][0] + covariance[1][1] + covariance[2][2]};
    for (int k = 0; k < 3; ++k) atomic_max(summary->block.largest[k], sizes[k]);

    const Index texel = slice.texel_of(cell);
    if (shown < 0 || texel == no_index) return;
    atomic_max(buffers.field[texel], max(sizes[shown], 1e-30F));  // zero would mean an empty cell
    if (shown == CellFields::velocity && sizes.y > 0) draw_stroke(cell, {}, velocity / sizes.y);
    if (shown == CellFields::covariance && sizes.z > 0) {
      // The direction of greatest spread within the slice.
      const float angle =
          std::atan2(2 * covariance[slice.u][slice.v], covariance[slice.u][slice.u] - covariance[slice.v][slice.v]) / 2;
      Vec3 principal;
      principal[slice.u] = std::cos(angle);
      principal[slice.v] = std::sin(angle);
      draw_stroke(cell, -principal, principal);
    }
  }

  /// In half cells from the middle of the cell. The renderer lays it on the slice.
  CELLGLASS_HD void draw_stroke(Cell cell, Vec3 from, Vec3 to) const {
    const Vec3 middle = cell.as<float>() + Vec3{0.5F, 0.5F, 0.5F};
    buffers.marks->add(Marks::shares(grid, middle + from * 0.42F), Marks::shares(grid, middle + to * 0.42F),
                       Stroke::on_slice);
  }
};

struct CopyBlock {
  Fields fields;
  Summary* summary;

  CELLGLASS_HD void operator()(Index k) const {
    Index place = summary->lit.has_cell ? fields.table.locate(summary->lit.cell) : no_index;
    if (place == no_index)
      place =
          fields.table.locate(summary->selection.index != no_index ? summary->selection.cell : summary->fullest_cell);
    if (place == no_index) return;
    const Index block = place / cells_per_block;
    const Index cell = k % cells_per_block;
    BlockSample& sample = summary->block;
    sample.values[k / cells_per_block][cell] =
        fields.stored(block * cells_per_block + cell).component(k / cells_per_block);
    if (k != 0) return;
    sample.block = block;
    sample.corner = fields.table.cell_at(block * cells_per_block);
    sample.mask = fields.masks[block];
  }
};

}  // namespace

const CellFields::Map& CellFields::update(const Search& search) {
  const Particles& particles = search.particles();
  Device& device = particles.device();
  if (!search.describe().blocks)
    throw InputError("cell fields need a structure whose cells are in blocks, such as 'sparse'");
  Sparse::View cells{};
  search.with_cells([&](const auto& view) {
    if constexpr (requires { view.table; }) cells = view;
  });
  // It has the structure's blocks and one insert for each occupied cell, so it cannot overflow.
  const BlockMapSize size{cells.table.capacity, min(cells.keys(), particles.size())};
  if (!map_ || map_->capacity().blocks != size.blocks) {
    map_.reset();
    map_ = std::make_unique<Map>(device, particles.box().dimensions, size, 0.0F, "cell fields");
  }
  const auto cell_volume = static_cast<float>(particles.box().volume() / static_cast<double>(cells.grid.cell_count()));
  device.labelled("cell fields", [&] {
    clear(device, *map_);
    launch(device, {"cell fields"}, cells.keys(),
           MeasureCells{cells, particles.column("velocity"), cell_volume, map_->view()});
    flush(device, *map_, Combine::add);
  });
  return *map_;
}

void CellFields::show(const Search& search, Overlay overlay, const Slice& slice, Summary* summary,
                      const DrawBuffers& buffers) {
  Device& device = search.particles().device();
  const Fields fields = update(search).view();
  const int shown = buffers.field != nullptr && is_field(overlay)
                        ? static_cast<int>(overlay) - static_cast<int>(Overlay::density)
                        : -1;
  if (shown >= 0) fill(device, "cell fields", buffers.field, slice.size(), 0);
  launch(device, {"cell fields"}, std::size_t{fields.table.capacity} * cells_per_block,
         ShowFields{fields, search.grid(), search.particles().box().dimensions, shown, slice, summary, buffers});
  launch(device, {"cell fields"}, std::size_t{BlockSample::components} * cells_per_block, CopyBlock{fields, summary});
}

}  // namespace cellglass
