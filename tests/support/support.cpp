#include "tests/support/support.hpp"

#include <format>
#include <fstream>

#include "engine/core/random.hpp"

namespace cellglass {

void OnDevice::SetUp() {
  try {
    device_ = std::make_unique<Device>(options());
  } catch (const DeviceError& error) {
    GTEST_SKIP() << error.what();
  }
}

Path reference_data() {
  const char* folder = std::getenv("CELLGLASS_REFERENCE_DATA");
  return folder != nullptr && exists(Path(folder) / "pairs.csv") ? absolute(Path(folder)) : Path();
}

Scratch::Scratch() {
  std::string pattern = (std::filesystem::temp_directory_path() / "cellglass test XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make " + pattern);
  path_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

Path Scratch::write(const Path& name, std::string_view bytes) const {
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string lattice_cloud(int side) {
  std::string cloud;
  for (int k = 0; k < side * side * side; ++k) {
    const Vec3d site = Vector3<int>{k % side, k / side % side, k / side / side}.as<double>() * 0.02;
    cloud += std::format("{},{},{}\n", 500 + site.x, site.y, site.z);
  }
  return cloud;
}

std::vector<Vec3d> uniform_points(const Box& box, Index count, std::uint64_t seed) {
  std::vector<Vec3d> points(count);
  for (Index i = 0; i < count; ++i) {
    Random random(seed, i);
    points[i] = box.point_at({random.uniform(), random.uniform(), box.dimensions == 3 ? random.uniform() : 0});
  }
  return points;
}

double image_distance(const Box& box, Vec3d a, Vec3d b) {
  const std::array<Vec3d, 3> edges{
      {{box.lengths.x, 0, 0}, {box.xy, box.lengths.y, 0}, {box.xz, box.yz, box.lengths.z}}};
  Vec3d near = a - b;
  for (int axis = 2; axis >= 0; --axis) {
    if (box.is_periodic(axis)) near -= edges[axis] * std::round(near[axis] / box.lengths[axis]);
  }
  const Vector3<int> reach = Vector3<bool>{box.is_periodic(0), box.is_periodic(1), box.is_periodic(2)}.as<int>();
  double least = HUGE_VAL;
  for (int i = -reach.x; i <= reach.x; ++i) {
    for (int j = -reach.y; j <= reach.y; ++j) {
      for (int k = -reach.z; k <= reach.z; ++k) {
        const Vec3d image = near + edges[0] * i + edges[1] * j + edges[2] * k;
        least = std::min(least, dot(image, image));
      }
    }
  }
  return std::sqrt(least);
}

std::vector<Pair> true_pairs(const Box& box, std::span<const Vec3d> points, double cutoff) {
  std::vector<Pair> pairs;
  for (ParticleId i = 0; i < points.size(); ++i) {
    for (ParticleId j = i + 1; j < points.size(); ++j) {
      if (image_distance(box, points[i], points[j]) < cutoff) pairs.push_back({i, j});
    }
  }
  return pairs;
}

std::vector<Pair> found_pairs(Device& device, const Box& box, std::span<const Vec3d> points,
                              const SearchOptions& options) {
  Particles particles(device, box.enclosing(points, options.cutoff), points);
  Search search(particles, options);
  search.build();
  return search.pairs();
}

}  // namespace cellglass
