// A run of steps in which only the last is observed. The others take the quicker kernels of physics/unobserved.hpp.
#pragma once

#include <span>

#include "engine/physics/model.hpp"

namespace cellglass {

/// A step is a move, a rebuild, an interaction and a tick of the clock. Between the first step's rebuild and the last
/// one's interaction, the same sequence can be cut in another place: an interaction with the next move, and a rebuild.
class UnobservedSteps {
 public:
  /// Records them, if the model and the search allow it.
  UnobservedSteps(Model& model, Search& search, Clock* clock);

  /// How many of some steps queue() would take: an odd number, or none.
  std::uint64_t share_of(std::uint64_t steps) const { return two_.empty() || steps < 3 ? 0 : (steps - 1) | 1; }
  /// `before` and `after` are the stages of an ordinary step, cut where its interaction starts.
  void queue(std::uint64_t steps, std::span<const Stage> before, std::span<const Stage> after);

 private:
  Device* device_;
  Stages two_;
  std::function<void()> graph_of_two_, graph_of_many_;
};

}  // namespace cellglass
