// What simd_search.hpp declares, one candidate at a time, for a build of the search library that has no Highway.
#include "engine/search/simd_search.hpp"

namespace cellglass {
namespace {

/// It rounds exactly as Space does.
Vec3 separation_from(const Probe& probe, Index j) {
  const auto [x, y, z] = (probe.own.ticks - probe.positions[j].ticks).as<std::int32_t>().as<float>();
  const Vec3& tick = probe.tick_lengths;
  const auto [xy, xz, yz] = probe.tick_tilts;
  return {x * tick.x + (y * xy + z * xz), y * tick.y + z * yz, z * tick.z};
}

float squared_from(const Probe& probe, Index j) { return Cutoff::distance_squared(separation_from(probe, j)); }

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

void gather(const Probe& centre, Vec3 half_sizes, StridedSpan<const Span> spans, bool by_id, Gathered& gathered) {
  Index count = 0;
  for (std::size_t k = 0; k < spans.size(); ++k) {
    for (Index j = spans[k].begin; j < spans[k].end; ++j) {
      const Vec3 apart = separation_from(centre, j);
      const auto beyond = [&](int axis) { return max(std::abs(apart[axis]) - half_sizes[axis], 0.0F); };
      gathered.x[count] = apart.x;
      gathered.y[count] = apart.y;
      gathered.z[count] = apart.z;
      gathered.labels[count] = by_id ? centre.positions[j].id : j;
      count += Cutoff::distance_squared({beyond(0), beyond(1), beyond(2)}) < centre.cutoff_squared ? 1 : 0;
    }
  }
  gathered.count = count;
}

CloseIds keep_close_gathered(const GatheredProbe& probe, const Gathered& gathered, Index* labels) {
  CloseIds kept{};
  for (Index k = 0; k < gathered.count; ++k) {
    const float squared = Cutoff::distance_squared(Vec3{gathered.x[k], gathered.y[k], gathered.z[k]} - probe.to_centre);
    const Index label = labels[kept.count] = gathered.labels[k];
    const bool is_kept = (squared < probe.out_squared) & (label != probe.own_label) & (label >= probe.least_label);
    kept.count += is_kept ? 1 : 0;
    kept.has_doubt |= is_kept & (squared >= probe.sure_squared);
  }
  return kept;
}

std::string simd_name() { return "none"; }

}  // namespace cellglass
