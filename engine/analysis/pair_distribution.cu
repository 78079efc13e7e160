#include "engine/analysis/pair_distribution.hpp"

#include <numbers>

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

template <class View>
struct CountDistances {
  Neighbours<View> neighbours;
  Index stride;
  HistogramView<float> histogram;

  CELLGLASS_HD void operator()(Index centre) const {
    neighbours.for_each(centre * stride, [&](Index /*j*/, Vec3 /*separation*/, float squared) {
      take_ticket<1>(histogram.counters, find_bin(histogram.levels, histogram.bins(0), std::sqrt(squared)).counter);
    });
  }
};

Edges<float> edges_to(double radius, const Box& box) {
  return Edges<float>::even(0, static_cast<float>(lesser(radius, box.largest_cutoff() * (1 - 1e-6))),
                            PairDistribution::bins);
}

}  // namespace

PairDistribution::PairDistribution(const Search& search, double radius)
    : histogram_(search.particles().device(), {edges_to(radius, search.particles().box())}),
      dimensions_(search.particles().box().dimensions) {}

void PairDistribution::count(const Search& search, Index most_centres) {
  const Particles& particles = search.particles();
  const Index centres = lesser(particles.size(), most_centres);
  ideal_ = centres * (particles.size() - 1.0) / particles.box().volume();
  fill(particles.device(), "g(r)", histogram_.view().counters, histogram_.view().counter_count(), 0);
  search.with_neighbours_within(radius(), [&]<class View>(const Neighbours<View>& neighbours) {
    launch(particles.device(), {"g(r)"}, centres,
           CountDistances<View>{neighbours, particles.size() / greater<Index>(centres, 1), histogram_.view()});
  });
}

void PairDistribution::add(std::span<const std::uint32_t> counters, double memory) {
  for (Index bin = 0; bin < bins; ++bin) sums_[bin] = sums_[bin] * memory + counters[bin];
  ideal_sum_ = ideal_sum_ * memory + ideal_;
}

double PairDistribution::g(Index bin) const {
  const auto ball = [&](Index edge) {
    return std::numbers::pi * (dimensions_ == 3 ? 4.0 / 3 : 1) * std::pow(edge * radius() / bins, dimensions_);
  };
  return ideal_sum_ > 0 ? sums_[bin] / (ideal_sum_ * (ball(bin + 1) - ball(bin))) : 0;
}

}  // namespace cellglass
