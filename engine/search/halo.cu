#include "engine/search/halo.hpp"

#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

/// "find halos": a particle is needed by every other rank that owns one of its neighbours.
struct FindHalos {
  const std::uint8_t* owners;
  std::uint64_t* masks;

  KernelInfo describe() const { return KernelInfo(StageRole::partition).reads(owners).writes(masks); }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    std::uint64_t mask = 0;
    neighbours.for_each(
        i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { mask |= std::uint64_t{1} << owners[j]; });
    masks[i] = mask & ~(std::uint64_t{1} << owners[i]);
  }
};

}  // namespace

void update_partition(Partition& partition, const Search& search) {
  search.particles().device().scoped("partition", [&] {
    partition.assign();
    launch_over_neighbours(search, "find halos", 9, FindHalos{partition.owners(), partition.halo_masks()});
    partition.pack();
  });
}

}  // namespace cellglass
