#include "engine/search/cell_memo.hpp"

namespace cellglass {

bool CellMemo::gather_cell(const Counting::View& cells, const Probe& probe, bool by_id) {
  constexpr Index least_members = 3, most_spans = 64;
  const Index key = cells.key_of(probe.index, probe.own);
  members_ = {cells.offsets[key], cells.offsets[key + 1]};
  if (members_.end - members_.begin < least_members || probe.tick_tilts != Vec3()) return false;

  Position low = probe.own;
  Position high = probe.own;
  for (Index j = members_.begin; j < members_.end; ++j) {
    for (int axis = 0; axis < 3; ++axis) {
      low.ticks[axis] = min(low.ticks[axis], probe.positions[j].ticks[axis]);
      high.ticks[axis] = max(high.ticks[axis], probe.positions[j].ticks[axis]);
    }
  }
  // Otherwise a candidate's nearest image might not be the same for the centre as for a member.
  if (cells.grid.laps(low, high)) return false;
  Span spans[most_spans];
  Index span_count = 0;
  std::uint64_t candidates = 0;
  cells.grid.for_each_run_between(low, high, [&](Cell first, int length) {
    const std::uint32_t* offsets = cells.offsets + cells.grid.index_of(first);
    spans[span_count++ % most_spans] = {offsets[0], offsets[length]};
    candidates += offsets[length] - offsets[0];
  });
  if (span_count > most_spans || candidates > Gathered::capacity) return false;

  for (int axis = 0; axis < 3; ++axis)
    centre_.ticks[axis] = high.ticks[axis] - (high.ticks[axis] - low.ticks[axis]) / 2;
  const Vec3 half_sizes = upright_offset(centre_, low, probe.tick_lengths);
  const float cutoff = std::sqrt(probe.cutoff_squared);
  slack_ = 2e-6F * cutoff * (cutoff + length(half_sizes));
  Probe centre = probe;
  centre.own = centre_;
  centre.cutoff_squared += 3 * slack_;
  gather(centre, half_sizes, {spans, span_count}, by_id, gathered_);
  return true;
}

}  // namespace cellglass
