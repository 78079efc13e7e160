// The points that an index is built over. They are either left as they lie, or put into the index's own order.
#pragma once

#include "engine/space/particles.hpp"

namespace cellglass {

class IndexedPoints {
 public:
  /// Positions in device memory that nothing here changes, so any number of indices may share them.
  IndexedPoints(Device& device, const Box& box, const Position* positions, Index count)
      : device_(&device), box_(box), positions_(positions), size_(count) {}
  /// The same for the current positions of some particles.
  static IndexedPoints fixed(const Particles& particles) {
    return {particles.device(), particles.box(), particles.positions().current, particles.size()};
  }
  /// A build reads the particles' next copy, and writes the current one in its own order.
  IndexedPoints(Particles& particles)
      : device_(&particles.device()),
        positions_(particles.positions().next),
        size_(particles.size()),
        particles_(&particles) {}

  Device& device() const { return *device_; }
  const Box& box() const { return particles_ != nullptr ? particles_->box() : box_; }
  Index size() const { return size_; }
  /// What a build reads.
  const Position* positions() const { return positions_; }

  /// Null if the points are left as they lie.
  Particles* reorderable() const { return particles_; }
  /// As Particles::reorder, or nothing.
  void reorder(const Index* order, const std::uint32_t* only_if = nullptr) const {
    if (particles_ != nullptr) particles_->reorder(order, only_if);
  }
  /// What a query reads.
  const Position* reordered() const { return particles_ != nullptr ? particles_->positions().current : positions_; }

 private:
  Device* device_;
  Box box_;
  const Position* positions_;
  Index size_;
  Particles* particles_ = nullptr;
};

}  // namespace cellglass
