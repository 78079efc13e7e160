#include "engine/analysis/pair_counts.hpp"

#include <numbers>

#include "engine/analysis/edge_effect.hpp"
#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

CELLGLASS_HD Index place_of_pair(Index a, Index b) { return max(a, b) * (max(a, b) + 1) / 2 + min(a, b); }

/// "pairs": few counters would have every thread queue for them, so there are several copies, which threads take by
/// turns.
template <class View>
struct CountPairs {
  Neighbours<View> neighbours;
  ColumnView species;
  Index bins, counters, copies;
  double bins_per_length;
  std::uint64_t* counts;

  CELLGLASS_HD void operator()(Index i) const {
    const Index own = species ? species.at<Index>(i) : 0;
    std::uint64_t* copy = counts + std::size_t{i / 32 % copies} * counters;
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float squared) {
      if (j < i) return;
      const Index bin = min(static_cast<Index>(std::sqrt(static_cast<double>(squared)) * bins_per_length), bins - 1);
      add_one(copy, place_of_pair(own, species ? species.at<Index>(j) : 0) * bins + bin);
    });
  }
};

/// With no species, all the particles are of one, which has no name.
std::vector<std::string> species_names_of(const Particles& particles) {
  return particles.data() && !particles.data()->species.empty() ? particles.data()->species
                                                                : std::vector<std::string>(1);
}

}  // namespace

std::string name_of_pair(const std::string& one, const std::string& other) {
  return one.empty() ? "" : std::min(one, other) + '-' + std::max(one, other);
}

std::map<std::string, std::vector<std::uint64_t>> count_pairs(const Search& search, std::size_t bins) {
  const Particles& particles = search.particles();
  const std::vector<std::string> names = species_names_of(particles);
  const auto species = static_cast<Index>(names.size());
  const std::size_t counters = place_of_pair(species, 0) * bins;
  if (bins == 0 || counters > 1 << 24)
    throw InputError(with_commas(counters) +
                     " bins in all is outside the limit of 1 to 16,777,216; use fewer bins or species");
  const std::size_t copies = clamped<std::size_t>((1 << 16) / counters, 1, 256);
  const Buffer<std::uint64_t> on_device(particles.device(), "pair counts", counters * copies);
  const double cutoff = search.options().cutoff;
  search.with_neighbours_within(cutoff, [&]<class View>(const Neighbours<View>& neighbours) {
    launch(particles.device(), {"pairs"}, particles.size(),
           CountPairs<View>{neighbours, names[0].empty() ? ColumnView() : particles.column("species"),
                            static_cast<Index>(bins), static_cast<Index>(counters), static_cast<Index>(copies),
                            static_cast<double>(bins) / cutoff, on_device.data()});
  });
  std::vector<std::uint64_t> counts = on_device.download();
  for (std::size_t k = counters; k < counts.size(); ++k) counts[k % counters] += counts[k];

  std::map<std::string, std::vector<std::uint64_t>> by_name;
  for (Index a = 0; a < species; ++a) {
    for (Index b = 0; b <= a; ++b) {
      const std::uint64_t* first = counts.data() + place_of_pair(a, b) * bins;
      by_name[name_of_pair(names[a], names[b])].assign(first, first + bins);
    }
  }
  return by_name;
}

std::vector<double> ExactPairDistribution::chances(const Particles& particles) const {
  const Box& box = particles.box();
  Vec3d filled{1, 1, 1};
  if (box.is_open(0) || box.is_open(1) || box.is_open(2)) {
    Vec3d low{1, 1, 1};
    Vec3d high;
    for (const Vec3d& point : particles.points()) {
      const Vec3d shares = box.fractions(point);
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = min(low[axis], shares[axis]);
        high[axis] = max(high[axis], shares[axis]);
      }
    }
    for (int axis = 0; axis < 3; ++axis) filled[axis] = box.is_open(axis) ? max(high[axis] - low[axis], 1e-9) : 1;
  }
  const auto ball = [&](std::size_t edge) {
    const double radius = static_cast<double>(edge) * cutoff_ / static_cast<double>(bins_);
    return std::numbers::pi * (box.dimensions == 3 ? 4.0 / 3 : 1) * std::pow(radius, box.dimensions);
  };
  const double volume = box.volume() * filled.x * filled.y * filled.z;
  std::vector<double> chances(bins_);
  for (std::size_t bin = 0; bin < bins_; ++bin)
    chances[bin] = (ball(bin + 1) - ball(bin)) * share_of_shell_inside(box, filled, r(bin)) / volume;
  return chances;
}

void ExactPairDistribution::add(const Search& search) {
  const Particles& particles = search.particles();
  cutoff_ = search.options().cutoff;
  const auto counted = count_pairs(search, bins_);
  const std::vector<double> chance = chances(particles);
  const std::vector<std::string> names = species_names_of(particles);
  const std::vector<std::uint64_t> members =
      names[0].empty() ? std::vector<std::uint64_t>{particles.size()} : particles.data()->species_counts();
  for (std::size_t a = 0; a < names.size(); ++a) {
    for (std::size_t b = 0; b <= a; ++b) {
      const auto count = static_cast<double>(members[a]);
      const double pairs = a == b ? count * (count - 1) / 2 : count * static_cast<double>(members[b]);
      const std::string name = name_of_pair(names[a], names[b]);
      for (const std::string& key : std::set<std::string>{name, ""}) {
        std::vector<Sums>& sums = sums_[key];
        sums.resize(bins_);
        for (std::size_t bin = 0; bin < bins_; ++bin) {
          sums[bin].counted += static_cast<double>(counted.at(name)[bin]);
          sums[bin].ideal += pairs * chance[bin];
        }
      }
    }
  }
}

std::vector<std::string> ExactPairDistribution::pairs() const {
  std::vector<std::string> names;
  for (const auto& [name, sums] : sums_) {
    if (!name.empty()) names.push_back(name);
  }
  return names;
}

double ExactPairDistribution::g(std::size_t bin, const std::string& pair) const {
  const Sums& sums = sums_.at(pair)[bin];
  return sums.ideal > 0 ? sums.counted / sums.ideal : 0;
}

}  // namespace cellglass
