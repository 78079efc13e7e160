// The record of what each instruction of a warp did, from which the pictures of warps are drawn.
#include <algorithm>

#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

TraceEvent::Access traced_access(const Operation& operation) {
  if (operation.space == ptx::StateSpace::parameter) return TraceEvent::Access::none;
  switch (operation.kind) {
    case Operation::Kind::load: return TraceEvent::Access::load;
    case Operation::Kind::store: return TraceEvent::Access::store;
    case Operation::Kind::atomic: return TraceEvent::Access::atomic;
    default: return TraceEvent::Access::none;
  }
}

}  // namespace

bool Machine::trace(const Group& group, const Operation& operation, std::uint32_t active) {
  const TraceEvent::Access access = traced_access(operation);
  const std::string& only = options_.traced_array;
  if (operation.source == nullptr || active == 0 || report_.trace_is_cut) return false;
  if (!only.empty() && access == TraceEvent::Access::none) return false;

  TraceEvent event{.line = operation.line,
                   .warp = group.warp.index,
                   .lanes = active,
                   .operation = operation.source->name(),
                   .bytes = access == TraceEvent::Access::none ? 0U : operation.width * operation.elements,
                   .block = block_,
                   .access = access,
                   .is_barrier = operation.kind == Operation::Kind::barrier};
  for_each_lane(access == TraceEvent::Access::none ? 0 : active, [&](int lane) {
    const Address address = group[operation.inputs[0]].lanes[lane] + operation.offset;
    const Location at =
        locate(operation.space == ptx::StateSpace::shared ? shared_tag + static_cast<std::uint32_t>(address) : address,
               event.bytes, group.warp, lane);
    if (at.region == nullptr && at.variable == no_index) return;
    using Memory = TraceEvent::Memory;
    constexpr Memory memories[] = {Memory::none,  Memory::global,   Memory::shared,
                                   Memory::local, Memory::constant, Memory::constant};
    event.memory = at.region != nullptr ? memories[static_cast<int>(at.region->space)] : Memory::local;
    event.addresses.push_back({lane, at.region != nullptr ? at.region->name : "local memory", at.offset,
                               at.region != nullptr ? at.region->element_bytes : 0});
  });
  if (!only.empty() && std::ranges::count(event.addresses, only, &TraceEvent::Address::array) == 0) return false;

  report_.trace_is_cut = report_.trace.size() == options_.most_trace_events;
  if (report_.trace_is_cut) return false;
  report_.trace.push_back(std::move(event));
  costs_before_ = costs_[group.counter];
  return true;
}

void Machine::trace_results(const Group& group, const Operation& operation) {
  TraceEvent& event = report_.trace.back();
  const bool stores = operation.kind == Operation::Kind::store;
  if (stores || !operation.outputs.empty()) {
    const ptx::Lanes& values = group[stores ? operation.inputs[1] : operation.outputs[0]].lanes;
    event.values.assign(values.begin(), values.end());
  }
  const Costs& costs = costs_[group.counter];
  const auto added = [&](auto... counters) {
    return static_cast<std::uint32_t>(((costs.*counters - costs_before_.*counters) + ...));
  };
  event.sectors = added(&Costs::global_load_sectors, &Costs::global_store_sectors);
  event.conflicts = added(&Costs::shared_load_conflicts, &Costs::shared_store_conflicts);
  event.collisions = added(&Costs::global_atomic_collisions, &Costs::shared_atomic_collisions);
}

}  // namespace cellglass::lab::detail
