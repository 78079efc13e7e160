// The tuned twin of count, scan, fill and reorder: three launches, or a sort if the particles are out of order.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/search/sieve.hpp"
#include "engine/space/grid.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

class TunedBuild {
 public:
  /// It fills `cells` just as the plain build does. It may wait, to look at the order of the next positions.
  TunedBuild(Particles& particles, const Grid& grid, double cutoff, AssociationView<> cells);

  /// Queues a build, which also readies the sieve.
  void build();
  /// Queues only the readying of the sieve, for after a plain build.
  void round_positions();

  /// For a kernel that counts the particles into their cells as it moves them. That leaves scan_and_scatter() to do or,
  /// if the kernel raised a fault, forget_counts().
  std::uint32_t* counts() const { return counts_.data(); }
  void scan_and_scatter();
  void forget_counts();

  const Sieve& sieve() const { return sieve_; }

 private:
  void check_order();
  void count_and_scatter();
  void sort_and_gather();
  void build_from_disorder();

  Particles* particles_;
  Grid grid_;
  AssociationView<> cells_;
  Buffer<std::uint32_t> counts_;  ///< all zero between builds
  Buffer<std::uint32_t> rounded_;
  Sieve sieve_;
  /// In pinned memory: of a sample of particles, those that lay far from the next in memory at the last look.
  /// It is empty if the particles fit in the cache, where their order hardly matters.
  Buffer<std::uint32_t> strays_;
};

}  // namespace cellglass
