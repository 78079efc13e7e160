// How the particles would be shared between the ranks of a cluster, by cutting a Hilbert curve into pieces.
// Owners, send counts and send lists are exact, but this is one process and nothing is sent.
#pragma once

#include "engine/containers/association.hpp"
#include "engine/containers/histogram.hpp"
#include "engine/space/curves.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

inline constexpr int most_ranks = 64;

enum class Split : std::uint8_t {
  even,     ///< equal ranges of keys
  balanced  ///< equal loads, from a histogram of the keys
};

/// The load that each rank would have under either split.
struct RankLoads {
  Index even[most_ranks];
  Index balanced[most_ranks];
};

class Partition {
 public:
  /// Declares the attributes "rank" and "halo". Throws InputError unless there are 2 to 64 ranks.
  Partition(Particles& particles, int ranks, Split split);

  /// Queues the split of the curve, and each particle's rank.
  void assign();
  /// In the current order. Between assign() and pack(), whoever knows the neighbours sets bit r of a particle's halo
  /// mask if another rank r owns one of them.
  const std::uint8_t* owners() const { return owners_; }
  std::uint64_t* halo_masks() const { return halo_masks_; }
  /// Queues the send lists, and notes the owners for next time.
  void pack();
  bool grow(const Fault& fault) { return lists_.grow(fault); }

  int ranks() const { return ranks_; }
  Split split() const { return split_; }
  const RankLoads* loads() const { return loads_.data(); }

  /// Row from * ranks + to lists particles by current index, so the sizes of the rows are the P x P matrix.
  /// `moved` is who changed owner since the last pack(); `halo` is who `from` owns and `to` needs a copy of.
  AssociationView<> moved() const { return lists_.view().segment(0, pairs()); }
  AssociationView<> halo() const { return lists_.view().segment(1, pairs()); }

 private:
  Index pairs() const { return ranks_ * ranks_; }

  Particles* particles_;
  int ranks_;
  Split split_;
  Curve curve_;
  Histogram<std::int32_t> key_counts_;
  Buffer<std::int32_t> keys_;
  Buffer<std::uint8_t> owner_of_key_;
  Buffer<std::uint8_t> last_owner_by_id_;  ///< plus one; zero before the first pack()
  Buffer<RankLoads> loads_;
  Association<> lists_;
  std::uint8_t* owners_;
  std::uint64_t* halo_masks_;
};

}  // namespace cellglass
