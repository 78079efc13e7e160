#include "engine/search/simd_search.hpp"

#include "engine/search/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/search/simd_search.cpp"
#include <hwy/foreach_target.h>

#include "engine/search/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellglass::HWY_NAMESPACE {

Index keep_close_in_range(const Probe& given, Index begin, Index end, Index* close) {
  const Probe probe = given;  // a copy, which the stores cannot be thought to change
  const Words words;
  Index count = 0;
  for (Index first = begin; first < end; first += lanes) {
    const Position* positions = probe.positions + first;
    const Index left = probe.particles - first;
    const Separations apart = left >= lanes
                                  ? Separations(probe, [&](Index lane) { return positions + lane; })
                                  : Separations(probe, [&](Index lane) { return positions + min(lane, left - 1); });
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

const char* name_of_target() { return hwy::TargetName(HWY_TARGET); }

}  // namespace cellglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellglass {

HWY_EXPORT(keep_close_in_range);
HWY_EXPORT(keep_close_in_list);
HWY_EXPORT(name_of_target);

Index keep_close(const Probe& probe, Index begin, Index end, Index* close) {
  return HWY_DYNAMIC_DISPATCH(keep_close_in_range)(probe, begin, end, close);
}

Index keep_close(const Probe& probe, StridedSpan<const Index> listed, Index* close) {
  return HWY_DYNAMIC_DISPATCH(keep_close_in_list)(probe, listed, close);
}

std::string simd_name() { return HWY_DYNAMIC_DISPATCH(name_of_target)(); }

}  // namespace cellglass
#endif
