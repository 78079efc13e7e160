// Building a cell list: uniform points at the melt's density, in cells at least 2.8 wide.
#include <algorithm>

#include "app/bench/bench.hpp"
#include "engine/benchmark/baselines.hpp"
#include "engine/core/random.hpp"

namespace cellglass {
namespace {

constexpr double density = 0.8442, cell_width = 2.8, jiggle = 0.15;

std::vector<Position> scattered(Index count) {
  std::vector<Position> positions(count);
  for (ParticleId id = 0; id < count; ++id) {
    Random random(1, id);
    for (int axis = 0; axis < 3; ++axis) positions[id].ticks[axis] = static_cast<std::uint32_t>(random.bits());
    positions[id].id = id;
  }
  return positions;
}

void move_a_little(std::vector<Position>& positions, const Box& box) {
  const double reach = jiggle / box.lengths.x * 0x1p32;
  for (Position& position : positions) {
    Random random(2, position.id);
    for (int axis = 0; axis < 3; ++axis)
      position.ticks[axis] += static_cast<std::uint32_t>(std::llround(reach * (2 * random.uniform() - 1)));
  }
}

/// The same range for every cell, and in it the particles of that cell, where the permutation says that they came from.
bool agrees(const Search& search, const RadixCells& baseline, const std::vector<Position>& given) {
  Device& device = search.particles().device();
  const Grid grid = search.grid();
  const std::vector<ArrayInfo> arrays = search.arrays();
  const auto start_of = [&](std::string_view name) {
    return static_cast<const Index*>(std::ranges::find(arrays, name, &ArrayInfo::name)->data);
  };
  const auto ranges = baseline.ranges().download();
  const auto offsets = download(device, start_of("offsets"), ranges.size() + 1);
  const auto order = download(device, start_of("content"), given.size());
  const auto sorted = download(device, search.particles().positions().current, given.size());
  std::vector<bool> seen(given.size());
  for (Index key = 0; key < ranges.size(); ++key) {
    const auto [begin, end] = ranges[key];
    if (offsets[key + 1] - offsets[key] != end - begin || (begin != end && offsets[key] != begin)) return false;
    for (Index k = begin; k < end; ++k) {
      if (order[k] >= given.size() || seen[order[k]]) return false;
      seen[order[k]] = true;
      const Position& source = given[order[k]];
      if (sorted[k].id != source.id || sorted[k].ticks != source.ticks || grid.index_of(grid.cell_of(source)) != key)
        return false;
    }
  }
  return offsets.back() == given.size();
}

enum class Given : std::uint8_t { coherent, shuffled, shuffled_with_ids };

void measure(const Bench& bench, Given order, BenchRow& row) {
  const auto count = static_cast<Index>(row.items);
  const double side = std::cbrt(count / density);
  const Box box = Box::with(Boundary::periodic, {side, side, side});
  Device device(bench.device);
  Particles particles(device, box, count);
  Position* next = particles.positions().next;
  const Buffer<Position> sorted(device, "baseline", count);
  const Buffer<Index> indices(device, "baseline", count);
  RadixCells baseline(device, Grid(box, cell_width, cell_width), count);

  std::vector<Position> given = scattered(count);
  if (order == Given::shuffled_with_ids) std::ranges::reverse(given);
  device.copy_now(next, given.data(), sorted.bytes());
  if (order == Given::coherent) {
    baseline.build(next, sorted.data());
    given = sorted.download();
    move_a_little(given, box);
    device.copy_now(next, given.data(), sorted.bytes());
  }

  const std::size_t baselines_bytes = device.allocator().bytes_in_use() - 2 * sorted.bytes();
  Search search(particles, {.cutoff = cell_width});
  row.median_us = median_us(device, [&] { search.rebuild(); });
  row.bytes = device.allocator().bytes_in_use() - baselines_bytes;
  row.baseline_us = median_us(device, [&] { baseline.build(next, sorted.data()); });
  row.floor_us = median_us(device, [&] { copy_with_indices(device, next, sorted.data(), indices.data(), count); });
  row.verified = agrees(search, baseline, given);
}

}  // namespace

void bench_cells(const Bench& bench) {
  for (const auto& [count, speedup] : {std::pair{1U << 16, 3.0}, {1U << 20, 2.5}, {1U << 24, 2.0}}) {
    bench.row("cells/coherent", count, {speedup}, [&](BenchRow& row) { measure(bench, Given::coherent, row); });
  }
  bench.row("cells/shuffled", 1U << 24, {1.5}, [&](BenchRow& row) { measure(bench, Given::shuffled, row); });
  bench.row("cells/shuffled-with-ids", 1U << 24, {},
            [&](BenchRow& row) { measure(bench, Given::shuffled_with_ids, row); });
}

}  // namespace cellglass
