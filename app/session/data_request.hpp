// The data that a panel or a caption needs, beyond what every frame gathers.
#pragma once

namespace cellglass {

struct DataRequest {
  bool histograms = false;  ///< the chosen ones
  bool fields = false;
  bool warps = false;
  bool pair_distribution = false;
  bool inspection = false;

  DataRequest& operator|=(const DataRequest& other) {
    histograms |= other.histograms;
    fields |= other.fields;
    warps |= other.warps;
    pair_distribution |= other.pair_distribution;
    inspection |= other.inspection;
    return *this;
  }
  bool operator==(const DataRequest&) const = default;
};

}  // namespace cellglass
