#include "engine/query/within.hpp"
#include "tests/engine/search/any_query.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Callbacks);

/// No atomics, since one thread makes all the calls for a query.
struct AddUpNeighbours {
  double* sums;

  CELLGLASS_HD static double worth(Index index, Shift shift, double distance) {
    return index + 1000.0 * (shift.x + 3 * shift.y + 9 * shift.z) + distance;
  }
  CELLGLASS_HD void operator()(Index query, const Neighbour& found) const {
    sums[query] += worth(found.index, found.shift, found.distance) + length(found.separation);
  }
};

TEST_P(Callbacks, HearOfEveryPairOnce) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const AnyQuery given(seed, device());
    NeighbourIndex index = given.index({.structure = seed % 2 == 0 ? "auto" : "tree"});
    const Buffer<double> sums(device(), "sums", given.askers().size());
    for_each_neighbour(index, given.within(), AddUpNeighbours{sums.data()});
    const std::vector<double> found = sums.download();
    for (Index row = 0; row < found.size(); ++row) {
      double expected = 0;
      for (const auto& [j, x, y, z, distance] : given.true_row(row))
        expected += AddUpNeighbours::worth(j, {x, y, z}, distance) + distance;
      ASSERT_NEAR(found[row], expected, 1e-5 + 1e-13 * std::abs(expected)) << "seed " << seed << ", row " << row;
    }
  }
}

}  // namespace
}  // namespace cellglass
