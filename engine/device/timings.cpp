#include "engine/device/timings.hpp"

#include <algorithm>
#include <string_view>

#include "engine/core/errors.hpp"

namespace cellglass {

void Timings::begin(Label label, bool follows) {
  if (!enabled_) return;
  follows = follows && !open_.intervals.empty();
  const std::uint32_t* flag = nullptr;
  if (label.condition != nullptr && follows && open_.intervals.back().label.condition == label.condition) {
    flag = open_.intervals.back().flag;
  } else if (label.condition != nullptr) {
    flag = copy_flag(label.condition);
    follows = false;  // so that the copy is in no launch's time
  }
  if (!follows) place_marker();
  open_.intervals.push_back({label, open_.markers_used - 1, flag});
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

std::span<const KernelTime> Timings::end_frame() {
  std::swap(open_, closed_);
  Frame& older = open_;
  if (older.markers_used > 0) older.markers[older.markers_used - 1]->wait();

  times_.clear();
  for (const auto& [label, start, flag] : older.intervals) {
    if (start + 1 == older.markers_used) break;  // its launch threw
    auto time = std::ranges::find(times_, std::string_view(label.name), &KernelTime::name);
    if (time == times_.end()) time = times_.insert(time, {label.name, 0, 0, 0});
    const double microseconds = older.markers[start + 1]->microseconds_since(*older.markers[start]);
    time->microseconds += microseconds;
    ++time->launches;
    if (flag == nullptr || *flag != 0) time->bytes += static_cast<double>(label.bytes);
    if (flag == nullptr) continue;
    ++time->conditional;
    if (*flag == 0) continue;
    ++time->worked;
    time->worked_microseconds += microseconds;
  }
  older.intervals.clear();
  older.flags_used = 0;
  older.markers_used = 0;
  return times_;
}

}  // namespace cellglass
