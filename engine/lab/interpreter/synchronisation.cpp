// Waiting for one another: a warp's shuffles, votes and __syncwarp, and a block's barriers.
#include <algorithm>
#include <bit>
#include <format>

#include "engine/lab/interpreter/machine.hpp"

namespace cellglass::lab::detail {
namespace {

using Collective = Operation::Collective;

/// As the PTX manual defines it. `limits` holds the segment's mask above its last lane. Negative if it is out of range.
int source_lane(Collective mode, int lane, std::uint64_t distance, std::uint64_t limits) {
  const int b = static_cast<int>(distance & 31);
  const int segment = static_cast<int>(limits >> 8 & 31);
  const int bound = (lane & segment) | (static_cast<int>(limits & 31) & ~segment);
  if (mode == Collective::shuffle_up) return lane - b >= bound ? lane - b : -1;
  const int source = mode == Collective::shuffle_down  ? lane + b
                     : mode == Collective::shuffle_xor ? lane ^ b
                                                       : (lane & segment) | (b & ~segment);
  return source <= bound ? source : -1;
}

/// The results of a vote, a match or a reduction.
void combine_lanes(const Operation& operation, std::uint32_t lanes, const ptx::Lanes& values, ptx::Lanes& results,
                   ptx::Lanes& flags) {
  const std::uint64_t kept = operation.width == 8 ? ~std::uint64_t{0} : UINT32_MAX;
  const auto lanes_with = [&](std::uint64_t value, std::uint64_t bits) {
    std::uint32_t found = 0;
    for_each_lane(lanes, [&](int lane) { found |= ((values[lane] ^ value) & bits) == 0 ? 1U << lane : 0; });
    return found;
  };
  if (operation.collective == Collective::match_any)
    return for_each_lane(lanes, [&](int lane) { results[lane] = lanes_with(values[lane], kept); });
  const std::uint32_t ayes = lanes_with(1, 1);
  std::uint64_t result = values[std::countr_zero(lanes)];
  switch (operation.collective) {
    case Collective::all: result = ayes == lanes; break;
    case Collective::any: result = ayes != 0; break;
    case Collective::uniform: result = ayes == lanes || ayes == 0; break;
    case Collective::ballot: result = ayes; break;
    case Collective::match_all: result = lanes_with(result, kept) == lanes ? lanes : 0; break;
    default: for_each_lane(lanes & (lanes - 1), [&](int lane) { result = operation.combine(result, values[lane], 0); });
  }
  results.fill(result);
  flags.fill(result != 0);
}

}  // namespace

std::uint32_t Machine::members_named_by(Warp& warp, int lane) {
  return static_cast<std::uint32_t>(group_at(warp, lane, 0)[operation_of(warp, lane).inputs.back()].lanes[lane]);
}

// Lanes may meet from different instructions of the same kind, as they do in the two arms of a branch.
void Machine::release_collectives(Warp& warp) {
  for (std::uint32_t left = warp.at_collective; left != 0;) {
    const int lane = std::countr_zero(left);
    const std::uint32_t named = members_named_by(warp, lane);
    const Operation& operation = operation_of(warp, lane);
    if ((named >> lane & 1) == 0) {
      const Thread thread = thread_of(warp, lane);
      if (is_new(Finding::Kind::divergent_barrier, operation.line))
        report(std::format("In {}, the mask {:#010x} leaves out the thread's own lane, {}. Every thread that makes a "
                           "_sync call must be in its mask.",
                           name_of(thread), named, lane),
               {thread});
      throw Stop();
    }
    std::uint32_t met = 0;
    for_each_lane(named & left, [&](int other) {
      if (operation_of(warp, other).collective == operation.collective && members_named_by(warp, other) == named)
        met |= 1U << other;
    });
    left &= ~met;
    if (met == (named & warp.live)) complete_collective(warp, met);
  }
}

void Machine::shuffle(Warp& warp, std::uint32_t lanes, const Register& values, Register& results, Register& in_range) {
  ptx::Lanes sources{};
  std::uint32_t from_absent = 0;
  for_each_lane(lanes, [&](int lane) {
    const Group own = group_at(warp, lane, 0);
    const Operation& operation = operation_of(warp, lane);
    const int source = source_lane(operation.collective, lane, own[operation.inputs[1]].lanes[lane],
                                   own[operation.inputs[2]].lanes[lane]);
    sources[lane] = source < 0 ? lane : source;
    in_range.lanes[lane] = source >= 0;
    results.lanes[lane] = static_cast<std::uint32_t>(values.lanes[sources[lane]]);
    results.undefined |= (values.undefined >> sources[lane] & 1) << lane;
    from_absent |= (~lanes >> sources[lane] & 1) << lane;
  });
  if (from_absent == 0) return;
  results.origin = origin_of(group_at(warp, std::countr_zero(from_absent), 0), from_absent, sources);
  results.undefined |= from_absent;
}

void Machine::complete_collective(Warp& warp, std::uint32_t lanes) {
  const Operation& first = operation_of(warp, std::countr_zero(lanes));
  std::array<Register, 2> results;
  if (first.collective == Collective::sync) {
    ordering_.sync_warp(warp.index, lanes, members_named_by(warp, std::countr_zero(lanes)) == ~0U);
  } else {
    Register values;
    for_each_lane(lanes, [&](int lane) {
      const Operation& operation = operation_of(warp, lane);
      const Register& input = group_at(warp, lane, 0)[operation.inputs[0]];
      values.lanes[lane] = input.lanes[lane] ^ (operation.negates ? 1 : 0);
      if ((input.undefined >> lane & 1) == 0) return;
      values.undefined |= 1U << lane;
      results[0].origin = input.origin;
    });
    if (first.collective <= Collective::shuffle_index) {
      shuffle(warp, lanes, values, results[0], results[1]);
    } else {
      combine_lanes(first, lanes, values.lanes, results[0].lanes, results[1].lanes);
      results[0].undefined = values.undefined != 0 ? lanes : 0;
    }
  }
  for_each_lane(lanes, [&](int lane) {
    const Operation& operation = operation_of(warp, lane);
    for (std::size_t k = 0; k < std::min(operation.outputs.size(), results.size()); ++k) {
      Register& output = group_at(warp, lane, 0)[operation.outputs[k]];
      const std::uint32_t undefined = results[k].undefined & 1U << lane;
      output.lanes[lane] = results[k].lanes[lane];
      output.undefined = (output.undefined & ~(1U << lane)) | undefined;
      if (undefined != 0) output.origin = results[k].origin;
    }
    warp.counters[lane] = operation.next;
  });
  warp.at_collective &= ~lanes;
}

std::uint32_t Machine::barrier_input(Warp& warp, int lane, std::size_t which) {
  return static_cast<std::uint32_t>(group_at(warp, lane, 0)[operation_of(warp, lane).inputs[which]].lanes[lane]);
}

// A barrier that is given a number of threads counts whole warps.
void Machine::arrive(const Group& group, const Operation& operation, std::uint32_t active) {
  Warp& warp = group.warp;
  warp.at_barrier |= active;
  const std::uint32_t number = barrier_input(warp, std::countr_zero(active), 0) % arrived_warps_.size();
  const std::uint32_t threads = barrier_input(warp, std::countr_zero(active), 1);
  if (threads == 0 || warp.at_barrier != warp.live) return;
  std::uint32_t& arrived = arrived_warps_[number];
  arrived |= 1U << warp.index;
  if (operation.barrier == Operation::Barrier::arrive) release_barrier(1U << warp.index);
  if (32U * std::popcount(arrived) < threads) return;
  std::uint32_t waiting = 0;
  for_each_lane(arrived, [&](int k) {
    Warp& other = warps_[k];
    if (other.at_barrier != 0 &&
        barrier_input(other, std::countr_zero(other.at_barrier), 0) % arrived_warps_.size() == number)
      waiting |= 1U << k;
  });
  ordering_.barrier(std::exchange(arrived, 0), waiting);
  release_barrier(waiting);
}

void Machine::release_barrier(std::uint32_t warps) {
  using enum Operation::Barrier;
  const auto for_each_waiting = [&](auto visit) {
    for_each_lane(warps, [&](int k) {
      for_each_lane(warps_[k].at_barrier, [&](int lane) { visit(warps_[k], lane, operation_of(warps_[k], lane)); });
    });
  };
  std::uint32_t voters = 0;
  std::uint32_t ayes = 0;
  for_each_waiting([&](Warp& warp, int lane, const Operation& operation) {
    if (operation.barrier < count) return;
    ++voters;
    ayes += (barrier_input(warp, lane, 2) & 1) ^ (operation.negates ? 1 : 0);
  });
  for_each_waiting([&](Warp& warp, int lane, const Operation& operation) {
    if (operation.barrier >= count) {
      Register& output = group_at(warp, lane, 0)[operation.outputs[0]];
      output.lanes[lane] = operation.barrier == count ? ayes : operation.barrier == all ? ayes == voters : ayes > 0;
      output.undefined &= ~(1U << lane);
    }
    warp.counters[lane] = operation.next;
  });
  for_each_lane(warps, [&](int k) { warps_[k].at_barrier = 0; });
}

// A GPU lets the rest through once the missing threads have ended, and so does this, after saying so.
bool Machine::release_block_barrier() {
  std::optional<Thread> first, absent, elsewhere;
  int line = 0;
  int other_line = 0;
  for (Warp& warp : warps_) {
    if (warp.at_collective != 0 ||
        (warp.at_barrier != 0 && barrier_input(warp, std::countr_zero(warp.at_barrier), 1) != 0))
      return false;
    const int ended = std::countr_one(warp.live);
    if (!absent && ended < 32 && warp.index * 32 + ended < volume(call_.block)) absent = thread_of(warp, ended);
    for_each_lane(warp.at_barrier, [&](int lane) {
      const int own = operation_of(warp, lane).line;
      if (!first) std::tie(first, line) = std::pair(thread_of(warp, lane), own);
      if (!elsewhere && own != line) std::tie(elsewhere, other_line) = std::pair(thread_of(warp, lane), own);
    });
  }
  if (elsewhere && is_new(Finding::Kind::divergent_barrier, line, other_line)) {
    report(std::format("While {} waits at the barrier on line {}, {} waits at the one on line {}. All of a block's "
                       "threads must reach the same __syncthreads(), so move it out of the branch.",
                       name_of(*first), line, name_of(*elsewhere), other_line),
           {*first, *elsewhere});
  } else if (!elsewhere && absent && is_new(Finding::Kind::divergent_barrier, line)) {
    report(std::format(
               "While {} waits at this barrier, {} has ended without reaching it. All of a block's threads must reach "
               "__syncthreads(), so keep it out of any branch, loop or early return that they do not all take alike.",
               name_of(*first), name_of(*absent)),
           {*first, *absent});
  }
  ordering_.barrier();
  release_barrier(static_cast<std::uint32_t>((std::uint64_t{1} << warps_.size()) - 1));
  return true;
}

void Machine::explain_deadlock() {
  const auto stuck = std::ranges::find_if(warps_, [](const Warp& warp) { return warp.at_collective != 0; });
  if (stuck == warps_.end()) {
    const Warp& warp = *std::ranges::find_if(warps_, [](const Warp& one) { return one.live != 0; });
    stop(Finding::Kind::too_long, operation_of(warp, std::countr_zero(warp.live)).line,
         "Deadlock: this barrier waits for more threads than will ever reach it.");
  }
  const int lane = std::countr_zero(stuck->at_collective);
  const std::uint32_t named = members_named_by(*stuck, lane);
  int other = lane;
  for_each_lane(named & stuck->live, [&](int k) {
    const bool has_met = (stuck->at_collective >> k & 1) != 0 && members_named_by(*stuck, k) == named &&
                         operation_of(*stuck, k).collective == operation_of(*stuck, lane).collective;
    if (other == lane && !has_met) other = k;
  });
  const int other_line = operation_of(*stuck, other).line;
  if (is_new(Finding::Kind::divergent_barrier, operation_of(*stuck, lane).line, other_line)) {
    report(std::format("With the mask {:#010x}, {} waits here for lane {}, which is waiting on line {} and never makes "
                       "the same call. Every lane in a mask must make that call with that mask.",
                       named, name_of(thread_of(*stuck, lane)), other, other_line),
           {thread_of(*stuck, lane), thread_of(*stuck, other)});
  }
  throw Stop();
}

}  // namespace cellglass::lab::detail
