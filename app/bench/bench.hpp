// The benchmarks. Each row times our kernels and a baseline in one run, and checks one's result against the other's.
#pragma once

#include <functional>
#include <optional>

#include "engine/io/scene.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

/// Any part may be missing.
struct Goal {
  std::optional<double> speedup;  ///< over the baseline
  std::optional<double> most_us;
  std::optional<double> most_bytes_each;
};

struct BenchRow {
  std::string name;  ///< the number of items is added to it
  std::uint64_t items = 0;
  double median_us = 0;
  std::optional<double> baseline_us, floor_us;
  bool verified = false;
  Goal goal;  ///< on an H100, or for the cpu and lab suites anywhere
  std::string note;
  std::optional<std::size_t> bytes;  ///< all the device memory that its work holds

  /// A query has only one size, which its name leaves out.
  std::string full_name() const { return name.starts_with("query/") ? name : name + "/" + std::to_string(items); }
  /// Nothing if there is no goal.
  std::optional<bool> meets_goal() const;
};

struct Bench {
  DeviceOptions device;
  /// Divides every size and number of steps, for a quick look or a small machine. Goals then do not apply.
  Index shrink = 1;
  /// Rows whose names do not start with this are skipped.
  std::string prefix;
  std::function<void(const BenchRow&)> report;

  /// Runs `measure` and reports its row, unless it is skipped. A row that does not fit in memory is reported as such.
  void row(const std::string& name, Index items, Goal goal, const std::function<void(BenchRow&)>& measure) const;
  Index steps(Index wanted) const { return max<Index>(wanted / shrink, 10); }
};

struct Suite {
  const char* name;
  void (*run)(const Bench&);
};
std::span<const Suite> bench_suites();

/// By the device's own clock: the median of 21 runs after 3 to warm up.
double median_us(Device& device, const std::function<void()>& work);
/// By the wall clock, for work that waits.
double microseconds_of(const std::function<void()>& work);
double mean_step_us(Simulation& simulation, Index steps);

/// A built-in scene with so many particles, and other parameters as `--set` takes them.
Scene bench_scene(const std::string& name, Index particles,
                  std::initializer_list<std::pair<const char*, const char*>> changes = {});
/// Of two pictures' bytes, the share that are visibly unlike.
double share_that_differs(std::span<const std::uint8_t> a, std::span<const std::uint8_t> b);
/// Whether the simulation's last step gave each particle as many neighbours as the plain cell list does. It must have
/// finished.
bool found_every_pair(const Simulation& simulation);

}  // namespace cellglass
