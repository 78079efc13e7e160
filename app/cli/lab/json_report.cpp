// The lab's reports as JSON.
#include <iostream>

#include "app/cli/lab/report.hpp"

namespace cellglass {
namespace {

Json line_or_null(int line) { return line > 0 ? Json(line) : Json(); }

Json coordinates_json(lab::Dim3 place) { return {place.x, place.y, place.z}; }

}  // namespace

void print_lab_json(const Arguments& arguments, const Json& report) {
  (standard_output_is_taken(arguments) ? std::cerr : std::cout)
      << report.dump(arguments.lab.watch ? -1 : 2, ' ', true, Json::error_handler_t::replace) << '\n';
}

Json findings_json(std::span<const lab::Finding> findings) {
  Json list = Json::array();
  for (const lab::Finding& finding : findings) {
    Json threads = Json::array();
    for (const lab::ThreadId& id : finding.threads)
      threads.push_back({{"block", coordinates_json(id.block)}, {"thread", coordinates_json(id.thread)}});
    list.push_back({{"kind", name_of(finding.kind)},
                    {"line", line_or_null(finding.line)},
                    {"other_line", line_or_null(finding.other_line)},
                    {"message", finding.message},
                    {"element", finding.element.empty() ? Json() : Json(finding.element)},
                    {"threads", threads},
                    {"times", finding.times}});
  }
  return list;
}

Json costs_json(const lab::Costs& costs) {
  Json counts;
  for (const lab::CostCounter& counter : lab::cost_counters) counts[counter.name] = costs.*counter.count;
  counts["lanes_active"] = costs.lanes_active();
  return counts;
}

Json line_costs_json(const std::map<int, lab::Costs>& lines) {
  Json list = Json::array();
  for (const auto& [line, costs] : lines) {
    list.push_back({{"line", line_or_null(line)}});
    list.back().update(costs_json(costs));
  }
  return list;
}

Json trace_json(std::span<const lab::TraceEvent> trace) {
  constexpr std::array memories{"", "global", "shared", "local", "constant"};
  Json list = Json::array();
  for (const lab::TraceEvent& event : trace) {
    Json addresses = Json::array();
    for (const lab::TraceEvent::Address& address : event.addresses)
      addresses.push_back({{"lane", address.lane}, {"array", address.array}, {"offset", address.offset}});
    const bool has_memory = event.memory != lab::TraceEvent::Memory::none;
    list.push_back({{"line", line_or_null(event.line)},
                    {"warp", event.warp},
                    {"lanes", event.lanes},
                    {"operation", event.operation},
                    {"memory", has_memory ? Json(memories.at(static_cast<std::size_t>(event.memory))) : Json()},
                    {"bytes", event.bytes},
                    {"addresses", std::move(addresses)}});
  }
  return list;
}

}  // namespace cellglass
