// Histograms whose bars can be pointed at, and which show the share of each bar that is lit.
#pragma once

#include "app/panels/widgets/plot.hpp"

namespace cellglass {

struct Bars {
  const Distribution& counted;
  std::string quantity;   ///< of the particles that it counts; empty if it counts cells by their occupancy
  bool is_whole = false;  ///< its values are whole numbers, and each bar is centred on those that it counts
  std::function<glm::vec4(double low)> colour_of;
};

/// Draws into the open plot, and notes where that is in ViewState::places, as "bars of" the quantity or "occupancy".
void plot_bars(Context& context, const Bars& bars);

}  // namespace cellglass
