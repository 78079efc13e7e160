#include "engine/analysis/radial_distribution.hpp"

#include <numbers>

#include "engine/analysis/edge_effect.hpp"
#include "engine/core/random.hpp"
#include "engine/device/reduce.hpp"

namespace cellglass {
namespace {

/// "g(r)": memory is cut into as many equal stretches as there are centres, and each draws one from its own. So every
/// particle is as likely as any other, wherever the structure has put it.
template <class View>
struct CountDistances {
  Neighbours<View> neighbours;
  std::uint64_t particles, centres, seed;
  HistogramView<float> histogram;

  CELLGLASS_HD void operator()(Index stretch) const {
    const auto centre = static_cast<Index>((stretch * particles + Random(seed, stretch).bits() % particles) / centres);
    neighbours.for_each(centre, [&](Index /*j*/, Vec3 /*separation*/, float squared) {
      warp_aggregated_add<1>(histogram.counters,
                             find_bin(histogram.levels, histogram.bins(0), std::sqrt(squared)).counter);
    });
  }
};

struct ExtentOfOne {
  const Position* positions;
  CELLGLASS_HD TickRange operator()(Index i) const { return {positions[i].ticks, positions[i].ticks}; }
};

Edges<float> edges_to(double radius, const Box& box) {
  return Edges<float>::even(0, static_cast<float>(min(radius, box.largest_cutoff() * (1 - 1e-6))),
                            PairDistribution::bins);
}

}  // namespace

PairDistribution::PairDistribution(const Search& search, double radius)
    : histogram_(search.particles().device(), {edges_to(radius, search.particles().box())}),
      extent_(search.particles().device(), "flags", 1),
      box_(search.particles().box()) {}

void PairDistribution::count(const Search& search, Index most_centres) {
  const Particles& particles = search.particles();
  if (std::exchange(box_, particles.box()) != particles.box()) filled_ = {};
  particles_ = particles.size();
  centres_ = min(particles_, most_centres);
  fill(particles.device(), "g(r)", histogram_.view().counters, histogram_.view().counter_count(), 0);
  if (box_.is_open(0) || box_.is_open(1) || box_.is_open(2))
    reduce(particles.device(), {"g(r)"}, particles_, ExtentOfOne{particles.positions().current}, extent_.data());
  search.with_neighbours_within(radius(), [&]<class View>(const Neighbours<View>& neighbours) {
    launch(particles.device(), {"g(r)"}, centres_,
           CountDistances<View>{neighbours, particles_, centres_, draws_++, histogram_.view()});
  });
}

void PairDistribution::add(std::span<const std::uint32_t> counters, double memory) {
  add(counters, memory, extent_.read());
}

void PairDistribution::add(std::span<const std::uint32_t> counters, double memory, const TickRange& extent) {
  Vec3d filled{1, 1, 1};
  for (int axis = 0; axis < 3; ++axis) {
    if (box_.is_open(axis))
      filled[axis] = std::ldexp(extent.high[axis] - extent.low[axis] + 1.0, -Space(box_).tick_bits(axis));
  }
  if (filled != filled_) fit_ideal_gas(filled);
  for (Index bin = 0; bin < bins; ++bin) {
    sums_[bin] = sums_[bin] * memory + counters[bin];
    ideal_sums_[bin] = ideal_sums_[bin] * memory + centres_ * (particles_ - 1.0) * chances_[bin];
  }
}

void PairDistribution::fit_ideal_gas(Vec3d filled) {
  const auto ball = [&](Index edge) {
    return std::numbers::pi * (box_.dimensions == 3 ? 4.0 / 3 : 1) * std::pow(edge * radius() / bins, box_.dimensions);
  };
  filled_ = filled;
  const double volume = box_.volume() * filled.x * filled.y * filled.z;
  for (Index bin = 0; bin < bins; ++bin)
    chances_[bin] = (ball(bin + 1) - ball(bin)) * share_of_shell_inside(box_, filled, r(bin)) / volume;
}

double PairDistribution::g(Index bin) const { return ideal_sums_[bin] > 0 ? sums_[bin] / ideal_sums_[bin] : 0; }

}  // namespace cellglass
