// Looks at a simulation once a frame without waiting for it: histograms, summaries, and the buffers that are drawn.
#pragma once

#include "engine/analysis/radial_distribution.hpp"
#include "engine/observe/cell_fields.hpp"
#include "engine/observe/snapshot.hpp"
#include "engine/observe/subject.hpp"

namespace cellglass {

class Observer {
 public:
  explicit Observer(Device& device);

  /// Queues this frame's kernels and copies, then takes in the last frame's, waiting only if they are still not done.
  void observe(const Subject& subject, const Request& request, const DrawBuffers& buffers = {});
  /// For the middle of a step, when nothing is counted: draws the spheres and the slice, and lights a particle or a
  /// cell. It waits only if something is pointed at. With `next`, the next positions are the newest.
  void observe_mid_step(const Subject& subject, const Request& request, const DrawBuffers& buffers, bool next);
  /// Waits, and takes in the frame just observed.
  void catch_up();

  const Snapshot& snapshot() const { return snapshot_; }

 private:
  /// In pinned memory.
  struct Readback {
    Fault fault;
    Clock clock;
    Summary summary;
    ListState verlet;
    Index blocks;
    TickRange extent;
    RankLoads loads;
    Index send_offsets[2 * most_ranks * most_ranks + 1];
  };

  /// Where one histogram's counters land.
  struct HistogramReadback {
    Buffer<std::uint32_t> counters, lit;
    std::vector<std::vector<double>> edges;  ///< empty if it was not counted
  };

  /// One frame's results on their way to the host.
  struct PendingFrame {
    Buffer<Readback> readback;
    HistogramReadback occupancy, tallies, speed, channels, distances;
    Box box;
    Grid grid;
    Slice slice;
    Pointer pointer;
    std::vector<std::string> picked;
    int ranks = 0;
    std::unique_ptr<Marker> arrived;
    bool pending = false;
  };

  void follow_ranges();
  void count_particles(const Search& search, const Request& request, const DrawBuffers& buffers, PendingFrame& frame);
  void look_at_structure(const Search& search, const Request& request, const DrawBuffers& buffers, PendingFrame& frame);
  void light(const Search& search, const Request& request, const DrawBuffers& buffers, PendingFrame& frame);
  void read_back_summary(const Subject& subject, PendingFrame& frame);
  template <class Sample>
  void read_back(const Histogram<Sample>& histogram, HistogramReadback& histogram_readback);
  void receive(PendingFrame& frame);
  static void unpack(const HistogramReadback& histogram_readback, bool has_lit,
                     std::span<Distribution* const> distributions);

  Device& device_;
  Buffer<Summary> summary_;
  Histogram<std::int32_t> occupancy_, tallies_;
  Histogram<float> speed_, channels_;
  CellFields fields_;
  MotionMarks motion_;
  std::optional<PairDistribution> pair_distribution_;
  Box distribution_box_;
  PendingFrame newer_, older_;
  Snapshot snapshot_;
};

}  // namespace cellglass
