#include "engine/search/simd_search.hpp"

#include "engine/search/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/search/simd_search.cpp"
#include <hwy/foreach_target.h>

#include "engine/search/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellglass::HWY_NAMESPACE {

/// A vector of the particles from `first`. Lanes beyond the last particle repeat it.
HWY_INLINE Separations separations_from(const Probe& probe, Index first) {
  const Position* positions = probe.positions + first;
  const Index left = probe.particles - first;
  return left >= lanes ? Separations(probe, [&](Index lane) { return positions + lane; })
                       : Separations(probe, [&](Index lane) { return positions + min(lane, left - 1); });
}

Index keep_close_in_range(const Probe& given, Index begin, Index end, Index* close) {
  const Probe probe = given;  // a copy, which the stores cannot be thought to change
  const Words words;
  Index count = 0;
  for (Index first = begin; first < end; first += lanes) {
    const Separations apart = separations_from(probe, first);
    const auto indices = hn::Set(words, first) + hn::Iota(words, 0);
    const auto wanted = hn::AndNot(indices == hn::Set(words, probe.index), hn::FirstN(words, end - first));
    count +=
        hn::CompressStore(indices, hn::And(wanted, hn::RebindMask(words, apart.within(probe))), words, close + count);
  }
  return count;
}

Index keep_close_in_list(const Probe& given, StridedSpan<const Index> listed, Index* close) {
  const Probe probe = given;
  const Words words;
  Index count = 0;
  for_each_vector(
      probe, listed, [&](const Index* indices, const Separations& /*apart*/, hn::Mask<Floats> neighbours) HWY_ATTR {
        count += hn::CompressStore(hn::LoadU(words, indices), hn::RebindMask(words, neighbours), words, close + count);
      });
  return count;
}

CloseIds keep_close_ids_in_spans(const IdProbe& given, StridedSpan<const Span> spans, ParticleId* ids) {
  const IdProbe probe = given;
  const Words words;
  const Floats floats;
  Index count = 0;
  auto farthest = hn::Set(floats, -1.0F);
  for (std::size_t k = 0; k < spans.size(); ++k) {
    const Span span = spans.first[k];
    for (Index first = span.begin; first < span.end; first += lanes) {
      const Separations apart = separations_from(probe, first);
      const auto left_out = hn::Or(apart.ids == hn::Set(words, probe.own.id), apart.ids < hn::Set(words, probe.least_id));
      const auto kept = hn::And(hn::AndNot(left_out, hn::FirstN(words, span.end - first)), hn::RebindMask(words, apart.within(probe)));
      farthest = hn::IfThenElse(hn::RebindMask(floats, kept), hn::Max(farthest, apart.squared), farthest);
      hn::StoreU(hn::Compress(apart.ids, kept), words, ids + count);
      count += hn::CountTrue(words, kept);
    }
  }
  return {count, !hn::AllTrue(floats, farthest < hn::Set(floats, probe.sure_squared))};
}

const char* name_of_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace cellglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellglass {

HWY_EXPORT(keep_close_in_range);
HWY_EXPORT(keep_close_in_list);
HWY_EXPORT(keep_close_ids_in_spans);
HWY_EXPORT(name_of_target);

Index keep_close(const Probe& probe, Index begin, Index end, Index* close) {
  return HWY_DYNAMIC_DISPATCH(keep_close_in_range)(probe, begin, end, close);
}

Index keep_close(const Probe& probe, StridedSpan<const Index> listed, Index* close) {
  return HWY_DYNAMIC_DISPATCH(keep_close_in_list)(probe, listed, close);
}

CloseIds keep_close_ids(const IdProbe& probe, StridedSpan<const Span> spans, ParticleId* ids) {
  return HWY_DYNAMIC_DISPATCH(keep_close_ids_in_spans)(probe, spans, ids);
}

std::string simd_name() { return HWY_DYNAMIC_DISPATCH(name_of_target)(); }

}  // namespace cellglass
#endif
