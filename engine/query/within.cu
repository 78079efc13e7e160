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
    const Asker asker = neighbours.askers.of(first + thread * stride, neighbours.sites);
    if (asker.row == no_index) return;
    Index count = 0;
    neighbours.for_each(asker, [&](Index /*site*/) { ++count; });
    if (counts != nullptr) {
      counts[stride > 1 ? thread : asker.row] = count;
    } else {
      wide_counts[asker.row] = count;
    }
  }
};

/// Each lane of a warp writes a row of its own, so every store costs a sector. On a GPU it stores four at a time.
class RowWriter {
 public:
  CELLGLASS_HD explicit RowWriter(Index* row) : next_(row) {}

#ifdef __CUDA_ARCH__
  __device__ void add(Index entry) {
    held_ = {held_.y, held_.z, held_.w, entry};
    ++count_;
    if (reinterpret_cast<std::uintptr_t>(++next_) % sizeof held_ != 0) return;
    if (count_ == 4) reinterpret_cast<uint4*>(next_)[-1] = held_;
    finish();
  }
  __device__ void finish() {
    if (count_ % 4 != 0) {
      next_[-1] = held_.w;
      if (count_ > 1) next_[-2] = held_.z;
      if (count_ > 2) next_[-3] = held_.y;
    }
    count_ = 0;
  }
#else
  void add(Index entry) { *next_++ = entry; }
  void finish() {}
#endif

 private:
  Index* next_;
#ifdef __CUDA_ARCH__
  uint4 held_{};
  Index count_ = 0;
#endif
};

template <class Loop>
struct FillWithin {
  static constexpr int least_blocks = Loop::least_blocks;

  Loop neighbours;
  const std::uint64_t* offsets;
  Index* sites;
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
    const Asker asker = neighbours.askers.of(first + thread, neighbours.sites);
    if (asker.row == no_index) return;
    const std::uint64_t begin = offsets[asker.row];
    if (begin == offsets[asker.row + 1]) return;
    RowWriter row(sites + begin);
    neighbours.for_each(asker, [&](Index site) { row.add(site); });
    row.finish();
  }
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
  Index first = 0;

  CELLGLASS_HD void operator()(Index thread) const {
    const Index row = (first + thread) / lanes;
    const Vec3d from = askers.point(row);
    const Shift copy = neighbours.lattice.copy_holding(from);
    for (std::uint64_t k = offsets[row] + (first + thread) % lanes; k < offsets[row + 1]; k += lanes) {
      const Index site = indices[k];
      if (distances != nullptr) distances[k] = neighbours.neighbour(from, copy, site).distance;
      if (neighbours.images == nullptr) continue;
      const SiteView::Image image = load(neighbours.images + site);
      indices[k] = image.point;
      if (shifts != nullptr) shifts[k] = image.shift + copy;
    }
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
  detail::check_answer_fits(device, stride * std::accumulate(counts.begin(), counts.end() - freaks, 0.0), bytes_each, true);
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
  const std::size_t bytes_each = sizeof(Index) + (columns.shifts ? sizeof(Shift) : 0) + (columns.distances ? sizeof(double) : 0);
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
    run("list neighbours", loop.askers.threads, FillWithin<Loop>{loop, offsets, lists.indices.data()});
    if (!lattice_.repeats() && !columns.distances) return;
    const Index lanes = !device.is_gpu() || entries < 4 * std::uint64_t{rows} ? 1 : rows < 1 << 27 ? 8 : 4;
    run("describe neighbours", rows * lanes,
        DescribeNeighbours{loop.sites, loop.askers.points, lanes, offsets, lists.indices.data(), lists.shifts.data(),
                           lists.distances.data()});
  });
  return lists;
}

}  // namespace cellglass
