// The edges of the histograms that a person chooses, which follow the display's parameters and the samples.
#pragma once

#include "app/viewer/viewer_state.hpp"

namespace cellglass {

using ChannelStates = std::array<ChannelState, most_channels>;

/// Brings the edges into line with the parameters, once a frame, and returns the histograms to count.
std::vector<Channel> fit_channels(ChannelStates& states, const Settings& display, const Snapshot& seen);
/// Gives those that await a range the one measured in `seen`, which must have counted the channels last fitted.
void take_measured_ranges(ChannelStates& states, const Snapshot& seen);

void set_range(ChannelState& state, float low, float high);
void move_edge(ChannelState& state, std::size_t edge, double level);

}  // namespace cellglass
