// Launching a body that loops over neighbours. It is written once, and compiled for every structure.
#pragma once

#include "engine/device/launch.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

template <class Body, class View>
struct NeighbourPass {
  Body body;
  Neighbours<View> neighbours;
  CELLGLASS_HD void operator()(Index i) const { body(i, neighbours); }
};

/// Queues `body(i, neighbours)` for each particle. `bytes` is what the body itself reads and writes for one.
template <class Body>
void launch_over_neighbours(const Search& search, const char* label, std::size_t bytes, const Body& body) {
  const Particles& particles = search.particles();
  search.with_neighbours([&](const auto& neighbours) {
    launch(particles.device(), {label, (bytes + sizeof(Position) + sizeof(Tally)) * particles.size()}, particles.size(),
           NeighbourPass<Body, decltype(neighbours.view)>{body, neighbours});
  });
}

}  // namespace cellglass
