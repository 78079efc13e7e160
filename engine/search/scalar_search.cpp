// What simd_search.hpp declares, one candidate at a time, for a build of the search library that has no Highway.
#include "engine/search/simd_search.hpp"

namespace cellglass {
namespace {

float squared_from(const Probe& probe, Index j) {
  const Vec3 ticks = (probe.own.ticks - probe.positions[j].ticks).as<std::int32_t>().as<float>();
  const Vec3& tick = probe.tick_lengths;
  return Cutoff::distance_squared({ticks.x * tick.x, ticks.y * tick.y, ticks.z * tick.z});
}

Index keep_if_close(const Probe& probe, Index j, Index* close) {
  *close = j;
  return squared_from(probe, j) < probe.cutoff_squared && j != probe.index ? 1 : 0;
}

}  // namespace

Index keep_close(const Probe& probe, Index begin, Index end, Index* close) {
  Index count = 0;
  for (Index j = begin; j < end; ++j) count += keep_if_close(probe, j, close + count);
  return count;
}

Index keep_close(const Probe& probe, StridedSpan<const Index> listed, Index* close) {
  Index count = 0;
  for (std::size_t k = 0; k < listed.size(); ++k) count += keep_if_close(probe, listed[k], close + count);
  return count;
}

CloseIds keep_close_ids(const IdProbe& probe, StridedSpan<const Span> spans, ParticleId* ids) {
  CloseIds kept{};
  for (std::size_t k = 0; k < spans.size(); ++k) {
    for (Index j = spans[k].begin; j < spans[k].end; ++j) {
      const float squared = squared_from(probe, j);
      const ParticleId id = ids[kept.count] = probe.positions[j].id;
      const bool is_kept = squared < probe.cutoff_squared && id != probe.own.id && id >= probe.least_id;
      kept.count += is_kept ? 1 : 0;
      kept.has_doubt |= is_kept && squared >= probe.sure_squared;
    }
  }
  return kept;
}

std::string simd_name() { return "none"; }

}  // namespace cellglass
