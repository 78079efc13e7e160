// Copies of recent states, kept in device memory within a budget, to go back to.
#pragma once

#include <deque>

#include "engine/simulation.hpp"

namespace cellglass {

class Rewind {
 public:
  static constexpr std::size_t most_moments = 40;

  /// Allocates as many moments as fit in `budget_bytes`, which may be none.
  Rewind(Simulation& simulation, std::size_t budget_bytes);

  /// Queues a copy of the present, over the oldest if all are in use.
  void remember();
  /// Moments are numbered from the oldest. Those after this one are forgotten at the next remember().
  void go_to(std::size_t moment);

  /// The moment to offer after a blow-up. The last few are already too hot, and if the time step has been raised,
  /// so is everything since. There must be at least one.
  std::size_t last_before_trouble() const;

  /// Moments up to and including the one that the present continues from.
  std::size_t position() const { return next_; }
  std::size_t size() const { return used_; }
  std::size_t capacity() const { return moments_.size(); }

 private:
  struct Moment {
    Buffer<std::byte> bytes;  ///< the clock, then each attribute that lasts from step to step
    Box box;
    Settings settings;
  };

  template <class Visit>
  void for_each_array(const Moment& moment, Visit visit) const;

  Simulation& simulation_;
  std::deque<Moment> moments_;
  std::size_t used_ = 0;
  std::size_t next_ = 0;
};

}  // namespace cellglass
