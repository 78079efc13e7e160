// Launching a body that loops over neighbours. It is written once, and compiled for every structure.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/search/search.hpp"
#include "engine/search/tuned_neighbours.hpp"

namespace cellglass {

namespace detail {

/// Four blocks' masks are what fits in shared memory.
template <class Loop>
inline constexpr int least_blocks_for = std::is_same_v<Loop, ListedNeighbours> ? 1
                                        : std::is_base_of_v<TunedLoop, Loop>   ? 4
                                                                               : 0;

/// Calls `use(neighbours)` with the tuned loop of a search whose kernels are tuned.
template <class Use>
void with_tuned_loop(const Search& search, Tally* tallies, Use use) {
  const TunedLoop loop(search.particles(), search.options().cutoff, tallies);
  if (const auto* counting = search.as<Counting>())
    return use(SievedNeighbours{loop, counting->view(), counting->sieve()});
  const Verlet& verlet = *search.as<Verlet>();
  verlet.has_masks() ? use(MaskedNeighbours{loop, verlet.masks()}) : use(ListedNeighbours{loop, verlet.view()});
}

}  // namespace detail

template <class Body, class Loop>
struct NeighbourPass {
  static constexpr int least_blocks = detail::least_blocks_for<Loop>;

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
  detail::with_tuned_loop(search, search.tallies(), launch_with);
}

}  // namespace cellglass
