#include "engine/containers/histogram.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <ranges>

#include "engine/core/random.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

using testing::ElementsAre;

TEST_ON_BOTH_BACKENDS(Histograms);

constexpr std::array methods{HistogramMethod::tuned, HistogramMethod::plain, HistogramMethod::cub};

/// Bins, then below, above and NaN, after checking that every method agrees.
template <class Sample>
std::vector<std::uint32_t> counted(Device& device, const std::vector<Edges<Sample>>& edges,
                                   const std::vector<Sample>& values, Samples<Sample> region = {}) {
  const Buffer<Sample> samples(device, "test", values);
  if (region.rows == 1) region.items_per_row = static_cast<Index>(values.size() / edges.size());
  region.first = samples.data();
  Histogram<Sample> histogram(device, edges);
  std::vector<std::uint32_t> result;
  for (const HistogramMethod method : methods) {
    histogram.count("test", region, method);
    if (method == methods[0]) result = histogram.download();
    EXPECT_EQ(histogram.download(), result) << "method " << static_cast<int>(method);
    EXPECT_EQ(histogram.channel(result, 0).total(), region.items());
  }
  return result;
}

template <class Sample>
std::vector<std::uint32_t> by_upper_bound(const Edges<Sample>& edges, const std::vector<Sample>& values) {
  std::vector<std::uint32_t> counts(edges.bins() + 3);
  for (const Sample value : values) {
    const auto after = std::ranges::upper_bound(edges.levels(), value) - edges.levels().begin();
    ++counts[std::isnan(value)      ? edges.bins() + 2
             : after == 0           ? edges.bins()
             : after > edges.bins() ? after
                                    : after - 1];
  }
  return counts;
}

TEST_P(Histograms, IntegerBinsNeedNotDivideTheRange) {
  EXPECT_THAT(counted<std::int32_t>(device(), {Edges<std::int32_t>::even(0, 12, 7)}, {2, 6, 7, 2, 3, 0, 2, 2, 6, 999}),
              ElementsAre(1, 5, 0, 2, 1, 0, 0, 0, 1, 0));
}

TEST_P(Histograms, TheTopEdgeIsAbove) {
  EXPECT_THAT(counted<float>(device(), {Edges<float>::even(0, 1, 2)}, {0, 0.5F, 1}), ElementsAre(1, 1, 0, 1, 0));
}

TEST_P(Histograms, CountBelowAboveAndNaN) {
  EXPECT_THAT(
      counted<float>(device(), {Edges<float>({-1, 0, 10})}, {-HUGE_VALF, -2, -1, -0.0F, NAN, HUGE_VALF, NAN, -NAN}),
      ElementsAre(1, 1, 2, 1, 3));
}

TEST_P(Histograms, OfNothingAreEmpty) {
  EXPECT_THAT(counted<float>(device(), {Edges<float>::even(0, 1, 2)}, {}), testing::Each(0));
}

TEST_P(Histograms, KeepChannelsApartAndSkipWhatLiesBetweenRows) {
  const std::vector<std::int32_t> rows{0, 10, 1, 25, 99, 99, 1, 10, 1, 40, 99, 99};
  EXPECT_THAT(counted<std::int32_t>(device(), {Edges<std::int32_t>({0, 1, 2}), Edges<std::int32_t>({10, 20, 30, 40})},
                                    rows, {.items_per_row = 2, .rows = 2, .row_stride = 6}),
              ElementsAre(1, 3, 0, 0, 0, 2, 1, 0, 0, 1, 0));
}

TEST_P(Histograms, MatchASearchForAnyEdgesAndUpToFourChannels) {
  EXPECT_TRUE(rc::check([&] {
    Random random(*rc::gen::arbitrary<std::uint64_t>(), 0);
    const int channels = *rc::gen::element(1, 1, 2, 3, 4);
    const int kind = *rc::gen::element(0, 1, 2, 3);
    const Index items = *rc::gen::element(1U, 1001U, 20'003U);
    std::vector<Edges<float>> edges;
    std::vector<float> interleaved(std::size_t{items} * channels);
    std::vector<std::uint32_t> expected;
    for (int c = 0; c < channels; ++c) {
      const Index bins = *rc::gen::element(1U, 7U, 256U, 1000U, 4096U, most_bins);
      std::vector<float> levels(bins + 1);
      for (float& level : levels) level = kind == 2 ? random.normal() : 1 + 1e-4F * std::pow(random.normal(), 7.0F);
      levels[0] = -3;
      std::ranges::sort(levels);
      edges.push_back(kind == 0   ? Edges<float>::even(-random.uniform(), 1 + random.uniform(), bins)
                      : kind == 1 ? Edges<float>::logarithmic(0.01F, 3, bins)
                                  : Edges<float>(levels));
      std::vector<float> values(items);
      for (Index i = 0; i < items; ++i) {
        const float edge = edges[c].levels()[random.bits() % (bins + 1)];
        values[i] = i % 3 == 0 ? random.normal() : i % 3 == 1 ? edge : std::nextafter(edge, -9.0F);
        interleaved[std::size_t{i} * channels + c] = values[i];
      }
      std::ranges::copy(by_upper_bound(edges[c], values), std::back_inserter(expected));
    }
    RC_ASSERT(counted(device(), edges, interleaved) == expected);
  }));
}

TEST_P(Histograms, AreRightForEdgesAtTheEndsOfTheirType) {
  const std::vector<float> floats{-3e38F, -1, -1e-42F, -0.0F, 0, 1e-42F, 1e-30F, 1, 1, 1.0000001F, 3e38F};
  for (std::size_t first = 0; first + 2 < floats.size(); ++first) {
    const Edges<float> edges({floats.begin() + static_cast<std::ptrdiff_t>(first), floats.end()});
    EXPECT_EQ(counted(device(), {edges}, floats), by_upper_bound(edges, floats)) << first;
  }
  const std::vector<std::int32_t> integers{-1'000'000'001, -1'000'000'000, 0,
                                           1'000'000'000,  1'000'000'001,  1'000'000'002};
  const Edges<std::int32_t> edges(integers);
  EXPECT_EQ(counted(device(), {edges}, integers), by_upper_bound(edges, integers));
}

TEST(BinGuides, LeaveAtMostOneComparisonForEvenOrLogarithmicEdges) {
  for (const Edges<float>& edges : {Edges<float>::even(-5, 3, 256), Edges<float>::logarithmic(1e-6F, 6, 256)}) {
    std::vector<std::uint32_t> table;
    BinGuide::fitted_to<float>(edges.levels(), 4096, table);
    EXPECT_LE(table.size(), 4096);
    EXPECT_EQ(std::ranges::max(table) >> 16, 1);
  }
}

TEST(HistogramEdges, AreRefusedUnlessFiniteAndRising) {
  EXPECT_THAT([] { return Edges<float>({0, 2, 1, 3}); }, refused_with("edge 1 is 2 and edge 2 is 1"));
  EXPECT_THAT([] { return Edges<float>({0, NAN, 3}); }, refused_with("rising order"));
  EXPECT_THAT([] { return Edges<float>({1, 1}); }, refused_with("must rise"));
  EXPECT_THAT([] { return Edges<float>({1}); }, refused_with("1 to 65,536 bins"));
  EXPECT_THAT([] { return Edges<float>::even(0, 1, most_bins + 1); }, refused_with("1 to 65,536 bins"));
  EXPECT_THAT([] { return Edges<float>::logarithmic(0, 1, 4); }, refused_with("above 0"));
}

TEST(HistogramEdges, QuantilesShareTheCountsEqually) {
  const std::vector<std::uint32_t> counts{10, 0, 30};
  EXPECT_THAT(Edges<float>({0, 1, 2, 5}).quantiles(counts, 4).levels(), ElementsAre(0, 2, 3, 4, 5));
}

TEST(BinSearch, WorksOverAnyLevelsAndTellsEachComparison) {
  const auto squares = std::views::iota(0) | std::views::transform([](int k) { return k * k; });
  std::vector<Index> compared;
  const Bin bin = find_bin(squares, 8, 30, [&](Index level, bool /*at_or_above*/) { compared.push_back(level); });
  EXPECT_TRUE(bin.valid);
  EXPECT_EQ(bin.counter, 5);
  EXPECT_THAT(compared, ElementsAre(0, 8, 4, 6, 5));
  EXPECT_FALSE(find_bin(squares, 8, 64).valid);
}

}  // namespace
}  // namespace cellglass
