// What the tests share: one fixture for both back ends, scratch files, reference data, and an independent brute force.
#pragma once

#include <gmock/gmock.h>

#include <optional>

#include "engine/core/errors.hpp"
#include "engine/io/files.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// Runs a test on the CPU and on the GPU. With no GPU, the second reports itself skipped.
class OnDevice : public testing::TestWithParam<BackendChoice> {
 protected:
  void SetUp() override;
  Device& device() { return *device_; }
  static DeviceOptions options(bool deterministic = false) {
    return {.backend = GetParam(), .deterministic = deterministic};
  }
  static bool on_gpu() { return GetParam() == BackendChoice::cuda; }

 private:
  std::unique_ptr<Device> device_;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument names a type
#define TEST_ON_BOTH_BACKENDS(Suite)                                                          \
  using Suite = OnDevice;                                                                     \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(BackendChoice::cpu, BackendChoice::cuda), \
                           [](const auto& test) { return test.param == BackendChoice::cpu ? "cpu" : "cuda"; })
// NOLINTEND(bugprone-macro-parentheses)

/// Skips the test if something optional is missing, or fails it where CELLGLASS_REQUIRE_ALL is set.
#define NEEDS(available, what)                                                           \
  if (!(available)) {                                                                    \
    ASSERT_EQ(std::getenv("CELLGLASS_REQUIRE_ALL"), nullptr) << (what) << " is missing"; \
    GTEST_SKIP() << (what) << " is missing";                                             \
  }

/// The folder named by CELLGLASS_REFERENCE_DATA; empty if there is none.
Path reference_data();
#define NEEDS_REFERENCE_DATA() NEEDS(!reference_data().empty(), "CELLGLASS_REFERENCE_DATA")

/// A folder that is removed with its owner. Its name has a space in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  Path operator/(const Path& name) const { return path_ / name; }
  Path write(const Path& name, std::string_view bytes) const;
  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// Matches a callable that throws this type, with the text in its message.
template <class Exception = InputError>
auto refused_with(const std::string& text) {
  return testing::ThrowsMessage<Exception>(testing::HasSubstr(text));
}

std::vector<Vec3d> uniform_points(const Box& box, Index count, std::uint64_t seed);
/// As comma-separated text: a cube of side³ points, far from the origin and 0.02 apart.
std::string lattice_cloud(int side);

/// The least distance over all nearby images, which shares no arithmetic with the engine's.
double image_distance(const Box& box, Vec3d a, Vec3d b);
std::vector<Pair> true_pairs(const Box& box, std::span<const Vec3d> points, double cutoff);
std::vector<Pair> found_pairs(Device& device, const Box& box, std::span<const Vec3d> points,
                              const SearchOptions& options);

}  // namespace cellglass
