#include "engine/device/timings.hpp"

#include <algorithm>
#include <string_view>

namespace cellglass {

void Timings::begin(Label label, bool follows) {
  if (!enabled_) return;
  if (!follows || open_.markers_used == 0) place_marker();
  open_.intervals.push_back({label, open_.markers_used - 1});
}

void Timings::end() {
  if (enabled_) place_marker();
}

void Timings::place_marker() {
  if (open_.markers_used == open_.markers.size()) open_.markers.push_back(backend_.make_marker());
  open_.markers[open_.markers_used++]->place();
}

std::span<const KernelTime> Timings::end_frame() {
  std::swap(open_, closed_);
  Frame& older = open_;
  if (older.markers_used > 0) older.markers[older.markers_used - 1]->wait();

  times_.clear();
  for (const auto& [label, start] : older.intervals) {
    if (start + 1 == older.markers_used) break;  // its launch threw
    auto time = std::ranges::find(times_, std::string_view(label.name), &KernelTime::name);
    if (time == times_.end()) time = times_.insert(time, {label.name, 0, 0, 0});
    time->microseconds += older.markers[start + 1]->microseconds_since(*older.markers[start]);
    time->bytes += static_cast<double>(label.bytes);
    ++time->launches;
  }
  older.intervals.clear();
  older.markers_used = 0;
  return times_;
}

}  // namespace cellglass
