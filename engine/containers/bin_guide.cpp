#include "engine/containers/bin_guide.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace cellglass {
namespace {

template <class Sample>
BinGuide with_offset(std::span<const Sample> levels, Index slots, float offset) {
  const auto bits_at = [&](Sample level) { return std::max(bits_of(static_cast<float>(level) + offset), 0); };
  BinGuide guide{offset, bits_at(levels.front()), bits_at(levels.back())};
  while (guide.slot_of(levels.back()) >= slots) ++guide.shift;
  return guide;
}

/// The comparisons that samples would need, if there were one at each level.
template <class Sample>
double cost_of(const BinGuide& guide, std::span<const Sample> levels) {
  double cost = 0;
  for (std::size_t first = 0, last = 0; first < levels.size(); first = last) {
    while (last < levels.size() && guide.slot_of(levels[last]) == guide.slot_of(levels[first])) ++last;
    cost += static_cast<double>((last - first) * std::bit_width(last - first));
  }
  // Of two that are alike, the one with more slots leaves more samples with no comparison at all.
  return cost + 1.0 / (guide.slot_of(levels.back()) + 1);
}

}  // namespace

template <class Sample>
BinGuide BinGuide::fitted_to(std::span<const Sample> levels, Index slots, std::vector<std::uint32_t>& table) {
  const double low = levels.front();
  const double range = levels.back() - low;
  BinGuide best = with_offset(levels, slots, 0);
  double least = cost_of(best, levels);
  for (int halvings = 0; halvings <= 24; halvings += 2) {
    const auto offset = static_cast<float>(std::clamp(std::ldexp(range, -halvings) - low, -3e38, 3e38));
    const BinGuide guide = with_offset(levels, slots, offset);
    if (const double cost = cost_of(guide, levels); cost < least) {
      best = guide;
      least = cost;
    }
  }

  best.first_slot = static_cast<Index>(table.size());
  for (std::uint32_t slot = 0, before = 0; slot <= best.slot_of(levels.back()); ++slot) {
    std::uint32_t own = 0;
    while (before + own < levels.size() && best.slot_of(levels[before + own]) == slot) ++own;
    table.push_back(before | own << 16);
    before += own;
  }
  return best;
}

template BinGuide BinGuide::fitted_to(std::span<const float>, Index, std::vector<std::uint32_t>&);
template BinGuide BinGuide::fitted_to(std::span<const std::int32_t>, Index, std::vector<std::uint32_t>&);

}  // namespace cellglass
