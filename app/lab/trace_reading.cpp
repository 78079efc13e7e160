#include "app/lab/trace_reading.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <ranges>
#include <set>

namespace cellglass {
namespace {

using Event = lab::TraceEvent;

std::size_t element_of(const Event& event, const Event::Address& address) {
  return static_cast<std::size_t>(address.offset) / (address.element_bytes > 0 ? address.element_bytes : event.bytes);
}

/// Such as "f32". A conversion names its result's type first, and a wide product has twice its operands' bits.
std::string result_type(const std::string& operation) {
  for (const auto part : std::views::split(operation, '.')) {
    const std::string word(part.begin(), part.end());
    const bool is_type = word.size() > 1 && std::string_view("fsub").find(word[0]) != std::string_view::npos &&
                         word.find_first_not_of("0123456789", 1) == std::string::npos;
    if (is_type) return operation.find(".wide") != std::string::npos ? "s64" : word;
  }
  return "pred";
}

bool is_shown_by(Picture picture, const Event& event) {
  const bool is_plain_access = event.access == Event::Access::load || event.access == Event::Access::store;
  if (picture == Picture::race) return is_plain_access;
  if (picture == Picture::sectors) return is_plain_access && event.memory == Event::Memory::global;
  if (picture == Picture::banks) return is_plain_access && event.memory == Event::Memory::shared;
  return picture != Picture::atomics || (event.access == Event::Access::atomic && !event.addresses.empty());
}

/// For each warp, its first access to global memory, or else its first instruction.
std::vector<std::size_t> stops_of_warps(const std::vector<Event>& trace) {
  std::map<std::uint32_t, std::size_t> firsts;
  for (std::size_t k = 0; k < trace.size(); ++k) {
    std::size_t& first = firsts.emplace(trace[k].warp, k).first->second;
    if (trace[k].memory == Event::Memory::global && trace[first].memory != Event::Memory::global) first = k;
  }
  const auto events = std::views::values(firsts);
  return {events.begin(), events.end()};
}

}  // namespace

std::string element_name(const Event& event, const Event::Address& address) {
  return address.offset < 0 ? "before " + address.array
                            : std::format("{}[{}]", address.array, element_of(event, address));
}

std::string value_text(const Event& event, int lane) {
  if (event.values.empty() || (event.lanes >> lane & 1) == 0 || event.operation.starts_with("red")) return {};
  const std::uint64_t bits = event.values[lane];
  const std::string type = result_type(event.operation);
  if (type == "pred" || event.operation.starts_with("setp")) return (bits & 1) != 0 ? "true" : "false";
  if (type == "f32") return std::format("{:.5g}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  if (type == "f64") return std::format("{:.5g}", std::bit_cast<double>(bits));
  if (!type.ends_with("64")) return std::to_string(static_cast<std::int32_t>(bits));
  const auto number = static_cast<std::int64_t>(bits);
  return number > UINT32_MAX ? std::format("{:#x}", bits) : std::to_string(number);
}

TracePlace::TracePlace(const Study& study, Picture picture, const Settings& settings)
    : warp(std::min(settings.get<std::uint32_t>("trace_warp"), std::max(study.warps_per_block(), 1U) - 1)),
      lane(settings.get<int>("trace_lane")) {
  const std::vector<Event>& trace = study.report.trace;
  if (picture == Picture::blocks) {
    stops = stops_of_warps(trace);
  } else if (picture == Picture::scan_tree) {
    for (const ScanLevel& level : scan_levels(study)) {
      const auto own = level.stores.find(lane);
      stops.push_back((own != level.stores.end() ? own : level.stores.begin())->second.event);
    }
  } else {
    for (std::size_t k = 0; k < trace.size(); ++k) {
      if ((picture == Picture::atomics || trace[k].warp == warp) && is_shown_by(picture, trace[k])) stops.push_back(k);
    }
  }
  if (stops.empty()) return;
  stop = std::min(settings.get<std::size_t>("trace_stop"), stops.size() - 1);
  event = &trace[stops[stop]];
  warp = event->warp;
}

std::size_t bytes_wanted(const Event& event) {
  std::set<std::pair<std::string, std::int64_t>> starts;
  for (const Event::Address& address : event.addresses) starts.emplace(address.array, address.offset);
  return starts.size() * event.bytes;
}

std::vector<AtomicQueue> atomic_queues(const Study& study) {
  std::map<std::tuple<bool, std::string, std::int64_t>, AtomicQueue> queues;
  const std::vector<Event>& trace = study.report.trace;
  for (std::size_t k = 0; k < trace.size(); ++k) {
    if (trace[k].access != Event::Access::atomic) continue;
    const bool is_shared = trace[k].memory == Event::Memory::shared;
    for (const Event::Address& address : trace[k].addresses) {
      AtomicQueue& queue = queues[{!is_shared, address.array, address.offset}];
      if (queue.turns.empty()) queue = {element_name(trace[k], address), is_shared};
      queue.turns.emplace_back(k, address.lane);
    }
  }
  const auto in_order = std::views::values(queues);
  return {in_order.begin(), in_order.end()};
}

std::vector<ScanLevel> scan_levels(const Study& study) {
  std::map<std::size_t, ScanLevel> levels;  // by the number of barriers before them
  std::array<std::size_t, 32> barriers{};
  std::map<std::uint32_t, std::vector<std::size_t>> loaded;
  std::string array;
  const std::vector<Event>& trace = study.report.trace;
  for (std::size_t k = 0; k < trace.size(); ++k) {
    const Event& event = trace[k];
    barriers[event.warp] += event.is_barrier ? 1 : 0;
    if (event.memory != Event::Memory::shared) continue;
    for (const Event::Address& address : event.addresses) {
      if (array.empty() && event.access == Event::Access::store) array = address.array;
      if (address.array != array || address.offset < 0) continue;
      std::vector<std::size_t>& sources = loaded[event.warp * 32 + address.lane];
      if (event.access == Event::Access::load) sources.push_back(element_of(event, address));
      if (event.access != Event::Access::store) continue;
      levels[barriers[event.warp]].stores[element_of(event, address)] = {
          k, address.lane, value_text(event, address.lane), std::exchange(sources, {})};
    }
  }
  const auto in_order = std::views::values(levels);
  return {in_order.begin(), in_order.end()};
}

}  // namespace cellglass
