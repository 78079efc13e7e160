// Launching a body that loops over neighbours. It is written once, and compiled for every structure.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/search/search.hpp"
#include "engine/search/tuned_neighbours.hpp"

namespace cellglass {

template <class Body, class Loop>
struct NeighbourPass {
  static constexpr int least_blocks = std::is_same_v<Loop, SievedNeighbours>   ? 4
                                      : std::is_same_v<Loop, ListedNeighbours> ? 1
                                                                               : 0;

  Body body;
  Loop neighbours;

  KernelInfo describe() const { return detail::info_of(body).reads(neighbours).writes(neighbours.tallies); }
  CELLGLASS_HD void operator()(Index i) const { body(i, neighbours); }
};

/// Queues `body(i, neighbours)` for each particle. `bytes` is what the body itself reads and writes for one.
template <class Body>
void launch_over_neighbours(const Search& search, const char* label, std::size_t bytes, const Body& body) {
  search.check_built();
  const Particles& particles = search.particles();
  const auto launch_with = [&]<class Loop>(const Loop& neighbours) {
    launch(particles.device(), {label, (bytes + sizeof(Position) + sizeof(Tally)) * particles.size()}, particles.size(),
           NeighbourPass<Body, Loop>{body, neighbours});
  };
  if (search.kernels() == Kernels::plain) return search.with_neighbours(launch_with);
  const TunedLoop loop(particles, search.options().cutoff, search.tallies());
  std::visit(
      [&](const auto& structure) {
        if constexpr (requires { detail::tuned_loop_over(structure, loop); })
          launch_with(detail::tuned_loop_over(structure, loop));
      },
      search.structure());
}

}  // namespace cellglass
