// What a kernel did to the entries on show, played out in time. It draws nothing.
//
// The first and last values are those that were measured. The order in between is only for the eye: threads run at
// once.
#pragma once

#include "app/panels/step/particle_path.hpp"

namespace cellglass {

inline constexpr double effect_seconds = 0.8;

/// Some entries of one array, side by side.
struct EntryRange {
  std::size_t array = 0, first = 0, count = 0;

  bool holds(ArrayEntry entry) const { return entry.array == array && entry.place - first < count; }
};

/// A value on its way from where it was read to where it was written.
struct Flight {
  std::variant<ArrayEntry, Position> from;
  ArrayEntry to;
  std::string value;
  float start = 0;  ///< as a share of the effect

  /// From 0 to 1, when this share of the effect has been played.
  float travelled(float share) const;
};

class KernelEffect {
 public:
  KernelEffect() = default;
  /// Of the stage that `inspection` watched, which must outlive this.
  KernelEffect(const Inspection& inspection, StageRole role, bool is_before_reorder, std::span<const EntryRange> shown);

  const std::vector<Flight>& flights() const { return flights_; }
  /// How much of an entry's change has been made, from 0 to 1.
  float progress_of(ArrayEntry entry, float share) const;

 private:
  std::vector<Flight> flights_;
};

/// What an entry shows when so much of its change has been made. Numbers tick, and ids and indices are replaced.
std::uint64_t value_on_the_way(const Inspection::Array& array, std::size_t place, float progress);

}  // namespace cellglass
