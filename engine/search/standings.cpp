#include "engine/search/standings.hpp"

#include <algorithm>

namespace cellglass {

RaceTime time_repeats(Device& device, const std::function<void()>& prepare, const std::function<void()>& work) {
  const auto start = device.backend().make_marker();
  const auto stop = device.backend().make_marker();
  std::vector<double> times;
  for (double spent = 0; times.size() < 4 || (times.size() < 16 && spent < 2e5); spent += times.back()) {
    prepare();
    start->place();
    work();
    stop->place();
    stop->wait();
    times.push_back(stop->microseconds_since(*start));
  }
  times.erase(times.begin());
  std::ranges::sort(times);
  return {times[times.size() / 2], times.front(), times.back()};
}

bool within_noise(const RaceEntry& faster, const RaceEntry& slower, double queries_per_build) {
  return slower.build.low + queries_per_build * slower.query.low <=
             faster.build.high + queries_per_build * faster.query.high ||
         slower.cost(queries_per_build) <= 1.05 * faster.cost(queries_per_build);
}

void put_in_order(std::vector<RaceEntry>& rows, const RaceReport& result) {
  for (RaceEntry& row : rows) row.verified &= result.rounding.empty();
  std::ranges::stable_sort(rows, {}, [&](const RaceEntry& row) { return row.rank(result.queries_per_build); });
  // The sample vouches for the first; every other must find the same number of pairs as well.
  for (RaceEntry& row : rows) row.verified &= row.pairs == rows[0].pairs;
  for (RaceEntry& row : std::span(rows).subspan(1)) {
    row.tied = row.verified && within_noise(rows[0], row, result.queries_per_build);
    rows[0].tied |= row.tied;
  }
}

}  // namespace cellglass
