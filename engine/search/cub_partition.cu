#include "engine/search/cub_partition.hpp"

#include <cub/block/block_scan.cuh>

#include "engine/device/cache_hints.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

constexpr Index part_threads = 1024;
constexpr Index most_parts = 4096, most_cells_in_part = 4096;
constexpr Index tile_each = 8, tile_size = tile_each * part_threads;
constexpr Index part_each = 15, largest_part = part_each * part_threads;
constexpr Index parts_each = most_parts / part_threads, cells_each_thread = most_cells_in_part / part_threads;
using Scan = cub::BlockScan<Index, part_threads, cub::BLOCK_SCAN_WARP_SCANS>;

struct Parts : PartitionArrays {
  Index parts, cells_each;
  Position* positions;            ///< in order of part,
  Index* sources;                 ///< with where each came from
  std::uint32_t *sizes, *starts;  ///< of the parts; the sizes are counted back down
  std::uint32_t* needs_sources;   ///< zero while each particle's id is where it came from, as for newly given points

  __device__ Index key_of(const Position& p) const { return grid.index_of(grid.cell_of(p)); }
  __device__ Index part_of(const Position& p) const { return key_of(p) / cells_each; }
  __device__ Index start_of(Index part) const { return starts[part]; }
  __device__ bool is_crowded(Index part) const { return start_of(part + 1) - start_of(part) > largest_part; }

  __device__ void deliver(Index place, Index from) const {
    const Position position = load(positions + from);
    deliver(place, position, *needs_sources != 0 ? sources[from] : position.id);
  }
  __device__ void deliver(Index place, const Position& position, Index source) const {
    cells.content[place] = source;
    sieve.keep(place, position);
    carrier.copy(place, source, position);
  }
};

/// "count parts": a privatised histogram.
__global__ void __launch_bounds__(part_threads, 1) count_parts(Gate gate, const __grid_constant__ Parts all) {
  __shared__ Index sizes[most_parts];
  await_earlier_kernels();
  if (!gate.admits(false)) return;
  for (Index part = threadIdx.x; part < all.parts; part += part_threads) sizes[part] = 0;
  __syncthreads();
  bool needs_sources = false;
#pragma unroll 4
  for (Index i = blockIdx.x * part_threads + threadIdx.x; i < all.particles; i += gridDim.x * part_threads) {
    const Position position = load(all.carrier.from + i);
    atomicAdd(sizes + all.part_of(position), 1);
    needs_sources |= position.id != i;
  }
  if (__syncthreads_or(needs_sources) != 0 && threadIdx.x == 0) atomic_store(*all.needs_sources, 1);
  for (Index part = threadIdx.x; part < all.parts; part += part_threads) atomicAdd(all.sizes + part, sizes[part]);
}

/// "partition": a block sorts a tile of particles by part, in shared memory, and claims room for its share of each
/// part. Reading them again in that order, from the cache, it then writes runs and not single particles.
__global__ void __launch_bounds__(part_threads, 1) partition_tiles(Gate gate, const __grid_constant__ Parts all) {
  __shared__ Scan::TempStorage scanning;
  __shared__ Index table[most_parts];  // each part's count, then its start in the tile, then how far that moves
  __shared__ std::uint16_t order[tile_size];
  await_earlier_kernels();
  if (!gate.admits(false)) return;
  const Index first = blockIdx.x * tile_size, size = min(tile_size, all.particles - first);
  const Position* tile = all.carrier.from + first;
  for (Index k = 0; k < parts_each; ++k) table[k * part_threads + threadIdx.x] = 0;
  Index part[tile_each], rank[tile_each];
  for (Index k = 0; k < tile_each; ++k)
    part[k] = all.part_of(load(tile + min(k * part_threads + threadIdx.x, size - 1)));
  __syncthreads();
  const bool needs_sources = *all.needs_sources != 0;
  for (Index k = 0; k < tile_each; ++k)
    rank[k] = k * part_threads + threadIdx.x < size ? atomicAdd(table + part[k], 1) : no_index;
  __syncthreads();

  Index starts[parts_each], places[parts_each];
  for (Index k = 0; k < parts_each; ++k) {
    const Index own = k * part_threads + threadIdx.x;
    starts[k] = table[own];
    places[k] = starts[k] > 0 ? all.start_of(own) + atomicSub(all.sizes + own, starts[k]) - starts[k] : 0;
  }
  Scan(scanning).ExclusiveSum(starts, starts);  // the parts may lie in the tile in any order
  for (Index k = 0; k < parts_each; ++k) table[k * part_threads + threadIdx.x] = starts[k];
  __syncthreads();
  for (Index k = 0; k < tile_each; ++k) {
    if (rank[k] != no_index) order[table[part[k]] + rank[k]] = k * part_threads + threadIdx.x;
  }
  __syncthreads();
  for (Index k = 0; k < parts_each; ++k) table[k * part_threads + threadIdx.x] = places[k] - starts[k];
  __syncthreads();

#pragma unroll 4
  for (Index slot = threadIdx.x; slot < size; slot += part_threads) {
    const Position position = load(tile + order[slot]);
    const Index place = slot + table[all.part_of(position)];
    all.positions[place] = position;
    if (needs_sources) all.sources[place] = first + order[slot];
  }
}

/// "sort parts": the same again within one part, by cell, which also gives the cells' offsets. Every store is
/// coalesced. Of a crowded part it only scans the counts.
__global__ void __launch_bounds__(part_threads, 1) sort_parts(Gate gate, const __grid_constant__ Parts all) {
  __shared__ Scan::TempStorage scanning;
  __shared__ Index table[most_cells_in_part];  // each cell's count, and then its start in the part
  __shared__ std::uint16_t order[largest_part];
  await_earlier_kernels();
  if (!gate.admits(false)) return;
  const bool is_crowded = all.is_crowded(blockIdx.x);
  const Index first_cell = blockIdx.x * all.cells_each, cells = min(all.cells_each, all.cells.keys - first_cell);
  const Index first = all.start_of(blockIdx.x), size = is_crowded ? 0 : all.start_of(blockIdx.x + 1) - first;
  for (Index cell = threadIdx.x; cell < most_cells_in_part; cell += part_threads)
    table[cell] = is_crowded && cell < cells ? all.counts[first_cell + cell] : 0;
  Index places[part_each];  // the cell, and then also the rank in it
  for (Index k = 0; k < part_each; ++k) {
    const Index own = k * part_threads + threadIdx.x;
    const Index from = min(first + min(own, size), all.particles - 1);  // with no branch, the loads overlap
    const Index cell = all.key_of(load(all.positions + from)) - first_cell;
    places[k] = own < size ? cell : no_index;
  }
  __syncthreads();
  const bool needs_sources = *all.needs_sources != 0;
  if (needs_sources && threadIdx.x * 32 < size) prefetch(all.sources + first + threadIdx.x * 32);
  for (Index& place : places) place = place != no_index ? place | atomicAdd(table + place, 1) << 16 : no_index;
  __syncthreads();

  Index starts[cells_each_thread];
  for (Index k = 0; k < cells_each_thread; ++k) starts[k] = table[threadIdx.x * cells_each_thread + k];
  Scan(scanning).ExclusiveSum(starts, starts);
  for (Index k = 0; k < cells_each_thread; ++k) table[threadIdx.x * cells_each_thread + k] = starts[k];
  __syncthreads();
  for (Index cell = threadIdx.x; cell < cells; cell += part_threads)
    all.cells.offsets[first_cell + cell] = first + table[cell];
  if (blockIdx.x == 0 && threadIdx.x == 0) all.cells.offsets[all.cells.keys] = all.particles;
  for (Index k = 0; k < part_each; ++k) {
    if (places[k] != no_index) order[table[places[k] & 0xFFFF] + (places[k] >> 16)] = k * part_threads + threadIdx.x;
  }
  __syncthreads();
  constexpr Index at_once = 5;  // loads that overlap
  for (Index slot = threadIdx.x; slot < size; slot += at_once * part_threads) {
    Position positions[at_once];
    Index sources[at_once];
    for (Index k = 0; k < at_once; ++k) {
      const Index from = first + order[min(slot + k * part_threads, size - 1)];
      positions[k] = load(all.positions + from);
      sources[k] = needs_sources ? __ldg(all.sources + from) : 0;
    }
#pragma unroll
    for (Index k = 0; k < at_once; ++k) {
      if (slot + k * part_threads < size)
        all.deliver(first + slot + k * part_threads, positions[k], needs_sources ? sources[k] : positions[k].id);
    }
  }
}

/// The parts that are too crowded for one block are counted, and later scattered, by all. Such a part is longer than a
/// tile, so it holds one end of any tile that it meets.
template <bool scatters>
__global__ void visit_crowded_parts(Gate gate, const __grid_constant__ Parts all) {
  await_earlier_kernels();
  if (!gate.admits(false)) return;
  const Index first = blockIdx.x * tile_size, end = min(first + tile_size, all.particles);
  const auto is_in_a_crowd = [&](Index k) { return all.is_crowded(all.part_of(load(all.positions + k))); };
  if (!is_in_a_crowd(first) && !is_in_a_crowd(end - 1)) return;
  for (Index k = first + threadIdx.x; k < end; k += blockDim.x) {
    if (!is_in_a_crowd(k)) continue;
    const Index key = all.key_of(load(all.positions + k));
    scatters ? all.deliver(all.cells.offsets[key] + atomicSub(all.counts + key, 1) - 1, k) : add_one(all.counts, key);
  }
}

template <auto kernel>
void queue_kernel(Device& device, const Parts& all, const char* label, std::size_t bytes_each, Index blocks,
                  Index threads) {
  device.submit({label, bytes_each * all.particles}, [=, stream = device.backend().stream()](Gate gate) {
    start_kernel<kernel>(label, blocks, threads, stream, gate, all);
  });
}

/// Larger parts make longer runs. But a block reads its part twice, so the parts in hand should stay in the cache.
Index parts_for(Index particles, Index cells, const Hardware& hardware) {
  const auto usual = clamped<std::size_t>(hardware.cache_bytes / hardware.processors / 40, 4000, largest_part / 6 * 5);
  return max(min<Index>(particles / usual + 1, most_parts), (cells - 1) / most_cells_in_part + 1);
}

}  // namespace

bool suits_partition(Index particles, Index cells) {
  return cells <= most_parts * most_cells_in_part && particles / most_parts < largest_part / 10 * 9;
}

void partition_and_sort(Device& device, const PartitionArrays& arrays) {
  const Index cells = arrays.cells.keys;
  const Index cells_each = (cells - 1) / parts_for(arrays.particles, cells, device.backend().hardware()) + 1;
  const auto positions = device.workspace().borrow<Position>("parts", arrays.particles);
  const auto sources = device.workspace().borrow<Index>("parts", arrays.particles);
  const auto totals = device.workspace().borrow<std::uint32_t>("parts", 2 * most_parts + 2);
  const Parts all{arrays,
                  (cells - 1) / cells_each + 1,
                  cells_each,
                  positions.data(),
                  sources.data(),
                  totals.data(),
                  totals.data() + most_parts + 1,
                  totals.data() + most_parts};
  const Index tiles = (arrays.particles - 1) / tile_size + 1;
  constexpr std::size_t moved = 2 * (sizeof(Position) + sizeof(Index));
  fill(device, "count parts", totals.data(), most_parts + 2, 0);
  queue_kernel<count_parts>(device, all, "count parts", sizeof(Position),
                            device.backend().hardware().threads() / part_threads, part_threads);
  scan(device, "scan", ScanArrays<std::uint32_t>{all.sizes, all.starts + 1, all.parts});
  queue_kernel<partition_tiles>(device, all, "partition", moved, tiles, part_threads);
  queue_kernel<visit_crowded_parts<false>>(device, all, "crowded parts", 0, tiles, 128);
  queue_kernel<sort_parts>(device, all, "sort parts", moved, all.parts, part_threads);
  queue_kernel<visit_crowded_parts<true>>(device, all, "crowded parts", 0, tiles, 128);
}

}  // namespace cellglass
