// Finds each point's nearest neighbour within a cutoff, with a loop that works on any structure and back end.
#include <cstdio>

#include "engine/search/neighbour_pass.hpp"

using namespace cellglass;

struct FindNearest {
  ParticleId* nearest_by_id;

  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    float least = HUGE_VALF;
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float squared) {
      if (squared >= least) return;
      least = squared;
      nearest_by_id[neighbours.positions[i].id] = neighbours.positions[j].id;
    });
  }
};

int main() {
  Device device;
  const std::vector<Vec3d> points{{0.2, 5, 5}, {1.5, 5, 5}, {9.8, 5, 5}};
  Particles particles(device, Box::with(Boundary::periodic, {10, 10, 10}), points);
  Search search(particles, {.cutoff = 2});
  search.build();

  const Buffer<ParticleId> nearest(device, "nearest", points.size());
  launch_over_neighbours(search, "nearest", sizeof(ParticleId), FindNearest{nearest.data()});
  std::printf("point 0 is nearest to point %u, across the boundary\n", nearest.read(0));
  return nearest.read(0) == 2 ? 0 : 1;
}
