// How a student's kernel is doing in the running scene, as plain data.
#pragma once

#include "app/lab/scene_copy.hpp"
#include "engine/lab/finding.hpp"

namespace cellglass {

/// What a kernel got wrong in one step, and where that is in the scene.
struct Damage {
  static constexpr std::size_t most_marks = 4096;  ///< of each kind

  std::string sentence;   ///< empty if the result was right
  std::size_t count = 0;  ///< of the things that the sentence starts by counting
  std::string legend;     ///< what the marks stand for
  std::vector<Vec3d> particles;
  std::vector<Cell> cells;
  std::vector<std::pair<Vec3d, Vec3d>> links;  ///< from a particle to a neighbour that it missed
};

struct SwapReport {
  /// Beyond these a kernel runs on the GPU, if there is one.
  static Index most_interpreted(LabTask task) { return task == LabTask::neighbours ? 4'000 : 20'000; }

  std::string exercise;
  LabTask task = LabTask::count;
  std::string stopped;  ///< why it no longer runs; empty while it does
  std::uint64_t steps = 0, wrong_steps = 0;

  // Of the last step that it ran in.
  std::uint64_t step = 0;  ///< the clock's, once that step is complete
  bool is_native = false;
  std::vector<lab::Finding> findings;
  Damage damage;
  std::vector<int> histogram, right_histogram;

  // In microseconds on the GPU; zero if they were not measured.
  double time = 0, reference_time = 0, engine_time = 0;
  std::string engine_kernel;  ///< the one that `engine_time` is of, in words

  bool is_right() const { return findings.empty() && damage.sentence.empty(); }
};

}  // namespace cellglass
