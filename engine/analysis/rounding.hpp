// The pairs that 32-bit positions get wrong when particles span very many cutoffs, and how to put them right.
#pragma once

#include <optional>

#include "engine/physics/totals.hpp"
#include "engine/search/oracle.hpp"

namespace cellglass {

/// The most by which rounding two positions can change the distance between them.
double worst_rounding(const Box& box);

class Rounding {
 public:
  /// Waits. `search` must be built, on particles made from `points`. It takes one neighbour loop, in which pairs near
  /// the cutoff are measured again in float64, or none if positions are as fine as the distance test itself.
  Rounding(const Search& search, std::span<const Vec3d> points);

  /// Whether the search loses or gains a pair that is not borderline.
  bool changes_pairs() const { return counts_.clear > 0; }
  /// What has changed and why, as a message.
  std::string cause() const;
  /// For results that cannot be corrected. Throws InputError, with the cause, if it changes pairs.
  void check() const;

  /// The search's results, as float64 would have them. These throw InputError if over 2^24 pairs are wrong.
  std::vector<Pair> corrected(std::vector<Pair> pairs) const;
  /// Only the counts of neighbours change. The search's tallies must be those that were summed.
  Totals corrected(Totals totals) const;
  /// The pairs that those put in, and those that they take out.
  std::span<const Pair> lost() const { return lost_; }
  std::span<const Pair> gained() const { return gained_; }

  struct Counts {
    std::uint64_t lost = 0, gained = 0;
    std::uint64_t clear = 0;  ///< of both kinds, those that are not borderline
  };

 private:
  void check_all_are_listed() const;

  const Search* search_;
  Counts counts_;
  std::vector<Pair> lost_, gained_;  ///< in rising order
};

/// The cause, if rounding changes pairs. It costs nothing unless the particles span some 10,000 cutoffs.
std::optional<std::string> rounding_warning(const Search& search, std::span<const Vec3d> points);

}  // namespace cellglass
