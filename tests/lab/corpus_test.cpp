// Sound kernels raise no finding, and give what an H100 gave.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <format>
#include <set>
#include <sstream>

#include "tests/lab/random_kernels.hpp"
#include "tests/lab/specimens.hpp"

namespace cellglass::lab {
namespace {

/// FNV-1a, a word at a time.
std::string hash_of_words(const std::vector<std::uint32_t>& words) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::uint32_t word : words) hash = (hash ^ word) * 0x100000001B3;
  return std::format("{:x}", hash);
}

/// Threads print in any order.
std::multiset<std::string> lines_in_any_order(const std::string& text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.insert(line);
  return lines;
}

template <class Real, class Bits>
void expect_within_bounds(const Specimen& specimen, const std::vector<std::uint32_t>& ours, const Recorded& gpu) {
  constexpr std::size_t words_each = sizeof(Real) / 4;
  for (std::size_t first = 0; first < specimen.inexact_words(); first += words_each) {
    Bits a = 0;
    Bits b = 0;
    for (std::size_t k = 0; k < words_each; ++k) {
      a |= Bits{ours[first + k]} << 32 * k;
      b |= static_cast<Bits>(std::stoul(gpu.words.at(first + k), nullptr, 16)) << 32 * k;
    }
    const auto x = std::bit_cast<Real>(a);
    const auto y = std::bit_cast<Real>(b);
    const Bits ulps = std::max(a, b) - std::min(a, b);
    const bool is_close = std::isfinite(y) && (static_cast<double>(ulps) <= specimen.number("ulps") ||
                                               std::abs(x - y) < specimen.number("absolute"));
    EXPECT_TRUE(ulps == 0 || is_close || (std::isnan(x) && std::isnan(y)))
        << std::format("element {} is {}, and {} on the GPU: {} ulps", first / words_each, x, y, ulps);
  }
}

void expect_the_gpus_answers(const SpecimenFile& file) {
  const std::map<std::string, Recorded> answers = recorded_on_h100("answers");
  for (const Specimen& specimen : file.specimens()) {
    SCOPED_TRACE(specimen.name);
    const auto [report, output] = file.run(specimen);
    EXPECT_EQ(describe(report.findings), "");
    EXPECT_THAT(output, testing::Contains(testing::Ne(0U)));
    if (!answers.contains(specimen.name)) {
      ADD_FAILURE() << "It has no recorded answer; see docs/lab-evidence.md";
      continue;
    }
    const Recorded& gpu = answers.at(specimen.name);
    EXPECT_EQ(lines_in_any_order(report.output), lines_in_any_order(gpu.printed));
    if (specimen.inexact_words() == 0) {
      EXPECT_EQ(hash_of_words(output), gpu.words.at(0));
    } else if (specimen.settings.contains("floats")) {
      expect_within_bounds<float, std::uint32_t>(specimen, output, gpu);
    } else {
      expect_within_bounds<double, std::uint64_t>(specimen, output, gpu);
    }
  }
}

TEST(Corpus, TheLanguageWorksAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/language")); }
TEST(Corpus, ThreadsWorkTogetherAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/together")); }
TEST(Corpus, LocksAndFlagsWorkAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/waiting")); }
TEST(Corpus, TheMathsLibraryWorksAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/maths")); }
TEST(Corpus, CooperativeGroupsWorkAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/groups")); }
TEST(Corpus, CubWorksAsOnAnH100) { expect_the_gpus_answers(SpecimenFile("sound/cub")); }
TEST(Corpus, RandomArithmeticGivesAnH100sBits) {
  expect_the_gpus_answers(SpecimenFile("sound/random", random_kernels()));
}

}  // namespace
}  // namespace cellglass::lab
