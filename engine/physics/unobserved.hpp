// A step that nobody observes needs no energies, no tallies and no pause between its force and the next step's move.
// So a model may do both in one kernel, which also checks the skin and counts the step. Include it from .cu files.
#pragma once

#include "engine/physics/model.hpp"
#include "engine/search/neighbour_pass.hpp"

namespace cellglass {

/// Some threads that share one particle's neighbours. They are adjacent lanes of a warp.
struct Lanes {
  Index own = 0, count = 1;

  CELLGLASS_HD Vec3 total(Vec3 part) const {
#ifdef __CUDA_ARCH__
    const std::uint32_t all = low_bits(count) << (threadIdx.x % 32 - own);
    for (Index step = count / 2; step > 0; step /= 2)
      part += Vec3{__shfl_xor_sync(all, part.x, step), __shfl_xor_sync(all, part.y, step),
                   __shfl_xor_sync(all, part.z, step)};
#endif
    return part;
  }
};

template <class Body, class Loop>
struct UnobservedPass {
  static constexpr int least_blocks = std::is_same_v<Loop, ListedNeighbours> ? 2 : 4;
  /// A move is one long chain of arithmetic, so a CPU takes this many particles at once, and overlaps their moves.
  static constexpr Index particles_each = 16;

  Body body;
  Loop neighbours;
  UnobservedStep step;
  int lane_bits;

  CELLGLASS_HD void operator()(Index thread, Alarm alarm) const {
#ifdef __CUDA_ARCH__
    const int bits = Body::shares_rows && std::is_same_v<Loop, ListedNeighbours> ? lane_bits : 0;
    const Index i = thread >> bits;
    const Lanes lanes{thread - (i << bits), 1U << bits};
    const auto felt = body.interact(i, neighbours, lanes);
    if (lanes.own == 0) step.watch.note(neighbours.space, i, body.move(i, felt, alarm));
#else
    const Index first = thread * particles_each, count = min(particles_each, neighbours.particles - first);
    decltype(body.interact(0, neighbours, {})) felt[particles_each];
    Position moved[particles_each];
    for (Index k = 0; k < count; ++k) felt[k] = body.interact(first + k, neighbours, {});
    if constexpr (requires { body.move_together(first, felt, step.watch); }) {
      if (thread != 0 && count == particles_each && body.move_together(first, felt, step.watch)) return;
    }
    for (Index k = 0; k < count; ++k) moved[k] = body.move(first + k, felt[k], alarm);
    for (Index k = 0; k < count; ++k) step.watch.note(neighbours.space, first + k, moved[k]);
#endif
    if (thread == 0 && step.clock != nullptr) *step.clock = {step.clock->step + 1, step.clock->time + step.dt};
  }
};

/// The body has `interact(i, neighbours, lanes)`, whose result goes to `move(i, result, alarm)`, which returns the new
/// position. If its `shares_rows` is true, and the particles are too few to fill a GPU, several lanes share each row of
/// a Verlet table. For a CPU it may have `move_together(first, results, watch)`, which returns false if it declines.
template <class Body>
void launch_unobserved(const Search& search, const UnobservedStep& step, const Body& body) {
  Device& device = search.particles().device();
  const Index count = search.particles().size();
  detail::with_tuned_loop(search, nullptr, [&]<class Loop>(const Loop& neighbours) {
    int lane_bits = 0;
    if (Body::shares_rows && std::is_same_v<Loop, ListedNeighbours> && device.is_gpu()) {
      while (lane_bits < 4 && count < device.backend().hardware().threads() >> (lane_bits + 2)) ++lane_bits;
    }
    using Pass = UnobservedPass<Body, Loop>;
    const Index threads =
        device.is_gpu() ? count << lane_bits : (count + Pass::particles_each - 1) / Pass::particles_each;
    launch(device, {"interact and move"}, threads, Pass{body, neighbours, step, lane_bits});
  });
}

}  // namespace cellglass
