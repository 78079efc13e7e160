// Every pair within the cutoff, counted by its species and its distance, and the exact g(r) that follows.
#pragma once

#include <map>

#include "engine/search/search.hpp"

namespace cellglass {

/// Such as "H-O", with the names in sorted order.
std::string name_of_pair(const std::string& one, const std::string& other);

/// Waits. For each pair of species, by name_of_pair(), its pairs in even bins from 0 to the cutoff. With no species
/// there is one entry, which has no name. Throws InputError for over 2^24 bins in all.
std::map<std::string, std::vector<std::uint64_t>> count_pairs(const Search& search, std::size_t bins);

/// g(r) from every pair, over any number of frames: the pairs counted, over those of an ideal gas of the same particles
/// in the same region. That is the box along periodic and walled axes, and the particles' extent along open ones.
class ExactPairDistribution {
 public:
  explicit ExactPairDistribution(std::size_t bins) : bins_(bins) {}

  /// Waits. Every frame must have the same cutoff.
  void add(const Search& search);

  /// The middle of a bin.
  double r(std::size_t bin) const { return (static_cast<double>(bin) + 0.5) * cutoff_ / static_cast<double>(bins_); }
  /// The pairs of species, in order.
  std::vector<std::string> pairs() const;
  /// Of one of those, or of all particles. It is 0 where an ideal gas has no pairs.
  double g(std::size_t bin, const std::string& pair = "") const;

 private:
  struct Sums {
    double counted = 0, ideal = 0;
  };

  /// That two particles of the ideal gas are a bin's distance apart.
  std::vector<double> chances(const Particles& particles) const;

  std::size_t bins_;
  double cutoff_ = 0;
  std::map<std::string, std::vector<Sums>> sums_;
};

}  // namespace cellglass
