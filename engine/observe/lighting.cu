#include "engine/observe/lighting.hpp"

#include "engine/containers/bin_search.hpp"
#include "engine/device/launch.hpp"
#include "engine/observe/cell_marks.hpp"

namespace cellglass {
namespace {

/// The particles as they are drawn, and the cell that each counts as being in.
struct Placed {
  Space space;
  Grid grid;
  const Position* positions;
  const Position* binned;  ///< the same, or where a Verlet list last saw them
  bool has_cells;

  CELLGLASS_HD Cell cell_of(Index i) const { return grid.cell_of(binned[i]); }
};

CELLGLASS_HD float sample_at(const QuantityView& quantity, const Placed& placed, Index i) {
  return quantity(i, quantity.is_coordinate ? placed.space.offset(placed.positions[i]) : Vec3());
}

/// The one with this id or, given no_index for that, at this index.
struct ChooseParticle {
  Placed placed;
  ParticleId id;
  Index index;
  std::uint8_t* is_lit;
  Lit* lit;

  CELLGLASS_HD void operator()(Index i) const {
    const bool is_it = id != no_index ? placed.positions[i].id == id : i == index;
    is_lit[i] = is_it ? 1 : 0;
    if (!is_it) return;
    lit->index = i;
    lit->id = placed.positions[i].id;
    lit->has_cell = placed.has_cells;
    lit->cell = placed.cell_of(i);
  }
};

struct ChooseCell {
  Placed placed;
  Cell cell;
  std::uint8_t* is_lit;
  Lit* lit;

  CELLGLASS_HD void operator()(Index i) const {
    is_lit[i] = placed.cell_of(i) == cell ? 1 : 0;
    if (i != 0) return;
    lit->has_cell = true;
    lit->cell = cell;
  }
};

struct ChooseByQuantity {
  Placed placed;
  QuantityView quantity;
  double low, high;
  std::uint8_t* is_lit;

  CELLGLASS_HD void operator()(Index i) const {
    const double sample = sample_at(quantity, placed, i);
    is_lit[i] = sample >= low && sample < high ? 1 : 0;
  }
};

template <class Cells>
struct ChooseByOccupancy {
  Cells cells;
  const Position* binned;
  double low, high;
  std::uint8_t* is_lit;

  CELLGLASS_HD void operator()(Index i) const {
    const auto occupancy = static_cast<double>(cells.row(cells.key_of(i, binned[i])).size());
    is_lit[i] = occupancy >= low && occupancy < high ? 1 : 0;
  }
};

struct LightParticles {
  Placed placed;
  LightTargets targets;

  CELLGLASS_HD void operator()(Index i) const {
    if (targets.is_lit[i] == 0) return;
    Lit& lit = targets.summary->lit;
    add_one(&lit.particles, 0);
    if (i < Lit::most_flagged) atomic_or(lit.flags[i / 32], 1U << i % 32);
    if (targets.buffers.spheres == nullptr) return;
    Sphere& sphere = targets.buffers.spheres[i];
    if (static_cast<Role>(sphere.tag & 3) != Role::selected) sphere.radius = -sphere.radius;
    const Index texel = placed.has_cells ? targets.slice.texel_of(placed.cell_of(i)) : no_index;
    if (texel == no_index) return;
    float& tile = targets.buffers.occupancy[texel];
    if (const float value = atomic_load(tile); value > 0) atomic_store(tile, -value);
  }
};

/// The selection's own cell is drawn with those that it visits.
struct LightCell {
  Placed placed;
  const Summary* summary;
  Marks* marks;

  CELLGLASS_HD void operator()(Index /*thread*/) const {
    const Lit& lit = summary->lit;
    const bool is_particle = lit.index != no_index;
    if (!lit.has_cell || (is_particle && lit.index == summary->selection.index)) return;
    Solid solid = solid_of(placed.grid, placed.space.dimensions(), lit.cell);
    solid.opacity = is_particle ? 0.08F : 0.16F;
    solid.is_lit = 1;
    add_with_edges(*marks, solid, placed.space.dimensions(), Stroke::bold);
  }
};

struct CountCellMates {
  Placed placed;
  Lit* lit;

  CELLGLASS_HD void operator()(Index i) const {
    if (lit->has_cell && placed.cell_of(i) == lit->cell) atomic_add(lit->occupancy, 1);
  }
};

template <class Cells>
struct ReadLitCell {
  Cells cells;
  const std::uint64_t* curve_keys;  ///< only in `sorted`
  Lit* lit;

  CELLGLASS_HD void operator()(Index /*thread*/) const {
    if (!lit->has_cell) return;
    if constexpr (requires { cells.table; }) {
      lit->key = cells.table.locate(lit->cell);
    } else if constexpr (std::is_same_v<Cells, Hashed::Cells>) {
      lit->key = cells.locate(lit->cell);
      lit->bucket = cells.bucket_of(lit->cell);
    } else {
      lit->key = cells.grid.index_of(lit->cell);
    }
    if (lit->key == no_index) return;
    const StridedSpan<Index> row = cells.row(lit->key);
    lit->occupancy = static_cast<Index>(row.size());
    if (curve_keys != nullptr && row.size() > 0) lit->curve_key = curve_keys[row.first - cells.content()];
  }
};

template <class Sample>
CELLGLASS_HD void count_lit_sample(const HistogramView<Sample>& histogram, int channel, Sample sample) {
  const Bin bin = find_bin(histogram.levels + histogram.first_level(channel), histogram.bins(channel), sample);
  add_one(histogram.counters, histogram.first_counter(channel) + bin.counter);
}

struct CountLitParticles {
  Placed placed;
  const std::uint8_t* is_lit;
  const Tally* tallies;
  HistogramView<std::int32_t> of_tallies;
  HistogramView<float> of_speed, of_channels;
  QuantityView speed, channels[most_channels];
  Lit* lit;

  CELLGLASS_HD void operator()(Index i) const {
    if (is_lit[i] == 0) return;
    const bool is_alone = lit->index == i;
    if (is_alone) lit->tally = tallies[i];
    count_lit_sample(of_tallies, 0, tallies[i].neighbours);
    count_lit_sample(of_tallies, 1, tallies[i].candidates);
    count_lit_sample(of_speed, 0, sample_at(speed, placed, i));
    for (int c = 0; c < of_channels.channels; ++c) {
      const float sample = sample_at(channels[c], placed, i);
      count_lit_sample(of_channels, c, sample);
      if (is_alone) lit->samples[c] = sample;
    }
  }
};

template <class Cells>
struct CountLitCells {
  Cells cells;
  const std::uint8_t* is_lit;
  HistogramView<std::int32_t> occupancy;
  Lit* lit;

  CELLGLASS_HD void operator()(Index key) const {
    if (lit->has_cell && key != lit->key) return;
    bool holds_one = false;
    cells.for_each_member(key, [&](Index j) { holds_one = holds_one || is_lit[j] != 0; });
    if (!holds_one) return;
    add_one(&lit->cells, 0);
    count_lit_sample(occupancy, 0, static_cast<std::int32_t>(cells.row(key).size()));
  }
};

bool has_cell_at(const Placed& placed, Cell cell) {
  const Cell shape = placed.grid.shape();
  return placed.has_cells && std::min({cell.x, cell.y, cell.z}) >= 0 && cell.x < shape.x && cell.y < shape.y &&
         cell.z < shape.z;
}

/// Fills `is_lit`, and lights the picture.
void choose_and_light(const Search& search, const Placed& placed, const Pointer& at, const LightTargets& targets) {
  const Particles& particles = search.particles();
  Device& device = particles.device();
  Lit* lit = &targets.summary->lit;
  const auto for_each_particle = [&](const auto& kernel) { launch(device, {"selection"}, particles.size(), kernel); };
  const auto* cell = std::get_if<pointer::AtCell>(&at);
  const auto* occupancy = std::get_if<pointer::ByOccupancy>(&at);
  if (const auto* by_id = std::get_if<pointer::ById>(&at)) {
    for_each_particle(ChooseParticle{placed, by_id->id, no_index, targets.is_lit, lit});
  } else if (const auto* by_index = std::get_if<pointer::ByIndex>(&at)) {
    for_each_particle(ChooseParticle{placed, no_index, by_index->index, targets.is_lit, lit});
  } else if (const auto* range = std::get_if<pointer::ByQuantity>(&at)) {
    for_each_particle(
        ChooseByQuantity{placed, quantity_named(particles, range->name), range->low, range->high, targets.is_lit});
  } else if (cell != nullptr && has_cell_at(placed, cell->cell)) {
    for_each_particle(ChooseCell{placed, cell->cell, targets.is_lit, lit});
  } else if (occupancy != nullptr && placed.has_cells) {
    search.with_cells([&]<class Cells>(const Cells& cells) {
      for_each_particle(
          ChooseByOccupancy<Cells>{cells, placed.binned, occupancy->low, occupancy->high, targets.is_lit});
    });
  } else {
    fill(device, "selection", targets.is_lit, particles.size(), 0);
  }
  for_each_particle(LightParticles{placed, targets});
  if (targets.buffers.marks != nullptr)
    launch(device, {"selection"}, 1, LightCell{placed, targets.summary, targets.buffers.marks});
}

}  // namespace

void light_up(const Search& search, const Pointer& at, const LightTargets& targets, const LitHistograms& histograms) {
  const Particles& particles = search.particles();
  Device& device = particles.device();
  const StructureInfo info = search.describe();
  const Position* positions = particles.positions().current;
  const Placed placed{Space(particles.box()), search.grid(), positions, info.skin ? info.skin->anchors : positions,
                      info.has_cells};
  choose_and_light(search, placed, at, targets);

  Lit* lit = &targets.summary->lit;
  CountLitParticles count{.placed = placed,
                          .is_lit = targets.is_lit,
                          .tallies = search.tallies(),
                          .of_tallies = histograms.tallies,
                          .of_speed = histograms.speed,
                          .of_channels = histograms.channels,
                          .speed = quantity_named(particles, "speed"),
                          .lit = lit};
  for (int c = 0; c < histograms.channels.channels; ++c)
    count.channels[c] = quantity_named(particles, histograms.channel_names[c]);
  launch(device, {"selection"}, particles.size(), count);
  if (!info.has_cells) return;
  search.with_cells([&]<class Cells>(const Cells& cells) {
    launch(device, {"selection"}, 1, ReadLitCell<Cells>{cells, info.curve ? info.curve->keys : nullptr, lit});
    launch(device, {"selection"}, cells.keys(), CountLitCells<Cells>{cells, targets.is_lit, histograms.occupancy, lit});
  });
}

void light_up_mid_step(const Search& search, const Pointer& at, const LightTargets& targets, bool next) {
  const Particles& particles = search.particles();
  const Position* positions = next ? particles.positions().next : particles.positions().current;
  const Placed placed{Space(particles.box()), search.grid(), positions, positions, search.describe().has_cells};
  choose_and_light(search, placed, is_range(at) ? Pointer() : at, targets);
  launch(particles.device(), {"selection"}, particles.size(), CountCellMates{placed, &targets.summary->lit});
}

}  // namespace cellglass
