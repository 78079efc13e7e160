#include "app/panels/step/kernel_effect.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace cellglass {
namespace {

constexpr float flight_share = 0.6F;
constexpr std::size_t most_flights_to_a_counter = 24;

struct FlightPlanner {
  const Inspection& inspection;
  StageRole role;
  const std::vector<Position>& newest;
  std::span<const EntryRange> shown;
  std::vector<Flight>& flights;

  /// The first entry on show that passes `is_it(array, place)`.
  template <class Test>
  std::optional<ArrayEntry> find_shown(Test is_it) const {
    for (const EntryRange& range : shown) {
      for (std::size_t place = range.first; place < range.first + range.count; ++place) {
        if (is_it(inspection.arrays[range.array], place)) return ArrayEntry{range.array, place};
      }
    }
    return std::nullopt;
  }

  /// One from each particle of the cell, if that is what the counters' changes come to.
  void plan_counters(const EntryRange& range, const Inspection::Rows& rows) const {
    const Inspection::Array& array = inspection.arrays[range.array];
    std::vector<std::vector<Index>> members(range.count);
    for (Index i = 0; i < rows.keys.size(); ++i) {
      const ArrayEntry entry{range.array, rows.first + rows.keys[i] * rows.step};
      if (range.holds(entry)) members[entry.place - range.first].push_back(i);
    }
    for (std::size_t k = 0; k < range.count; ++k) {
      const std::size_t place = range.first + k;
      const auto change = static_cast<std::int64_t>(array.values[place] - array.before[place]);
      if (std::abs(change) != std::ssize(members[k])) continue;
      members[k].resize(std::min(members[k].size(), most_flights_to_a_counter));
      for (const Index i : members[k]) flights.push_back({newest[i], {range.array, place}, change > 0 ? "+1" : "−1"});
    }
  }

  /// Where the value that an entry now holds was before.
  std::optional<ArrayEntry> source_of(ArrayEntry entry) const {
    const Inspection::Array& own = inspection.arrays[entry.array];
    const std::uint64_t value = own.values[entry.place];
    const bool is_only_put_in_order = role == StageRole::sort && own.made_by != StageRole::sort;
    return find_shown([&](const Inspection::Array& other, std::size_t place) {
      if (is_only_put_in_order) {
        // A list holds an index once in each of several rows.
        return &other == &own && own.written[place] && own.before[place] == value && share_a_row(entry, place);
      }
      const bool holds_ids = other.value == ArrayInfo::Meaning::particle_id;
      if (is_an_index(own.value)) return holds_ids && other.place == own.value && place == value;
      const bool is_copied = own.value == ArrayInfo::Meaning::particle_id || role == StageRole::sort;
      return is_copied && &other != &own && other.value == own.value && is_an_index(other.place) &&
             other.values[place] == value && (holds_ids || is_sorted_into(entry.place, place));
    });
  }

  bool share_a_row(ArrayEntry entry, std::size_t place) const {
    const auto rows = std::ranges::find(inspection.rows, entry.array, &Inspection::Rows::content);
    if (rows == inspection.rows.end() || rows->by_cell) return true;
    const std::vector<std::uint64_t>& offsets = inspection.arrays[rows->bounds].values;
    return std::ranges::upper_bound(offsets, place) == std::ranges::upper_bound(offsets, entry.place);
  }

  bool is_sorted_into(std::size_t slot, std::size_t index) const {
    return std::ranges::any_of(inspection.rows, [&](const Inspection::Rows& rows) {
      const std::vector<std::uint64_t>& content = inspection.arrays[rows.content].values;
      return slot < content.size() && content[slot] == index;
    });
  }

  void plan_entry(ArrayEntry entry) const {
    const Inspection::Array& array = inspection.arrays[entry.array];
    const std::string value = std::to_string(array.values[entry.place]);
    if (role == StageRole::scan) {
      if (entry.place > 0 && array.values[entry.place - 1] > 0)
        flights.push_back(
            {ArrayEntry{entry.array, entry.place - 1}, entry, std::format("+{}", array.values[entry.place - 1])});
    } else if (const std::optional<ArrayEntry> source = source_of(entry)) {
      if (source != entry) flights.push_back({*source, entry, value});
    } else if (const Position* particle = particle_of(inspection, entry);
               particle != nullptr && role != StageRole::sort) {
      flights.push_back({*particle, entry, value});
    }
  }

  void plan(const EntryRange& range) const {
    const Inspection::Array& array = inspection.arrays[range.array];
    if (array.before.empty() || role == StageRole::clear) return;
    const Inspection::Rows* rows = rows_bounded_by(inspection, range.array);
    if (rows != nullptr && rows->by_cell && (role == StageRole::count || role == StageRole::fill))
      return plan_counters(range, *rows);
    for (std::size_t place = range.first; place < range.first + range.count; ++place) {
      if (array.written[place]) plan_entry({range.array, place});
    }
  }
};

}  // namespace

float Flight::travelled(float share) const {
  return share >= 1 ? 1 : std::clamp((share - start) / flight_share, 0.0F, 1.0F);
}

KernelEffect::KernelEffect(const Inspection& inspection, StageRole role, bool is_before_reorder,
                           std::span<const EntryRange> shown) {
  const FlightPlanner planner{inspection, role, is_before_reorder ? inspection.next : inspection.current, shown,
                              flights_};
  for (const EntryRange& range : shown) {
    const std::size_t first = flights_.size();
    planner.plan(range);
    const auto count = static_cast<float>(flights_.size() - first);
    for (std::size_t k = first; k < flights_.size(); ++k)
      flights_[k].start = (1 - flight_share) * static_cast<float>(k - first) / count;
  }
}

float KernelEffect::progress_of(ArrayEntry entry, float share) const {
  float flights = 0, arrived = 0;
  for (const Flight& flight : flights_) {
    if (flight.to != entry) continue;
    ++flights;
    arrived += flight.travelled(share) >= 1 ? 1.0F : 0.0F;
  }
  return flights > 0 ? arrived / flights : share;
}

std::uint64_t value_on_the_way(const Inspection::Array& array, std::size_t place, float progress) {
  const std::uint64_t after = array.values[place];
  if (array.before.empty() || progress >= 1) return after;
  const std::uint64_t before = array.before[place];
  if (progress <= 0) return before;
  if (is_an_index(array.value) || array.value == ArrayInfo::Meaning::particle_id)
    return progress < 0.5F ? before : after;
  const double change = static_cast<double>(static_cast<std::int64_t>(after - before)) * progress;
  return before + static_cast<std::uint64_t>(std::llround(change));
}

}  // namespace cellglass
