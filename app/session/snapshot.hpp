// All that can be known of a session from outside it, as plain data on the host.
#pragma once

#include "app/lab/swap_report.hpp"
#include "app/session/history.hpp"
#include "app/session/machine.hpp"
#include "engine/io/scene.hpp"
#include "engine/observe/inspection.hpp"
#include "engine/observe/snapshot.hpp"
#include "engine/search/structure_info.hpp"

namespace cellglass {

struct SessionSnapshot {
  /// An overflow or an escape that was recovered from.
  struct Recovery {
    std::uint64_t step;
    Fault fault;
  };
  /// The moments that can be rewound to.
  struct Moments {
    std::size_t kept = 0, capacity = 0;
    std::size_t position = 0;  ///< those up to and including the one that the present continues from
  };

  Machine machine;
  Scene scene;  ///< with the present parameters. Its display is as it was opened; the viewer has the present one
  std::string time_unit;
  bool playing = true;
  std::string blow_up;  ///< a sentence; empty if there has been none

  Index particles = 0;
  Box box;
  Box home;  ///< what the camera frames at a zoom of 1
  Obstacles obstacles;
  Radii radii;
  std::vector<QuantityInfo> quantities;      ///< those that can be coloured or counted
  std::shared_ptr<const ParticleData> data;  ///< their species, and their file's columns; null if they have none
  std::vector<std::uint64_t> species_counts;
  double full_colour = 1;

  Grid grid;
  SearchOptions search;
  std::string structure_name;
  StructureInfo structure;
  StructureInfo structure_in_play;  ///< as it was when a step last ran whole; stepping runs the plain kernels
  std::optional<Split> split;       ///< nothing unless there are two or more ranks

  /// Those that a step runs now, and those that stepping kernel by kernel runs. Neither can be enqueued.
  Stages stages, plain_stages;
  std::size_t next_stage = 0;             ///< zero between steps
  std::optional<std::size_t> last_stage;  ///< of the plain ones, while they are run one at a time
  bool is_before_reorder = false;         ///< whether the newest positions are the next ones
  Inspection inspection;                  ///< after the last stage, or else if it was requested

  Snapshot seen;  ///< what the device counted. It is a frame behind while steps are not waited for
  KernelHistory timings;
  std::uint64_t steps_in_last_frame = 0;
  ReadingHistory readings;

  std::vector<Recovery> recoveries;  ///< the latest few, oldest first
  Moments moments;
  std::optional<SwapReport> swap;
  std::vector<MemoryUse> memory, workspace;  ///< the buffers, and the workspace's high-water marks, by label
  std::vector<MemoryUse> viewer_memory;      ///< the buffers that only rewinding and observing need
  std::size_t workspace_high_water_mark = 0;
};

}  // namespace cellglass
