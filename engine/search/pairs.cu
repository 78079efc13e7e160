// The two plainest queries: how many neighbours, and which.
#include <algorithm>

#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

/// "interact": particles from a file feel no force, so the loop only keeps its tally.
struct CountNeighbours {
  static KernelInfo describe() { return KernelInfo(StageRole::interact); }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    neighbours.for_each(i, [](Index /*j*/, Vec3 /*separation*/, float /*squared*/) {});
  }
};

/// Counts every pair, and writes as many as there is room for.
struct ListPairs {
  Index stride;
  bool once;
  StridedSpan<ParticleId> ids;  ///< two for each pair
  std::uint64_t* used;

  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const ParticleId own = neighbours.positions[i].id;
    if (own % stride != 0) return;
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) {
      const ParticleId other = neighbours.positions[j].id;
      if (once && other < own) return;
      const std::uint64_t at = atomic_add(*used, 2);
      if (at >= ids.size()) return;
      ids[at] = own;
      ids[at + 1] = other;
    });
  }
};

std::vector<Pair> list_pairs(const Search& search, Index stride, bool once) {
  Device& device = search.particles().device();
  Buffer<std::uint64_t> used(device, "pairs", 1);
  launch_over_neighbours(search, "list pairs", 0, ListPairs{stride, once, {}, used.data()});
  const Buffer<ParticleId> ids(device, "pairs", used.read());
  used.write(0);
  launch_over_neighbours(search, "list pairs", 0, ListPairs{stride, once, {ids.data(), ids.size()}, used.data()});
  std::vector<Pair> pairs(ids.size() / 2);
  device.copy_now(pairs.data(), ids.data(), ids.bytes());
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

void Search::count_neighbours(const char* label) const { launch_over_neighbours(*this, label, 0, CountNeighbours{}); }

std::vector<Pair> Search::pairs() const { return list_pairs(*this, 1, true); }

std::vector<Pair> Search::neighbours_of_every(Index stride) const { return list_pairs(*this, stride, false); }

}  // namespace cellglass
