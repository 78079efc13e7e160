// What the panels ask for, and the plain host data that they get back a frame later.
#pragma once

#include <optional>

#include "engine/compat/quantity.hpp"
#include "engine/observe/motion.hpp"
#include "engine/observe/styling.hpp"
#include "engine/observe/summary.hpp"
#include "engine/space/partition.hpp"

namespace cellglass {

struct Channel {
  Quantity quantity = Quantity::speed;  ///< deprecated: it counts only if there is no `name`
  Edges<float> edges;
  std::string name;  ///< one of quantities_of()
};

struct Request {
  ColourBy colour = ColourBy::speed;
  Overlay overlay = Overlay::occupancy;
  int slice_axis = 2;
  double slice = 0.5;
  std::optional<ParticleId> selected;
  Index strip_start = 0;  ///< no_index follows the selection
  HistogramMethod method = HistogramMethod::tuned;

  // What only some panels need.
  std::vector<Channel> channels;
  bool fields = false;  ///< of `sparse`, or the sample of `hashed` or `tree`
  bool warps = false;
  bool pair_distribution = false;

  std::string colour_quantity;         ///< for ColourBy::quantity
  Pointer pointer;                     ///< what to light up
  bool strip_follows_pointer = false;  ///< if that is at one row, whatever `strip_start` is
  MotionRequest motion;
  Vec3 drawn_from;  ///< the point that spheres' centres are measured from, in shares of the box's edges
  Styling styling;
  double bond_length = 0;           ///< for any measure that is named here; 0 stands for the cutoff
  std::vector<std::string> picked;  ///< the selected particle's quantities that are wanted; up to Summary::most_picked
  int tree_level = 4;               ///< whose boxes are drawn

  /// Every quantity that is coloured, sized, filtered or counted.
  std::vector<std::string> quantities() const;

  /// Sets both, from a choice of the parameter `colour_by`.
  void colour_by(std::string_view name);
};

/// A histogram with the edges that it was counted with.
struct Distribution {
  std::vector<double> edges;
  std::vector<std::uint32_t> counts;
  std::uint32_t below = 0, above = 0, nan = 0;
  std::vector<std::uint32_t> lit;  ///< how many of each count are lit; empty if nothing is pointed at

  std::uint64_t inside() const;
  double top() const { return edges.empty() ? 1 : edges.back(); }
};

struct Snapshot {
  Fault fault;  ///< if one was raised, everything else is from the last frame without one
  Clock clock;
  Summary summary{};
  Box box;
  Grid grid;
  Slice slice;

  Distribution occupancy;  ///< of the occupied cells; `below` is the stored cells that are empty
  Distribution neighbours, candidates, speed;
  std::vector<Distribution> channels;
  std::vector<double> r, g;

  ListState verlet;
  Index blocks = 0;

  int ranks = 0;
  RankLoads loads{};
  std::vector<Index> moved, halo;  ///< ranks x ranks, with a row for each sender

  Index g_centres = 0;  ///< the particles that g(r) counts from in each frame; a sample, if that is not all of them

  Pointer pointer;                  ///< that the summary and the histograms say what is lit for
  std::vector<std::string> picked;  ///< the names of those in the summary

  Index fullest() const { return static_cast<Index>(summary.fullest >> 32); }
  double share_empty() const;
  std::uint64_t pairs() const { return summary.totals.neighbours / 2; }
};

}  // namespace cellglass
