// What the timings and the race remember between frames.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "app/session/timeline.hpp"
#include "engine/core/parameters.hpp"

namespace cellglass {

struct RaceForm {
  float queries_per_build = 1;
  int sweep_over = 0;
  bool is_sweeping = false;  ///< which of the two was started last
  bool like_for_like = false, shows_figures = false;
  /// How far the fastest particle moved in a step, in cutoffs, as the sweep ended.
  std::optional<double> stride;
};

/// Mean times, in microseconds, that later ones are compared with.
struct PinnedTimes {
  double step = 0;
  std::map<std::string, double> kernels;
};

struct TimelineView {
  enum class Lane : std::uint8_t { usual, occasional, frame };

  std::optional<Timeline> frozen;
  std::optional<Range> zoom;   ///< in microseconds; nothing while it fits the steps
  double fitted_span = 0;      ///< it changes only when it must, so that the axis holds still
  std::optional<Lane> listed;  ///< the one whose launches get a row each, if one has been chosen
};

/// The kernel under the mouse, which every chart lights up.
struct LitKernel {
  std::string name;
  int frame = -2;  ///< ImGui's, when it was last pointed at
};

/// What the timings panel gives its room to, if it has too little for everything.
enum class TimingsView : std::uint8_t { history, timeline, table };

struct ChartState {
  RaceForm race;
  std::optional<PinnedTimes> baseline;
  TimingsView timings_view = TimingsView::history;
  TimelineView timeline;
  LitKernel lit_kernel;
};

}  // namespace cellglass
