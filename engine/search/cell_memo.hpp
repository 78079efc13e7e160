// The particles of a cell have nearly the same candidates. So a CPU thread gathers those once, laid out for its vector
// instructions, and keeps them while it goes through the cell.
#pragma once

#include <optional>

#include "engine/search/counting.hpp"
#include "engine/search/simd_search.hpp"

namespace cellglass {

class CellMemo {
 public:
  static constexpr Index most_kept = Gathered::capacity + most_lanes;

  /// Writes the indices or the ids of a particle's neighbours, as keep_close_ids() does, in the plain loop's order.
  /// Nothing if gathering does not suit its cell. Only the particle and the least id may change from call to call.
  std::optional<CloseIds> keep_close(const Counting::View& cells, const IdProbe& probe, bool by_id, Index* labels) {
    if (candidates_of(cells, probe, by_id) == nullptr) return std::nullopt;
    const GatheredProbe member{to_centre(probe), probe.cutoff_squared + slack_, probe.sure_squared - slack_,
                               by_id ? probe.own.id : probe.index, probe.least_id};
    return keep_close_gathered(member, gathered_, labels);
  }

  /// For a loop that tests the candidates itself. Null if gathering does not suit the particle's cell.
  const Gathered* candidates_of(const Counting::View& cells, const Probe& probe, bool by_id = false) {
    if (probe.index < members_.begin || probe.index >= members_.end) is_gathered_ = gather_cell(cells, probe, by_id);
    return is_gathered_ ? &gathered_ : nullptr;
  }
  Vec3 to_centre(const Probe& probe) const { return upright_offset(centre_, probe.own, probe.tick_lengths); }

 private:
  static Vec3 upright_offset(const Position& to, const Position& from, Vec3 tick_lengths) {
    const Vec3 ticks = (to.ticks - from.ticks).as<std::int32_t>().as<float>();
    return {ticks.x * tick_lengths.x, ticks.y * tick_lengths.y, ticks.z * tick_lengths.z};
  }
  bool gather_cell(const Counting::View& cells, const Probe& probe, bool by_id);

  Span members_{};
  bool is_gathered_ = false;
  Position centre_;
  float slack_ = 0;  ///< more than going by way of the centre can change a squared distance
  Gathered gathered_;
};

}  // namespace cellglass
