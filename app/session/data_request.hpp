// The data that a panel or a caption needs, beyond what every frame gathers.
#pragma once

#include "app/lab/pictures.hpp"

namespace cellglass {

struct DataRequest {
  bool histograms = false;  ///< the chosen ones
  bool fields = false;
  bool warps = false;
  bool pair_distribution = false;
  bool inspection = false;
  bool trace = false;
  Picture picture = Picture::none;  ///< that the trace is for; the first to ask for one has it
  bool flop_rate = false;
  bool picked = false;  ///< every quantity of the selected particle

  DataRequest& operator|=(const DataRequest& other) {
    histograms |= other.histograms;
    fields |= other.fields;
    warps |= other.warps;
    pair_distribution |= other.pair_distribution;
    inspection |= other.inspection;
    trace |= other.trace;
    if (picture == Picture::none) picture = other.picture;
    flop_rate |= other.flop_rate;
    picked |= other.picked;
    return *this;
  }
  bool operator==(const DataRequest&) const = default;
};

}  // namespace cellglass
