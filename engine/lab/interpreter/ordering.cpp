#include "engine/lab/interpreter/ordering.hpp"

#include <algorithm>

namespace cellglass::lab::detail {

void Ordering::begin_block(std::uint32_t block, std::uint32_t threads) {
  if (has_fenced_ || has_acquired_ || threads_.empty()) threads_.assign(std::size_t{threads + 31} / 32 * 32, {});
  block_ = block;
  now_ = 1;
  barrier_time_ = 0;
  has_acquired_ = has_fenced_ = has_fenced_for_grid_ = false;
  for (std::uint32_t warp = 0; warp * 32 < threads; ++warp) {
    warps_[warp].whole = 0;
    warps_[warp].has_parts = false;
  }
  if (!published_in_block_.empty()) published_in_block_.clear();
}

Ordering::Knowledge Ordering::with(Knowledge knowledge, Fact fact) {
  if (fact.time == 0) return knowledge;
  fact.block = block_;
  fact.also = {knowledge, 0};
  facts_.push_back(fact);
  return static_cast<Knowledge>(facts_.size());
}

Ordering::Knowledge Ordering::joined(Knowledge a, Knowledge b) {
  if (a == 0 || b == 0 || a == b) return std::max(a, b);
  facts_.push_back({.also = {std::min(a, b), std::max(a, b)}});
  return static_cast<Knowledge>(facts_.size());
}

bool Ordering::is_known(const AccessRecord& earlier, Thread thread) const {
  ++visit_;
  to_visit_.assign(1, threads_[within_block(thread)].acquired);
  while (!to_visit_.empty()) {
    const Knowledge knowledge = to_visit_.back();
    to_visit_.pop_back();
    if (knowledge == 0 || facts_[knowledge - 1].visit == visit_) continue;
    const Fact& fact = facts_[knowledge - 1];
    fact.visit = visit_;
    ++work_;
    const bool is_of_thread = fact.block == block_of(earlier.thread) &&
                              (fact.warps >> warp_of(earlier.thread) & fact.lanes >> earlier.thread % 32 & 1) != 0;
    if (is_of_thread && earlier.time < fact.time && (!fact.is_block_scope || fact.block == block_)) return true;
    to_visit_.insert(to_visit_.end(), fact.also.begin(), fact.also.end());
  }
  return false;
}

void Ordering::barrier() {
  barrier_time_ = ++now_;
  if (has_acquired_) barrier(~0U, ~0U);
}

void Ordering::barrier(std::uint32_t arrived_warps, std::uint32_t waiting_warps) {
  Knowledge all = arrived_warps == ~0U && barrier_time_ == now_
                      ? 0
                      : with(0, {.warps = arrived_warps, .lanes = ~0U, .time = ++now_, .is_block_scope = true});
  Knowledge last = 0;
  for (std::size_t k = 0; k < threads_.size(); ++k) {
    if ((arrived_warps >> k / 32 & 1) != 0 && threads_[k].acquired != last)
      all = joined(all, last = threads_[k].acquired);
  }
  for (std::size_t k = 0; k < threads_.size(); ++k) {
    if ((waiting_warps >> k / 32 & 1) != 0) threads_[k].acquired = all;
  }
  has_acquired_ = true;
}

void Ordering::sync_warp(std::uint32_t warp, std::uint32_t lanes, bool is_whole) {
  WarpClock& clock = warps_[warp];
  ++now_;
  if (has_acquired_) {
    Knowledge all = 0;
    for_each_lane(lanes, [&](int lane) { all = joined(all, threads_[warp * 32 + lane].acquired); });
    for_each_lane(lanes, [&](int lane) { threads_[warp * 32 + lane].acquired = all; });
  }
  if (is_whole) {
    clock.whole = now_;
    return;
  }
  if (!clock.has_parts) clock.parts = {};
  clock.has_parts = true;
  std::array<std::uint32_t, 32> met{};
  for_each_lane(lanes, [&](int lane) {
    for (int other = 0; other < 32; ++other) met[other] = std::max(met[other], clock.parts[lane][other]);
    met[lane] = now_;
  });
  for_each_lane(lanes, [&](int lane) { clock.parts[lane] = met; });
}

void Ordering::fence(std::uint32_t warp, std::uint32_t lanes, bool is_block_scope) {
  ++now_;
  has_fenced_ = true;
  has_fenced_for_grid_ |= !is_block_scope;
  for_each_lane(lanes, [&](int lane) {
    ThreadClock& clock = threads_[warp * 32 + lane];
    clock.fenced = now_;
    if (!is_block_scope) clock.fenced_for_grid = now_;
  });
}

// What a barrier has ordered counts once any thread of the block has fenced, since it may be the writers who did.
void Ordering::publish_fenced(Thread thread, Address address) {
  const ThreadClock& clock = threads_[within_block(thread)];
  const WarpClock& warp = warps_[warp_of(thread)];
  const std::uint32_t own_warp = 1U << warp_of(thread);
  const std::uint32_t own_lane = 1U << thread % 32;
  const bool in_block = !has_fenced_for_grid_;
  Knowledge& published = published_near(address)[address];
  Knowledge all = published == clock.acquired ? published : joined(published, clock.acquired);
  all = with(all, {.warps = ~0U, .lanes = ~0U, .time = barrier_time_, .is_block_scope = in_block});
  if (warp.whole > barrier_time_)
    all = with(all, {.warps = own_warp, .lanes = ~0U, .time = warp.whole, .is_block_scope = in_block});
  for (std::uint32_t lane = 0; warp.has_parts && lane < 32; ++lane) {
    const std::uint32_t met = warp.parts[thread % 32][lane];
    if (met > std::max(warp.whole, barrier_time_))
      all = with(all, {.warps = own_warp, .lanes = 1U << lane, .time = met, .is_block_scope = in_block});
  }
  if (clock.fenced > clock.fenced_for_grid)
    all = with(all, {.warps = own_warp, .lanes = own_lane, .time = clock.fenced, .is_block_scope = true});
  published = with(all, {.warps = own_warp, .lanes = own_lane, .time = clock.fenced_for_grid});
}

void Ordering::acquire_published(Thread thread, Address address) {
  const auto& published = published_near(address);
  const auto found = published.find(address);
  ThreadClock& clock = threads_[within_block(thread)];
  if (found == published.end() || found->second == clock.last_read) return;
  clock.last_read = found->second;
  clock.acquired = joined(clock.acquired, found->second);
  has_acquired_ = true;
}

}  // namespace cellglass::lab::detail
