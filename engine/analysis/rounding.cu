#include "engine/analysis/rounding.hpp"

#include <algorithm>
#include <format>

#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

/// The share of the cutoff by which `Cutoff` is drawn in. Float64 keeps the same rule, for the sake of lattices.
constexpr double drawn_in = 0x1p-21;
constexpr std::size_t most_changes = std::size_t{1} << 24;

struct ChangedPair {
  ParticleId low, high;
};

/// "check rounding": a pair that rounding could have carried across the cutoff is measured again in float64.
template <class View>
struct FindChanges {
  Neighbours<View> neighbours;  ///< out to where no pair can be a true one
  Cutoff searched, certain;
  const Vec3d* points;
  Box box;
  double cutoff;
  Rounding::Counts* counts;
  ChangedPair* lost;
  ChangedPair* gained;
  std::size_t room;

  CELLGLASS_HD void operator()(Index i) const {
    const ParticleId own = neighbours.positions[i].id;
    neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float squared) {
      const ParticleId other = neighbours.positions[j].id;
      if (certain.admits(squared) || other < own) return;
      const double cutoffs = distance(points[own], points[other]) / cutoff;
      const bool is_pair = cutoffs < 1 - drawn_in;
      if (is_pair == searched.admits(squared)) return;
      if (fabs(cutoffs - 1) > borderline) atomic_add(counts->clear, 1);
      const std::uint64_t at = atomic_add(is_pair ? counts->lost : counts->gained, 1);
      if (at < room) (is_pair ? lost : gained)[at] = {own, other};
    });
  }

  CELLGLASS_HD double distance(Vec3d a, Vec3d b) const {
    Vec3d images = box.fractions(a) - box.fractions(b);
    for (int axis = 0; axis < 3; ++axis) images[axis] = neighbours.space.is_periodic(axis) ? rint(images[axis]) : 0;
    Vec3d apart = a - b - Vec3d{box.lengths.x, 0, 0} * images.x - Vec3d{box.xy, box.lengths.y, 0} * images.y -
                  Vec3d{box.xz, box.yz, box.lengths.z} * images.z;
    if (box.dimensions == 2) apart.z = 0;
    return length(apart);
  }
};

std::vector<Pair> sorted_pairs(Device& device, const Buffer<ChangedPair>& listed, std::uint64_t count) {
  std::vector<Pair> pairs(std::min<std::size_t>(count, listed.size()));
  device.copy_now(pairs.data(), listed.data(), pairs.size() * sizeof(Pair));
  std::ranges::sort(pairs);
  return pairs;
}

}  // namespace

double worst_rounding(const Box& box) { return (Space(box).is_upright() ? std::sqrt(3.0) : 3) * resolution(box); }

Rounding::Rounding(const Search& search, std::span<const Vec3d> points) : search_(&search) {
  const Particles& particles = search.particles();
  const Box& box = particles.box();
  const double cutoff = search.options().cutoff;
  if (points.size() != particles.size()) throw InputError("these are not the points that the search was made from");
  if (worst_rounding(box) <= drawn_in * cutoff) return;

  Device& device = particles.device();
  const double doubt = worst_rounding(box) + borderline * cutoff;
  const Buffer<Vec3d> originals(device, "points in float64", points);
  Buffer<Counts> counts(device, "flags", 1);
  const auto list_changes = [&](std::size_t room) {
    const Buffer<ChangedPair> lost(device, "pairs", room);
    const Buffer<ChangedPair> gained(device, "pairs", room);
    counts.write({});
    search.with_neighbours_unchecked(cutoff + doubt, [&]<class View>(const Neighbours<View>& neighbours) {
      launch(device, {"check rounding"}, particles.size(),
             FindChanges<View>{neighbours, Cutoff(cutoff), Cutoff(max(cutoff - doubt, 0.0)), originals.data(), box,
                               cutoff, counts.data(), lost.data(), gained.data(), room});
    });
    counts_ = counts.read();
    lost_ = sorted_pairs(device, lost, counts_.lost);
    gained_ = sorted_pairs(device, gained, counts_.gained);
  };
  constexpr std::size_t usual_room = 4096;
  list_changes(usual_room);
  const std::size_t needed = std::max(counts_.lost, counts_.gained);
  if (needed > usual_room && counts_.lost + counts_.gained <= most_changes) list_changes(needed);
}

std::string Rounding::cause() const {
  const Box& box = search_->particles().box();
  const double cutoff = search_->options().cutoff;
  return std::format(
      "the particles span {:.2g} cutoffs, so their 32-bit positions are rounded to {:.2g} ({:.2g}% of the cutoff), and "
      "the search misses {} true pairs and finds {} false ones; look for a stray point, such as a row of zeros",
      std::max({box.lengths.x, box.lengths.y, box.dimensions == 3 ? box.lengths.z : 0}) / cutoff, resolution(box),
      100 * resolution(box) / cutoff, with_commas(counts_.lost), with_commas(counts_.gained));
}

void Rounding::check() const {
  if (changes_pairs()) throw InputError(cause());
}

void Rounding::check_all_are_listed() const {
  if (lost_.size() != counts_.lost || gained_.size() != counts_.gained) throw InputError(cause());
}

std::vector<Pair> Rounding::corrected(std::vector<Pair> pairs) const {
  check_all_are_listed();
  std::erase_if(pairs, [&](const Pair& pair) { return std::ranges::binary_search(gained_, pair); });
  const auto appended = pairs.insert(pairs.end(), lost_.begin(), lost_.end());
  std::inplace_merge(pairs.begin(), appended, pairs.end());
  return pairs;
}

Totals Rounding::corrected(Totals totals) const {
  check_all_are_listed();
  if (lost_.empty() && gained_.empty()) return totals;
  std::vector<Tally> tallies = search_->particles().values_by_id<Tally>("tally");
  for (const Pair& pair : lost_) {
    for (const ParticleId id : pair) ++tallies[id].neighbours;
  }
  for (const Pair& pair : gained_) {
    for (const ParticleId id : pair) --tallies[id].neighbours;
  }
  const auto [fewest, most] = std::ranges::minmax(tallies, {}, &Tally::neighbours);
  totals.neighbours = totals.neighbours + 2 * counts_.lost - 2 * counts_.gained;
  totals.fewest_neighbours = fewest.neighbours;
  totals.most_neighbours = most.neighbours;
  return totals;
}

std::optional<std::string> rounding_warning(const Search& search, std::span<const Vec3d> points) {
  if (worst_rounding(search.particles().box()) <= borderline * search.options().cutoff) return std::nullopt;
  const Rounding rounding(search, points);
  return rounding.changes_pairs() ? std::optional(rounding.cause()) : std::nullopt;
}

}  // namespace cellglass
