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
  // Spans are often far shorter than a vector, so they are first joined into one list. The ids then overwrite it.
  Index listed = 0;
  for (std::size_t k = 0; k < spans.size(); ++k) {
    const auto [begin, end] = spans.first[k];
    Index done = 0;
    do {
      hn::StoreU(hn::Set(words, begin + done) + hn::Iota(words, 0), words, ids + listed + done);
      done += lanes;
    } while (begin + done < end);
    listed += end - begin;
  }
  hn::StoreU(hn::Zero(words), words, ids + listed);
  for (Index done = 0; done < listed; done += lanes) {
    const Separations apart(probe, [&](Index lane) { return probe.positions + ids[done + lane]; });
    const auto left_out = hn::Or(apart.ids == hn::Set(words, probe.own.id), apart.ids < hn::Set(words, probe.least_id));
    const auto kept =
        hn::And(hn::AndNot(left_out, hn::FirstN(words, listed - done)), hn::RebindMask(words, apart.within(probe)));
    farthest = hn::IfThenElse(hn::RebindMask(floats, kept), hn::Max(farthest, apart.squared), farthest);
    hn::StoreU(hn::Compress(apart.ids, kept), words, ids + count);
    count += hn::CountTrue(words, kept);
  }
  return {count, !hn::AllTrue(floats, farthest < hn::Set(floats, probe.sure_squared))};
}

void gather_spans(const Probe& given, Vec3 half_sizes, StridedSpan<const Span> spans, bool by_id, Gathered& gathered) {
  const Probe centre = given;
  const Words words;
  const Floats floats;
  const auto beyond = [&](hn::Vec<Floats> offset, float half_size) HWY_ATTR {
    const auto gap = hn::Max(hn::Abs(offset) - hn::Set(floats, half_size), hn::Zero(floats));
    return gap * gap;
  };
  Index count = 0;
  for (std::size_t k = 0; k < spans.size(); ++k) {
    const Span span = spans.first[k];
    for (Index first = span.begin; first < span.end; first += lanes) {
      const Separations apart = separations_from(centre, first);
      const auto gap = beyond(apart.x, half_sizes.x) + beyond(apart.y, half_sizes.y) + beyond(apart.z, half_sizes.z);
      const auto kept = hn::And(gap < hn::Set(floats, centre.cutoff_squared), hn::FirstN(floats, span.end - first));
      const auto labels = by_id ? apart.ids : hn::Set(words, first) + hn::Iota(words, 0);
      hn::StoreU(hn::Compress(apart.x, kept), floats, gathered.x + count);
      hn::StoreU(hn::Compress(apart.y, kept), floats, gathered.y + count);
      hn::StoreU(hn::Compress(apart.z, kept), floats, gathered.z + count);
      hn::StoreU(hn::Compress(labels, hn::RebindMask(words, kept)), words, gathered.labels + count);
      count += hn::CountTrue(floats, kept);
    }
  }
  // The last vector is filled up with candidates that are out of reach.
  const auto far = hn::Set(floats, 2 * (std::sqrt(centre.cutoff_squared) + length(half_sizes)));
  for (float* coordinates : {gathered.x, gathered.y, gathered.z}) hn::StoreU(far, floats, coordinates + count);
  hn::StoreU(hn::Zero(words), words, gathered.labels + count);
  gathered.count = count;
}

CloseIds keep_close_of_gathered(const GatheredProbe& given, const Gathered& gathered, Index* labels) {
  const GatheredProbe probe = given;
  const Words words;
  const Floats floats;
  Index count = 0;
  auto farthest = hn::Set(floats, -1.0F);
  for (Index first = 0, end = gathered.count; first < end; first += lanes) {
    const auto x = hn::LoadU(floats, gathered.x + first) - hn::Set(floats, probe.to_centre.x);
    const auto y = hn::LoadU(floats, gathered.y + first) - hn::Set(floats, probe.to_centre.y);
    const auto z = hn::LoadU(floats, gathered.z + first) - hn::Set(floats, probe.to_centre.z);
    const auto squared = hn::MulAdd(x, x, hn::MulAdd(y, y, z * z));
    const auto some = hn::LoadU(words, gathered.labels + first);
    const auto wanted = hn::And(some != hn::Set(words, probe.own_label), some >= hn::Set(words, probe.least_label));
    const auto kept = hn::And(hn::RebindMask(floats, wanted), squared < hn::Set(floats, probe.out_squared));
    farthest = hn::IfThenElse(kept, hn::Max(farthest, squared), farthest);
    hn::StoreU(hn::Compress(some, hn::RebindMask(words, kept)), words, labels + count);
    count += hn::CountTrue(floats, kept);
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
HWY_EXPORT(gather_spans);
HWY_EXPORT(keep_close_of_gathered);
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

void gather(const Probe& centre, Vec3 half_sizes, StridedSpan<const Span> spans, bool by_id, Gathered& gathered) {
  HWY_DYNAMIC_DISPATCH(gather_spans)(centre, half_sizes, spans, by_id, gathered);
}

CloseIds keep_close_gathered(const GatheredProbe& probe, const Gathered& gathered, Index* labels) {
  return HWY_DYNAMIC_DISPATCH(keep_close_of_gathered)(probe, gathered, labels);
}

std::string simd_name() { return HWY_DYNAMIC_DISPATCH(name_of_target)(); }

}  // namespace cellglass
#endif
