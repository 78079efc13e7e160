// Counts and lists of everything within a radius. A list is count, scan, fill, as a cell list is.
#include "engine/query/within.hpp"

#include <algorithm>
#include <numeric>

namespace cellglass {
namespace {

template <class Loop>
struct CountWithin {
  static constexpr int least_blocks = Loop::least_blocks;

  Loop neighbours;
  Index* counts;
  std::uint64_t* wide_counts;  ///< in their place, for a scan
  Index stride = 1;            ///< if more, it counts a sample of threads, side by side
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
#ifndef __CUDA_ARCH__
    const Index coming = neighbours.askers.look_ahead(first + thread, 8, neighbours.sites);
    if (stride == 1)
      __builtin_prefetch(counts != nullptr ? static_cast<void*>(counts + coming) : wide_counts + coming, 1);
#endif
    const Asker asker = neighbours.askers.of(first + thread * stride, neighbours.sites);
    if (asker.row == no_index) return;
    const Index count = neighbours.count(asker);
    if (counts != nullptr) {
      counts[stride > 1 ? thread : asker.row] = count;
    } else {
      wide_counts[asker.row] = count;
    }
  }
};

/// Each lane of a warp writes a row of its own, so on a GPU it stores `width` entries at a time, apart from those
/// before the row's first multiple of that, and those after its last. Eight fill a sector. A sector that is written in
/// parts is first fetched from memory, but holding eight back costs registers, so it pays only for long rows.
template <int width>
class RowWriter {
 public:
  CELLGLASS_HD explicit RowWriter(Index* row) : row_(row) {}

#ifdef __CUDA_ARCH__
  __device__ void add(Index entry) {
    for (int k = 0; k < width; ++k) held_[k] = k + 1 < width ? held_[k + 1] : entry;
    const int end = ++past_head_;
    if (end <= 0) body_[end - 1] = entry;
    if (end <= 0 || (end & (width - 1)) != 0) return;
    for (int k = 0; k < width; k += 4)
      *reinterpret_cast<uint4*>(body_ + end - width + k) = {held_[k], held_[k + 1], held_[k + 2], held_[k + 3]};
  }
  __device__ void finish() {
    for (int k = 1; k < width; ++k) {
      if (k <= (max(past_head_, 0) & (width - 1))) body_[past_head_ - k] = held_[width - k];
    }
  }
#else
  void add(Index entry) { *row_++ = entry; }
  void finish() {}
#endif

 private:
  Index* row_;
#ifdef __CUDA_ARCH__
  int past_head_ = -static_cast<int>(-reinterpret_cast<std::uintptr_t>(row_) / sizeof(Index) % width);
  Index* body_ = row_ - past_head_;
  Index held_[width] = {};
#endif
};

/// Turns each listed site into its point, shift and distance. Some `lanes` share a row, so that their stores coalesce.
struct DescribeNeighbours {
  SiteView neighbours;
  Numbers askers;
  Index lanes;
  const std::uint64_t* offsets;
  Index* indices;
  Shift* shifts;
  double* distances;

  bool has_work() const { return neighbours.images != nullptr || distances != nullptr; }

  CELLGLASS_HD void operator()(Index thread) const {
    const Index row = thread / lanes;
    const Vec3d from = distances != nullptr || shifts != nullptr ? askers.point(row) : Vec3d();
    const Shift copy = neighbours.lattice.copy_holding(from);
    for (std::uint64_t k = offsets[row] + thread % lanes; k < offsets[row + 1]; k += lanes) {
      const Index site = indices[k];
      if (distances != nullptr) distances[k] = neighbours.neighbour(from, copy, site).distance;
      if (neighbours.images == nullptr) continue;
      const SiteView::Image image = load(neighbours.images + site);
      indices[k] = image.point;
      if (shifts != nullptr) shifts[k] = image.shift + copy;
    }
  }
};

template <class Loop>
struct FillWithin {
  static constexpr int least_blocks = min(Loop::least_blocks, 4);

  Loop neighbours;
  const std::uint64_t* offsets;
  Index* sites;
  DescribeNeighbours description;  ///< which a CPU makes at once, while the neighbours are in its cache
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
#ifndef __CUDA_ARCH__
    __builtin_prefetch(offsets + neighbours.askers.look_ahead(first + thread, 8, neighbours.sites));
    const std::uint64_t* coming = offsets + neighbours.askers.look_ahead(first + thread, 4, neighbours.sites);
    for (std::uint64_t k = coming[0]; k < min(coming[1] + 15, coming[0] + 64); k += 16)
      __builtin_prefetch(sites + min(k, coming[1]), 1);
#endif
    const Asker asker = neighbours.askers.of(first + thread, neighbours.sites);
    if (asker.row == no_index) return;
    const std::uint64_t begin = offsets[asker.row];
    if (begin == offsets[asker.row + 1]) return;
    neighbours.in_passes(asker, [&](auto for_each_site) {
      RowWriter<Loop::is_sieved ? 8 : 4> row(sites + begin);
      for_each_site([&](Index site) { row.add(site); });
      row.finish();
    });
#ifndef __CUDA_ARCH__
    if (description.has_work()) description(asker.row);
#endif
  }
};

/// Counting a hopeless answer could take hours, so a sample comes first. The few fullest rows may be freaks.
template <class Loop>
void refuse_if_hopeless(Device& device, const Loop& loop, const Box& box, std::size_t bytes_each) {
  constexpr Index samples = 256, freaks = 4;
  const Index stride = loop.askers.threads / samples;
  const double share_reached = min(1.0, 4 * std::pow(loop.surely_out, box.dimensions / 2.0) / box.volume());
  const bool looks_small = share_reached * loop.askers.threads * loop.sites.count < 1e9;
  if (stride < 64 || (device.is_gpu() && looks_small)) return;
  const Buffer<Index> on_device(device, "counts", samples);
  launch(device, {"count neighbours"}, samples, CountWithin<Loop>{loop, on_device.data(), nullptr, stride});
  std::vector<Index> counts = on_device.download();
  std::ranges::sort(counts);
  detail::check_answer_fits(device, stride * std::accumulate(counts.begin(), counts.end() - freaks, 0.0), bytes_each,
                            true);
}

}  // namespace

Buffer<Index> NeighbourIndex::count(const Within& query) {
  Buffer<Index> counts;
  detail::with_loop(*this, query, [&]<class Loop>(const Loop& loop) {
    counts = {*device_, "counts", loop.askers.points.rows, Memory::uncleared};
    detail::launch_in_parts(*device_, "count neighbours", loop.askers.threads, CountWithin<Loop>{loop, counts.data()},
                            options_.progress);
  });
  return counts;
}

NeighbourLists NeighbourIndex::list(const Within& query, ListColumns columns) {
  Device& device = *device_;
  columns.shifts = columns.shifts && lattice_.repeats();
  const std::size_t bytes_each =
      sizeof(Index) + (columns.shifts ? sizeof(Shift) : 0) + (columns.distances ? sizeof(double) : 0);
  NeighbourLists lists;
  detail::with_loop(*this, query, [&]<class Loop>(const Loop& loop) {
    const auto rows = static_cast<Index>(loop.askers.points.rows);
    const auto run = [&](const char* label, Index threads, const auto& body) {
      detail::launch_in_parts(device, label, threads, body, options_.progress);
    };
    refuse_if_hopeless(device, loop, for_radius_->box(), bytes_each);
    lists.offsets = {device, "list offsets", std::size_t{rows} + 1};
    std::uint64_t* offsets = lists.offsets.data();
    run("count neighbours", loop.askers.threads, CountWithin<Loop>{loop, nullptr, offsets + 1});
    scan(device, "scan", offsets, lists.offsets.size());

    const std::uint64_t entries = lists.offsets.read(rows);
    detail::check_answer_fits(device, static_cast<double>(entries), bytes_each);
    lists.indices = {device, "list content", entries, Memory::uncleared};
    if (columns.shifts) lists.shifts = {device, "list shifts", entries, Memory::uncleared};
    if (columns.distances) lists.distances = {device, "list distances", entries, Memory::uncleared};
    const Index lanes = !device.is_gpu() || entries < 4 * std::uint64_t{rows} ? 1 : rows < 1 << 27 ? 8 : 4;
    const DescribeNeighbours description{
        loop.sites,          loop.askers.points,    lanes, offsets, lists.indices.data(),
        lists.shifts.data(), lists.distances.data()};
    run("list neighbours", loop.askers.threads, FillWithin<Loop>{loop, offsets, lists.indices.data(), description});
    if (device.is_gpu() && description.has_work()) launch(device, {"describe neighbours"}, rows * lanes, description);
  });
  return lists;
}

}  // namespace cellglass
