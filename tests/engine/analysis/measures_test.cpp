#include "engine/analysis/measures.hpp"

#include <numbers>
#include <numeric>

#include "engine/analysis/pair_counts.hpp"
#include "engine/physics/recipe.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Measures);

std::vector<double> measured(const Search& search, const std::string& name, double bond_length) {
  measure(search, std::array{name}, bond_length);
  return search.particles().column_by_id(name);
}

/// Every third is an O, and the others H.
std::shared_ptr<const ParticleData> two_species(std::size_t count) {
  ParticleData data{count, {"H", "O"}, std::vector<std::uint32_t>(count)};
  for (std::size_t k = 0; k < count; k += 3) data.species_of[k] = 1;
  return std::make_shared<const ParticleData>(std::move(data));
}

// The figures are those of Steinhardt, Nelson and Ronchetti (1983), to more digits.
TEST_P(Measures, OfOrderHaveTheirPublishedValuesInLattices) {
  const auto expect = [&](const Layout& layout, double bond, const char* name, double value) {
    Particles particles(device(), layout.box, layout.points);
    Search search(particles, {.cutoff = 1});
    search.build();
    EXPECT_THAT(measured(search, name, bond), testing::Each(testing::DoubleNear(value, 1e-5))) << name;
  };
  const Layout fcc = fill_box_with_crystal(Box::with(Boundary::periodic, {4, 4, 4}), 256);
  expect(fcc, 0.8, "q4", 0.190941);
  expect(fcc, 0.8, "q6", 0.574524);
  expect(fcc, 0.8, "coordination", 12);
  const Layout cubic = fill_regions({}, 64);
  expect(cubic, 1.1, "q4", 0.763763);
  expect(cubic, 1.1, "q6", 0.353553);
  expect(fill_box_with_crystal(Box::with(Boundary::periodic, {4, 4 * std::numbers::sqrt3, 0}), 32), 1.2, "psi6", 1);
  expect(fill_regions({.box = Box::with(Boundary::periodic, {1, 1, 0})}, 16), 1.1, "psi6", 0);
}

TEST_P(Measures, OfClustersAndCoordinationAreThoseOfBruteForce) {
  Box box = Box::with(Boundary::periodic, {7, 8, 9});
  box.xy = 2;
  const std::vector<Vec3d> points = uniform_points(box, 400, 3);
  const auto data = two_species(points.size());
  const double bond = 0.9;
  const std::vector<Pair> bonds = true_pairs(box, points, bond);
  std::vector<double> lowest(points.size());
  std::iota(lowest.begin(), lowest.end(), 0);
  for (std::vector<double> before; before != lowest;) {
    before = lowest;
    for (const auto& [i, j] : bonds) lowest[i] = lowest[j] = std::min(lowest[i], lowest[j]);
  }
  std::vector<double> sizes(points.size());
  std::vector<double> oxygens(points.size());
  for (std::size_t k = 0; k < sizes.size(); ++k) sizes[k] = static_cast<double>(std::ranges::count(lowest, lowest[k]));
  for (const auto& [i, j] : bonds) {
    oxygens[i] += data->species_of[j];
    oxygens[j] += data->species_of[i];
  }
  ASSERT_GT(std::ranges::max(sizes), 20);
  for (const std::string& structure : structure_names()) {
    Particles particles(device(), box, points);
    particles.attach(data);
    Search search(particles, {.cutoff = 1.5, .structure = structure});
    search.build();
    EXPECT_EQ(measured(search, "cluster", bond), lowest) << structure;
    EXPECT_EQ(measured(search, "cluster_size", bond), sizes) << structure;
    EXPECT_EQ(measured(search, "coordination_O", bond), oxygens) << structure;
  }
}

TEST_P(Measures, OfGForEachPairOfSpeciesAreThoseOfBruteForce) {
  const Box box = Box::with(Boundary::periodic, {6, 7, 8});
  const std::vector<Vec3d> points = uniform_points(box, 300, 5);
  Particles particles(device(), box, points);
  particles.attach(two_species(points.size()));
  Search search(particles, {.cutoff = 2.5});
  search.build();
  ExactPairDistribution distribution(5);
  distribution.add(search);
  std::map<std::string, std::array<double, 5>> counts;
  for (const auto& [i, j] : true_pairs(box, points, 2.5)) {
    const auto bin = static_cast<std::size_t>(2 * image_distance(box, points[i], points[j]));
    ++counts[""][bin];
    ++counts[std::array{"H-H", "H-O", "O-O"}[(i % 3 == 0 ? 1 : 0) + (j % 3 == 0 ? 1 : 0)]][bin];
  }
  for (const auto& [name, pairs] :
       {std::pair{"", 300 * 299 / 2}, {"H-H", 200 * 199 / 2}, {"H-O", 200 * 100}, {"O-O", 100 * 99 / 2}}) {
    for (std::size_t bin = 0; bin < 5; ++bin) {
      const double shell = std::numbers::pi / 6 * (std::pow(bin + 1, 3) - std::pow(bin, 3));
      EXPECT_NEAR(distribution.g(bin, name), counts[name][bin] * box.volume() / (pairs * shell), 1e-9) << name << bin;
    }
  }
}

}  // namespace
}  // namespace cellglass
