#include "engine/query/query_oracle.hpp"

#include <algorithm>

namespace cellglass {
namespace {

/// Calls `visit(shift, distance)` for each image of a separation whose fractions are within `most`.
template <class Visit>
void for_each_image(const Lattice& lattice, Vec3d separation, Vec3d most, Visit visit) {
  const auto visit_at = [&](Shift shift) {
    const Vec3d image = lattice.shifted(separation, shift);
    visit(shift, std::sqrt(Lattice::sum_of_products(image, image)));
  };
  if (!lattice.repeats()) return visit_at({});
  const Vec3d fractions = lattice.fractions(separation);
  Shift first;
  Shift last;
  for (int axis = 0; axis < 3; ++axis) {
    first[axis] = static_cast<std::int32_t>(std::ceil(-fractions[axis] - most[axis] - 1e-4));
    last[axis] = static_cast<std::int32_t>(std::floor(-fractions[axis] + most[axis] + 1e-4));
  }
  for (int x = first.x; x <= last.x; ++x) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int z = first.z; z <= last.z; ++z) visit_at({x, y, z});
    }
  }
}

}  // namespace

std::vector<Index> QueryOracle::within(Index row) const {
  const bool is_a_point = !query.queries.is_given();
  const Vec3d from = (is_a_point ? points : query.queries).point(row);
  const double own_radius = (is_a_point ? radii : query.query_radii).at_or_zero(row);
  const Vec3d per_length = lattice.fractions_within(1);
  std::vector<Index> found;
  for (Index j = query.half ? row : 0; j < points.rows; ++j) {
    const double limit = query.cutoff + (own_radius + radii.at_or_zero(j));
    for_each_image(lattice, points.point(j) - from, per_length * limit, [&](Shift s, double distance) {
      const bool is_forwards = std::tuple(s.x, s.y, s.z) > std::tuple(0, 0, 0);
      const bool is_left_out = is_a_point && j == row && (query.half ? !is_forwards : s == Shift());
      if (distance < limit && !is_left_out) found.push_back(j);
    });
  }
  return found;
}

std::vector<Index> QueryOracle::nearest(Index row, Index k) const {
  const bool is_a_point = !query.queries.is_given();
  const Vec3d from = (is_a_point ? points : query.queries).point(row);
  const Vec3d most = lattice.fractions_to_nearest_image();
  std::vector<std::pair<double, Index>> all(points.rows);
  for (Index j = 0; j < points.rows; ++j) {
    all[j] = {HUGE_VAL, j};
    if (is_a_point && j == row) continue;
    for_each_image(lattice, points.point(j) - from, most,
                   [&](Shift /*shift*/, double distance) { all[j].first = min(all[j].first, distance); });
  }
  std::ranges::partial_sort(all, all.begin() + k);
  std::vector<Index> found(k);
  for (Index place = 0; place < k; ++place) found[place] = all[place].second;
  return found;
}

}  // namespace cellglass
