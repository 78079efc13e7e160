#include "engine/device/timings.hpp"

#include <algorithm>
#include <string_view>

#include "engine/core/errors.hpp"

namespace cellglass {

void Timings::begin(Label label, bool follows) {
  if (!enabled_) return;
  follows = follows && !open_.intervals.empty();
  if (!follows) {
    is_sampling_ = runs_before_sample_ == 0U;
    if (is_sampling_) runs_before_sample_.reset();
    if (runs_before_sample_) --*runs_before_sample_;
  }
  const bool shares_flag = follows && open_.intervals.back().label.condition == label.condition;
  const bool copies_flag = label.condition != nullptr && !shares_flag;
  const std::uint32_t* flag = shares_flag ? open_.intervals.back().flag : nullptr;
  if (copies_flag) flag = copy_flag(label.condition);
  // The marker after a copy keeps that out of the launch's time.
  if (!follows || copies_flag || is_sampling_) place_marker();
  open_.intervals.push_back({label, open_.markers_used - 1, flag, follows, copies_flag});
}

const std::uint32_t* Timings::copy_flag(const std::uint32_t* condition) {
  using Page = Flags::element_type;
  constexpr std::size_t per_page = std::tuple_size_v<Page>;
  if (open_.flags_used == per_page * open_.flags.size()) {
    auto* page = static_cast<Page*>(backend_.allocate(sizeof(Page), Memory::pinned));
    if (page == nullptr) throw CapacityError("there is no pinned memory left for timing kernels");
    open_.flags.emplace_back(page, [&backend = backend_](Page* p) { backend.release(p, sizeof *p, Memory::pinned); });
  }
  std::uint32_t* flag = &(*open_.flags[open_.flags_used / per_page])[open_.flags_used % per_page];
  ++open_.flags_used;
  backend_.copy(flag, condition, sizeof *flag);
  return flag;
}

void Timings::end() {
  if (enabled_) place_marker();
}

void Timings::place_marker() {
  if (open_.markers_used == open_.markers.size()) open_.markers.push_back(backend_.make_marker());
  open_.markers[open_.markers_used++]->place();
}

void Timings::read_launches(const Frame& frame) {
  launches_.clear();
  double now = 0;
  std::size_t marker = 0;  // the one that was passed `now`
  const auto move_to = [&](std::size_t later) {
    const double span = later == marker ? 0 : frame.markers[later]->microseconds_since(*frame.markers[marker]);
    marker = later;
    now += span;
    return span;
  };
  for (const auto& [label, start, flag, follows, copied_flag] : frame.intervals) {
    if (start + 1 == frame.markers_used) break;  // its launch threw
    const bool has_own_marker = launches_.empty() || start != marker;
    const bool idled = flag != nullptr && *flag == 0;
    move_to(start);
    const double started = now;
    launches_.push_back({.name = label.name,
                         .start = started,
                         .microseconds = move_to(start + 1),
                         .bytes = idled ? 0 : static_cast<double>(label.bytes),
                         .follows = follows,
                         .has_own_marker = has_own_marker,
                         .conditional = flag != nullptr,
                         .idled = idled,
                         .copied_condition = copied_flag});
  }
}

std::span<const KernelTime> Timings::end_frame() {
  runs_before_sample_.reset();
  std::swap(open_, closed_);
  Frame& older = open_;
  if (older.markers_used > 0) older.markers[older.markers_used - 1]->wait();
  read_launches(older);

  times_.clear();
  for (const LaunchTime& launch : launches_) {
    auto time = std::ranges::find(times_, std::string_view(launch.name), &KernelTime::name);
    if (time == times_.end()) time = times_.insert(time, {launch.name, 0, 0, 0});
    time->microseconds += launch.microseconds;
    time->bytes += launch.bytes;
    ++time->launches;
    if (!launch.conditional) continue;
    ++time->conditional;
    if (launch.idled) continue;
    ++time->worked;
    time->worked_microseconds += launch.microseconds;
  }
  older.intervals.clear();
  older.flags_used = 0;
  older.markers_used = 0;
  return times_;
}

}  // namespace cellglass
