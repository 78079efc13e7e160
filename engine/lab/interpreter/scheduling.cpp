// Which lanes run next. Those that are furthest behind go first, so lanes that have diverged meet again where their
// paths join.
#include <algorithm>
#include <bit>
#include <format>

#include "engine/core/text.hpp"
#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

void send(Warp& warp, std::uint32_t lanes, std::uint32_t counter) {
  if (lanes == ~0U) return warp.counters.fill(counter);
  for_each_lane(lanes, [&](int lane) { warp.counters[lane] = counter; });
}

}  // namespace

void Machine::run_block() {
  for (;;) {
    bool is_any_live = false;
    for (Warp& warp : warps_) {
      run_warp(warp);
      is_any_live |= warp.live != 0;
    }
    if (!is_any_live) return;
    if (std::ranges::none_of(warps_, &Warp::ready) && !release_block_barrier()) explain_deadlock();
  }
}

Machine::Group Machine::group_at(Warp& warp, int lane, std::uint32_t lanes) {
  return {warp,
          lanes,
          warp.counters[lane],
          warp.depths[lane],
          {warp.frames[warp.depths[lane]].registers.data(), constants_.data(), warp.own.data()}};
}

void Machine::run_warp(Warp& warp) {
  // Deeper calls first, and then the earlier place.
  const auto rank = [&](int lane) { return std::uint64_t{0xFFFFU - warp.depths[lane]} << 32 | warp.counters[lane]; };
  while (const std::uint32_t wakeful = warp.ready() & ~warp.yielded) {
    std::uint32_t apart = wakeful ^ ~0U;
    for (int lane = 0; lane < 32; ++lane) apart |= (warp.counters[lane] ^ warp.counters[0]) | warp.depths[lane];
    std::uint64_t first = apart == 0 ? rank(0) : UINT64_MAX;
    std::uint64_t second = UINT64_MAX;
    std::uint32_t lanes = apart == 0 ? wakeful : 0;
    for_each_lane(wakeful & ~lanes, [&](int lane) { first = std::min(first, rank(lane)); });
    for_each_lane(wakeful & ~lanes, [&](int lane) {
      if (rank(lane) == first) {
        lanes |= 1U << lane;
      } else {
        second = std::min(second, rank(lane));
      }
    });
    run_group(group_at(warp, std::countr_zero(lanes), lanes),
              second >> 32 == first >> 32 ? static_cast<std::uint32_t>(second) : UINT32_MAX);
    if (warp.at_collective != 0) release_collectives(warp);
  }
  warp.yielded = 0;
}

void Machine::run_group(Group group, std::uint32_t meeting_place) {
  using enum Operation::Kind;
  const int width = std::popcount(group.lanes);
  while (group.counter < meeting_place) {
    const Operation& operation = program_.operations[group.counter];
    if (++instructions_ > next_check_) {
      check_limits(operation.line);
      set_special_registers(group.warp, true);
    }
    ++costs_[group.counter].warp_instructions;
    costs_[group.counter].thread_instructions += width;
    std::uint32_t active = group.lanes;
    if (operation.is_guarded) {
      check_defined(group, group[operation.guard], active, "decides a branch");
      active &= lanes_where(group[operation.guard].lanes) ^ (operation.guard_is_negated ? ~0U : 0);
    }
    const bool has_event = is_traced_ && trace(group, operation, operation.kind == branch ? group.lanes : active);
    if (operation.kind >= branch && active != 0) {
      if (!run_control(group, operation, active)) return;
      continue;
    }
    switch (active != 0 ? operation.kind : nothing) {
      case arithmetic: compute(group, operation, active); break;
      case load: this->load(group, operation, active); break;
      case store: this->store(group, operation, active); break;
      case atomic: update_atomically(group, operation, active); break;
      case fence: ordering_.fence(group.warp.index, active, operation.is_block_scope); break;
      case nothing: break;
      default: compute_address(group, operation, active);
    }
    if (has_event) trace_results(group, operation);
    const bool goes_back = operation.next <= std::exchange(group.counter, operation.next);
    if (goes_back && is_spinning()) {
      group.warp.yielded |= group.lanes;
      break;
    }
  }
  send(group.warp, group.lanes, group.counter);
}

/// True if the whole group goes on together.
bool Machine::run_control(Group& group, const Operation& operation, std::uint32_t active) {
  using enum Operation::Kind;
  Warp& warp = group.warp;
  if (operation.kind == branch && active == group.lanes) {
    const bool goes_back = operation.target <= std::exchange(group.counter, operation.target);
    if (!goes_back || !is_spinning()) return true;
    warp.yielded |= active;
    send(warp, active, group.counter);
    return false;
  }
  send(warp, group.lanes & ~active, operation.next);
  send(warp, active,
       operation.kind == branch       ? operation.target
       : operation.kind >= collective ? group.counter
                                      : operation.next);
  switch (operation.kind) {
    case branch_by_index:
      check_defined(group, group[operation.inputs[0]], active, "decides a branch");
      for_each_lane(active, [&](int lane) {
        warp.counters[lane] = operation.targets[std::min<std::size_t>(
            static_cast<std::uint32_t>(group[operation.inputs[0]].lanes[lane]), operation.targets.size() - 1)];
      });
      break;
    case call: this->call(group, operation, active); break;
    case print: for_each_lane(active, [&](int lane) { this->print(group, operation, lane); }); break;
    case fail_assertion: this->fail_assertion(group, operation, std::countr_zero(active)); break;
    case leave: this->leave(group, active); break;
    case exit: warp.live &= ~active; break;
    case trap:
      stop(Finding::Kind::failed_assert, operation.line,
           std::format("The kernel stops itself with a trap, in {}.",
                       name_of(thread_of(warp, std::countr_zero(active)))));
    case collective: warp.at_collective |= active; break;
    case barrier: arrive(group, operation, active); break;
    default: break;
  }
  return false;
}

void Machine::compute(const Group& group, const Operation& operation, std::uint32_t active) {
  std::array<const ptx::Lanes*, ptx::Arithmetic::most_inputs> inputs{};
  std::array<ptx::Lanes*, ptx::Arithmetic::most_outputs> outputs{};
  std::uint32_t undefined = 0;
  std::uint32_t origin = 0;
  for (std::size_t k = 0; k < operation.inputs.size(); ++k) {
    const Register& input = group[operation.inputs[k]];
    inputs[k] = &input.lanes;
    std::uint32_t tainted = input.undefined & active;
    if (tainted == 0) continue;
    if (operation.selects && k < 2) tainted &= lanes_where(group[operation.inputs[2]].lanes) ^ (k == 0 ? 0 : ~0U);
    if (tainted != 0 && origin == 0) origin = input.origin;
    undefined |= tainted;
  }
  for (std::size_t k = 0; undefined != 0 && operation.decided_by && k < operation.inputs.size(); ++k) {
    const Register& input = group[operation.inputs[k]];
    undefined &= input.undefined | (lanes_where(input.lanes) ^ (*operation.decided_by ? ~0U : 0));
  }
  for (std::size_t k = 0; k < operation.outputs.size(); ++k) {
    Register& output = group[operation.outputs[k]];
    outputs[k] = &output.lanes;
    output.undefined = (output.undefined & ~active) | undefined;
    if (undefined != 0) output.origin = origin;
  }
  operation.run(outputs.data(), inputs.data(), active, operation.mode);
}

void Machine::compute_address(const Group& group, const Operation& operation, std::uint32_t active) {
  using enum Operation::Kind;
  const Register& input = group[operation.inputs.empty() ? Slot{Slot::warp, sink_register} : operation.inputs[0]];
  const std::uint32_t undefined = operation.inputs.empty() ? 0 : input.undefined & active;
  Register& output = group[operation.outputs[0]];
  const auto result = [&](Address address) -> std::uint64_t {
    if (operation.kind == active_mask) return active;
    if (operation.kind == stack_address) return address | (Address{group.depth} + 1) << depth_shift;
    if (operation.kind == convert_address)
      return (operation.offset == shared_tag ? static_cast<std::uint32_t>(address) : address) + operation.offset;
    if (is_shared(address) || is_on_stack(address))
      return operation.space == (is_shared(address) ? ptx::StateSpace::shared : ptx::StateSpace::local);
    const Address window = (address >> window_bits) - 1;
    return window < windows_.size() && windows_[window] != nullptr && windows_[window]->space == operation.space;
  };
  for_each_lane(active, [&](int lane) { output.lanes[lane] = result(input.lanes[lane]); });
  if (undefined != 0) output.origin = input.origin;
  output.undefined = (output.undefined & ~active) | undefined;
}

bool Machine::is_spinning() {
  constexpr std::uint64_t loops_in_a_turn = 3;
  const std::uint64_t polled = std::exchange(polled_, 0);
  if (polled == 0) return false;
  idle_loops_ = polled == std::exchange(last_polled_, polled) ? idle_loops_ + 1 : 0;
  if (idle_loops_ < loops_in_a_turn) return false;
  idle_loops_ = 0;
  ++idle_turns_;
  next_check_ = 0;
  return true;
}

void Machine::check_limits(int line) {
  constexpr std::uint64_t instructions_between_checks = 4096;
  constexpr std::uint64_t most_idle_turns = 50'000;
  next_check_ = std::min(instructions_ + instructions_between_checks, options_.most_instructions);
  take_memory(0);
  if (idle_turns_ > most_idle_turns) {
    stop(Finding::Kind::too_long, line,
         std::format("Deadlock: block {} keeps waiting here for a value that none of its threads will change. A block "
                     "cannot wait for a later one, since that may not start until this one ends.",
                     block_));
  }
  const bool is_late =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count() > options_.most_seconds;
  if (!is_late && instructions_ <= options_.most_instructions) return;
  const std::string limit = is_late ? std::format("{:g} s", options_.most_seconds)
                                    : with_commas(options_.most_instructions) + " warp instructions";
  stop(Finding::Kind::too_long, line,
       std::format("The kernel was still running here, in block {}, after {}. Check that every loop's condition can "
                   "become false, or try a smaller input.",
                   block_, limit));
}

}  // namespace cellglass::lab::detail
