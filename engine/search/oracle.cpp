#include "engine/search/oracle.hpp"

#include <algorithm>

namespace cellglass {

Oracle::Oracle(std::span<const Vec3d> points, const Box& box, double cutoff, std::uint64_t most_tests) {
  const auto count = static_cast<Index>(points.size());
  const std::uint64_t affordable = std::clamp<std::uint64_t>(most_tests / std::max(count, 1U), 32, 20'000);
  stride_ = static_cast<Index>(std::max<std::uint64_t>((count + affordable - 1) / affordable, 1));
  checked_ = (count + stride_ - 1) / stride_;

  const double doubt = borderline * cutoff;
  std::vector<Vec3d> fractions(count);
  std::ranges::transform(points, fractions.begin(), [&](Vec3d point) { return box.fractions(point); });
  const Vec3d periodic = Vector3<bool>{box.is_periodic(0), box.is_periodic(1), box.is_periodic(2)}.as<double>();
  const auto whole = [](double x) { return x + 0x1.8p52 - 0x1.8p52; };  // rounds, with no call to the library

#pragma omp parallel for schedule(dynamic)
  for (Index sample = 0; sample < checked_; ++sample) {
    const Index i = sample * stride_;
    std::vector<std::pair<Index, double>> near;
    for (Index j = 0; j < count; ++j) {
      const Vec3d f = fractions[i] - fractions[j];
      const Vec3d images{periodic.x * whole(f.x), periodic.y * whole(f.y), periodic.z * whole(f.z)};
      Vec3d separation = points[i] - points[j] - box.along_edges(images);
      if (box.dimensions == 2) separation.z = 0;
      const double squared = dot(separation, separation);
      if (squared < (cutoff + doubt) * (cutoff + doubt) && j != i) near.emplace_back(j, std::sqrt(squared));
    }
#pragma omp critical
    for (const auto& [j, distance] : near) {
      possible_.push_back({i, j});
      if (distance < cutoff - doubt) certain_.push_back({i, j});
    }
  }
  std::ranges::sort(certain_);
  std::ranges::sort(possible_);
}

bool Oracle::agrees_with(const Search& search) const {
  const std::vector<Pair> found = search.neighbours_of_every(stride_);
  return std::ranges::includes(found, certain_) && std::ranges::includes(possible_, found);
}

}  // namespace cellglass
