// Whole queries: from a million float32 points in random order to the answer in that order, with the build included.
#include <algorithm>
#include <format>
#include <numbers>

#include "app/bench/bench.hpp"
#include "engine/core/random.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/query/query_oracle.hpp"

namespace cellglass {
namespace {

constexpr Index nearest_wanted = 16;

Vec3d uniform_point(Random& random, Index count) {
  const double x = random.uniform(), y = random.uniform(), z = random.uniform();
  return Vec3d{x, y, z} * std::cbrt(count / 0.8442);
}

/// A star cluster of scale 1, cut off at 100.
Vec3d plummer_point(Random& random, Index /*count*/) {
  double radius = HUGE_VAL;
  while (radius > 100) radius = 1 / std::sqrt(std::pow(random.uniform(), -2.0 / 3) - 1);
  const double z = 2 * random.uniform() - 1;
  const double angle = 2 * std::numbers::pi * random.uniform();
  return Vec3d{std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z} * radius;
}

struct Cloud {
  const char* name;
  Vec3d (*point)(Random&, Index);
  double cutoff;
  std::array<double, 3> most_us;  ///< for each Asked
};
enum class Asked : std::uint8_t { count, list, nearest };

struct Answer {
  Buffer<Index> counts;
  NeighbourLists lists;
  NearestLists nearest;
};

Answer ask(NeighbourIndex& index, Asked asked, double cutoff) {
  if (asked == Asked::count) return {.counts = index.count({cutoff})};
  if (asked == Asked::list) return {.lists = index.list({cutoff})};
  return {.nearest = index.nearest(nearest_wanted)};
}

/// The same for the same neighbours: in any order or, for the nearest, only in the same one.
std::uint64_t digest_of(Asked asked, std::span<const Index> row) {
  std::uint64_t digest = asked == Asked::count ? row.size() : 0;
  for (const Index j : asked == Asked::count ? row.first(0) : row)
    digest = asked == Asked::list ? digest + scramble(j + 1) : scramble(digest + j + 1);
  return digest;
}

std::vector<std::uint64_t> digests_of(Asked asked, const Answer& answer, Index rows) {
  if (asked == Asked::count) {
    const std::vector<Index> counts = answer.counts.download();
    return {counts.begin(), counts.end()};
  }
  const bool is_list = asked == Asked::list;
  const std::vector<Index> indices = (is_list ? answer.lists.indices : answer.nearest.indices).download();
  const std::vector<std::uint64_t> offsets = is_list ? answer.lists.offsets.download() : std::vector<std::uint64_t>();
  const auto start = [&](std::size_t row) { return indices.data() + (is_list ? offsets[row] : row * nearest_wanted); };
  std::vector<std::uint64_t> digests(rows);
  for (Index row = 0; row < rows; ++row) digests[row] = digest_of(asked, {start(row), start(row + 1)});
  return digests;
}

/// The baseline is the tree with plain kernels. Every row must agree with it, and a sample with brute force.
void measure_query(const Bench& bench, const Cloud& cloud, Asked asked, BenchRow& row) {
  const auto count = static_cast<Index>(row.items);
  std::vector<Vec3> points(count);
  for (Index i = 0; i < count; ++i) {
    Random random(3, i);
    points[i] = cloud.point(random, count).as<float>();
  }
  DeviceOptions options = bench.device;
  options.pooled = true;
  Device device(options);
  const Buffer<Vec3> given(device, "points", points);

  std::vector<std::uint64_t> digests;
  const auto time = [&](const IndexOptions& with) {
    const double median = median_us(device, [&] {
      NeighbourIndex index(device, Numbers::of(given), {}, with);
      ask(index, asked, cloud.cutoff);
    });
    NeighbourIndex index(device, Numbers::of(given), {}, with);
    const Answer answer = ask(index, asked, cloud.cutoff);
    row.bytes = device.allocator().bytes_in_use();
    if (asked != Asked::nearest) row.note = index.prepare({cloud.cutoff}).structure_name();
    const std::vector<std::uint64_t> found = digests_of(asked, answer, count);
    row.verified = std::exchange(digests, found) == found;
    return median;
  };
  row.baseline_us = time({.structure = Tree::name, .kernels = Kernels::plain});
  row.median_us = time({});

  const QueryOracle oracle{.points = Numbers::of(&points[0].x, count, 3), .query = {cloud.cutoff}};
  for (Index i = 0; i < count; i += count / 16)
    row.verified &=
        digests[i] == digest_of(asked, asked == Asked::nearest ? oracle.nearest(i, nearest_wanted) : oracle.within(i));
}

}  // namespace

void bench_queries(const Bench& bench) {
  constexpr Cloud clouds[] = {{"uniform", uniform_point, 2.5, {400, 900, 1400}},
                              {"plummer", plummer_point, 0.02, {300, 550, 3000}}};
  for (const auto& [name, asked] :
       {std::pair{"count", Asked::count}, {"list", Asked::list}, {"nearest", Asked::nearest}}) {
    for (const Cloud& cloud : clouds) {
      bench.row(std::format("query/{}/{}", name, cloud.name), 1'000'000,
                {.most_us = cloud.most_us[static_cast<int>(asked)]},
                [&](BenchRow& row) { measure_query(bench, cloud, asked, row); });
    }
  }
}

}  // namespace cellglass
