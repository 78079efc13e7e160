#include "engine/unobserved_steps.hpp"

#include "engine/search/search.hpp"

namespace cellglass {

UnobservedSteps::UnobservedSteps(Model& model, Search& search, Clock* clock) : device_(&search.particles().device()) {
  if (!model.can_interact_and_move() || !search.can_pass_twice() || search.particles().size() == 0) return;
  two_ = device_->record([&] {
    search.pass_twice(
        [&](const PassWatch& watch) { model.interact_and_move(search, {watch, clock, model.timestep()}); });
  });
}

void UnobservedSteps::queue(std::uint64_t steps, std::span<const Stage> before, std::span<const Stage> after) {
  // There is a gap between one graph and the next, which a small system would notice.
  constexpr std::uint64_t many = 20;
  device_->run(before);
  for (--steps; steps >= many; steps -= many) {
    if (!graph_of_many_) {
      Stages stages;
      for (std::uint64_t k = 0; k < many; k += 2) stages.insert(stages.end(), two_.begin(), two_.end());
      graph_of_many_ = device_->capture(stages);
    }
    graph_of_many_();
  }
  for (; steps > 0; steps -= 2) {
    if (!graph_of_two_) graph_of_two_ = device_->capture(two_);
    graph_of_two_();
  }
  device_->run(after);
}

}  // namespace cellglass
