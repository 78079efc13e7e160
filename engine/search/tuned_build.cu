#include "engine/search/tuned_build.hpp"

#include <bit>

#include "engine/device/cache_hints.hpp"
#include "engine/device/launch.hpp"
#include "engine/search/cub_partition.hpp"

namespace cellglass {
namespace {

constexpr Index order_samples = 32;

struct CountCells {
  static constexpr bool often_idles = true;

  Grid grid;
  const Position* next;
  std::uint32_t* counts;

  KernelInfo describe() const { return KernelInfo(StageRole::count).reads(next).updates_atomically(counts); }
  CELLGLASS_HD void operator()(Index i) const { add_one(counts, grid.index_of(grid.cell_of(load(next + i)))); }
};

/// Fill and reorder in one. Each particle counts its cell back down, which leaves zeros for the next build.
/// One that changes its row of cells writes four bytes far from its fellows'. That is slow unless the line is in the
/// cache, so the two narrow arrays are fetched ahead and kept there.
struct Scatter {
  static constexpr bool often_idles = true;

  Grid grid;
  Carrier carrier;
  Sieve sieve;
  AssociationView<> cells;
  std::uint32_t* counts;
  std::uint32_t* rounded;
  Index ahead;

  KernelInfo describe() const {
    return KernelInfo(StageRole::reorder)
        .reads(carrier.sources(), cells.offsets)
        .updates_atomically(counts)
        .writes(cells.content, carrier.targets(), rounded)
        .as_sets(cells.layout());
  }
  CELLGLASS_HD void operator()(Index i) const {
    const Position position = load(carrier.from + i);
    if (i % 32 == 0 && i + ahead < cells.capacity) {
      prefetch(cells.content + i + ahead);
      prefetch(rounded + i + ahead);
    }
    const Index key = grid.index_of(grid.cell_of(position));
    const Index start = cells.offsets[key];
    const Index place = start + warp_aggregated_add<-1>(counts, key);
    *persisting(cells.content + place) = i;
    *persisting(rounded + place) = sieve.round(position);
    *streaming(carrier.to + place) = position;
    carrier.copy_attributes(place, i);
  }
};

struct RoundPositions {
  Sieve sieve;
  const Position* positions;

  KernelInfo describe() const { return KernelInfo(StageRole::keys).reads(positions).writes(sieve); }
  CELLGLASS_HD void operator()(Index i) const { sieve.keep(i, load(positions + i)); }
};

struct CheckOrder {
  Grid grid;
  const Position* next;
  Index stride;
  std::uint32_t* strays;

  CELLGLASS_HD void operator()(Index sample) const {
    const Position* pair = next + std::size_t{sample} * stride + stride / 2;
    const Cell apart = grid.cell_of(pair[0]) - grid.cell_of(pair[1]);
    const Vec3 cells = apart.as<float>();
    atomic_store(strays[sample], dot(cells, cells) > 36 ? 1 : 0);
  }
};

struct MakeCellKeys {
  Grid grid;
  const Position* next;
  Index* keys;
  Index* indices;

  CELLGLASS_HD void operator()(Index i) const {
    keys[i] = grid.index_of(grid.cell_of(load(next + i)));
    indices[i] = i;
  }
};

/// Each cell bisects the sorted keys for its start, so empty stretches cost no more than full ones.
struct FindOffsets {
  StridedSpan<const Index> keys;
  std::uint32_t* offsets;

  CELLGLASS_HD void operator()(Index key) const {
    Index low = 0;
    for (auto high = static_cast<Index>(keys.size()); low < high;) {
      const Index middle = (low + high) / 2;
      if (keys.first[middle] < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    offsets[key] = low;
  }
};

struct GatherAndRound {
  Carrier carrier;
  Sieve sieve;
  const Index* order;

  CELLGLASS_HD void operator()(Index place) const {
    const Index source = order[place];
    const Position position = load(carrier.from + source);
    sieve.keep(place, position);
    carrier.copy(place, source, position);
  }
};

double widest_cell(const Box& box, const Grid& grid) {
  double widest = 0;
  for (int axis = 0; axis < box.dimensions; ++axis) widest = max(widest, box.lengths[axis] / grid.shape()[axis]);
  return widest;
}

}  // namespace

TunedBuild::TunedBuild(Particles& particles, const Grid& grid, double cutoff, AssociationView<> cells)
    : particles_(&particles),
      grid_(grid),
      cells_(cells),
      counts_(particles.device(), "counts", cells.keys),
      rounded_(particles.device(), "rounded positions", particles.size() + Sieve::overrun),
      sieve_(particles.box(), cutoff, widest_cell(particles.box(), grid), rounded_.data()) {
  Device& device = particles.device();
  // A CPU's last cache is shared and slow, and it is the core's own that counts.
  const std::size_t cache_bytes = device.backend().hardware().cache_bytes / (device.is_gpu() ? 1 : 8);
  if (particles.size() * 2 * sizeof(Position) < cache_bytes) return;
  strays_ = {device, "flags", order_samples, Memory::pinned};
  check_order();
  device.backend().wait();
}

void TunedBuild::check_order() {
  launch(particles_->device(), {"check order"}, order_samples,
         CheckOrder{grid_, particles_->positions().next, particles_->size() / order_samples, strays_.data()});
}

// Scattering is quick only while particles land near where they were. A recorded step starts from the last step's
// order, so it is safe. Any other build goes by the one before it, since the host never waits to find out.
void TunedBuild::build() {
  if (strays_.size() == 0 || !particles_->device().launches_directly()) return count_and_scatter();
  Index strays = 0;
  for (Index sample = 0; sample < order_samples; ++sample) strays += atomic_load(strays_.data()[sample]);
  check_order();
  2 * strays > order_samples ? build_from_disorder() : count_and_scatter();
}

void TunedBuild::forget_counts() { fill(particles_->device(), "zero", counts_.data(), counts_.size(), 0); }

void TunedBuild::count_and_scatter() {
  const std::size_t count = particles_->size();
  launch(particles_->device(), {"count", count * sizeof(Position) + counts_.bytes()}, count,
         CountCells{grid_, particles_->positions().next, counts_.data()});
  scan_and_scatter();
}

void TunedBuild::scan_and_scatter() {
  Device& device = particles_->device();
  const std::size_t count = particles_->size();
  const Carrier carrier = particles_->carrier();
  scan(device, "scan", ScanArrays<std::uint32_t>{counts_.data(), cells_.offsets + 1, counts_.size()});
  // A particle takes about 64 bytes of the cache, so this is a quarter of what it holds.
  const auto ahead = static_cast<Index>(device.backend().hardware().cache_bytes / 256);
  launch(device, {"scatter", count * (carrier.bytes() + 2 * sizeof(Index))}, count,
         Scatter{grid_, carrier, sieve_, cells_, counts_.data(), rounded_.data(), ahead});
  particles_->reorder_the_rest(cells_.content);
}

void TunedBuild::build_from_disorder() {
#ifdef CELLGLASS_CUDA
  Device& device = particles_->device();
  const Index count = particles_->size();
  if (device.is_gpu() && suits_partition(count, cells_.keys)) {
    partition_and_sort(device, {grid_, particles_->carrier(), sieve_, cells_, counts_.data(), count});
    return particles_->reorder_the_rest(cells_.content);
  }
#endif
  sort_and_gather();
}

void TunedBuild::sort_and_gather() {
  Device& device = particles_->device();
  const Index count = particles_->size();
  const Carrier carrier = particles_->carrier();
  const auto keys = device.workspace().borrow<Index>("keys", count);
  const auto indices = device.workspace().borrow<Index>("keys", count);
  Index* sorted_keys = rounded_.data();  // free until the gather
  launch(device, {"keys", count * (sizeof(Position) + 2 * sizeof(Index))}, count,
         MakeCellKeys{grid_, carrier.from, keys.data(), indices.data()});
  sort(device, "sort",
       SortArrays<Index>{keys.data(), indices.data(), sorted_keys, cells_.content, count,
                         static_cast<int>(std::bit_width(cells_.keys - 1))});
  launch(device, {"bounds"}, std::size_t{cells_.keys} + 1, FindOffsets{{sorted_keys, count}, cells_.offsets});
  launch(device, {"reorder", count * (carrier.bytes() + 2 * sizeof(Index))}, count,
         GatherAndRound{carrier, sieve_, cells_.content});
  particles_->reorder_the_rest(cells_.content);
}

void TunedBuild::round_positions() {
  launch(particles_->device(), {"round", particles_->size() * (sizeof(Position) + sizeof(Index))}, particles_->size(),
         RoundPositions{sieve_, particles_->positions().current});
}

}  // namespace cellglass
