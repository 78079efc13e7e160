// Positions into vector lanes, and the shared distance test on them. Highway compiles this once for each instruction
// set, which is why its guard toggles.
#if defined(CELLGLASS_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CELLGLASS_SIMD_LANES
#undef CELLGLASS_SIMD_LANES
#else
#define CELLGLASS_SIMD_LANES
#endif

#include <hwy/highway.h>

#include "engine/search/simd_search.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellglass::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, most_lanes>;
using Words = hn::RebindToUnsigned<Floats>;
inline constexpr Index lanes = hn::MaxLanes(Floats());

/// Whole positions side by side: those of lanes `first`, `first` + 4, and so on.
template <class Tag, class PositionOf>
HWY_INLINE hn::Vec<Tag> load_every_fourth(Tag tag, const PositionOf& position_of, Index first) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, &position_of(first)->ticks.x);
  } else if constexpr (hn::MaxLanes(Tag()) == 16) {
    // AVX-512 can load a position into every quarter under a mask, which needs no shuffle.
    const auto spread = [&](Index lane) HWY_ATTR { return hn::LoadDup128(tag, &position_of(first + lane)->ticks.x); };
    auto all = spread(0);
    for (Index lane = 4; lane < 16; lane += 4) all = hn::IfThenElse(hn::Not(hn::FirstN(tag, lane)), spread(lane), all);
    return all;
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_every_fourth(half, position_of, first + hn::MaxLanes(half)),
                       load_every_fourth(half, position_of, first));
  }
}

/// From one candidate in each lane to the probe. It rounds exactly as Space and Cutoff do.
struct Separations {
  hn::Vec<Floats> x, y, z, squared;
  hn::Vec<Words> ids;

  template <class PositionOf>
  HWY_INLINE Separations(const Probe& probe, const PositionOf& position_of) {
    const Words words;
    const hn::Repartition<std::uint64_t, Words> pairs;
    const auto a = load_every_fourth(words, position_of, 0);
    const auto b = load_every_fourth(words, position_of, 1);
    const auto c = load_every_fourth(words, position_of, 2);
    const auto d = load_every_fourth(words, position_of, 3);
    const auto xy_ab = hn::BitCast(pairs, hn::InterleaveLower(words, a, b));
    const auto xy_cd = hn::BitCast(pairs, hn::InterleaveLower(words, c, d));
    const auto z_ab = hn::BitCast(pairs, hn::InterleaveUpper(words, a, b));
    const auto z_cd = hn::BitCast(pairs, hn::InterleaveUpper(words, c, d));
    const auto ticks_x = along(probe, 0, hn::BitCast(words, hn::InterleaveLower(pairs, xy_ab, xy_cd)));
    const auto ticks_y = along(probe, 1, hn::BitCast(words, hn::InterleaveUpper(pairs, xy_ab, xy_cd)));
    const auto ticks_z = along(probe, 2, hn::BitCast(words, hn::InterleaveLower(pairs, z_ab, z_cd)));
    const Floats floats;
    x = ticks_x * hn::Set(floats, probe.tick_lengths.x);
    y = ticks_y * hn::Set(floats, probe.tick_lengths.y);
    z = ticks_z * hn::Set(floats, probe.tick_lengths.z);
    const Vec3 tilts = probe.tick_tilts;
    if ((bits_of(tilts.x) | bits_of(tilts.y) | bits_of(tilts.z)) != 0) [[unlikely]] {
      x += ticks_y * hn::Set(floats, tilts.x) + ticks_z * hn::Set(floats, tilts.y);
      y += ticks_z * hn::Set(floats, tilts.z);
    }
    ids = hn::BitCast(words, hn::InterleaveUpper(pairs, z_ab, z_cd));
    squared = x * x + (y * y + z * z);
  }

  HWY_INLINE hn::Mask<Floats> within(const Probe& probe) const {
    return squared < hn::Set(Floats(), probe.cutoff_squared);
  }

 private:
  HWY_INLINE static hn::Vec<Floats> along(const Probe& probe, int axis, hn::Vec<Words> ticks) {
    const auto apart = hn::BitCast(hn::RebindToSigned<Words>(), hn::Set(Words(), probe.own.ticks[axis]) - ticks);
    return hn::ConvertTo(Floats(), apart);
  }
};

/// Calls `visit(indices, separations, neighbours)` for each vector's worth of a list that leaves the probe itself out.
template <class Visit>
HWY_INLINE void for_each_vector(const Probe& probe, StridedSpan<const Index> listed, const Visit& visit) {
  Index last[lanes];
  for (std::size_t done = 0; done < listed.size(); done += lanes) {
    const Index* indices = listed.first + done;
    const std::size_t left = listed.size() - done;
    if (left < lanes) {
      hn::StoreU(hn::LoadNOr(hn::Set(Words(), probe.index), Words(), indices, left), Words(), last);
      indices = last;
    }
    const Separations apart(probe, [&](Index lane) { return probe.positions + indices[lane]; });
    visit(indices, apart, hn::And(apart.within(probe), hn::FirstN(Floats(), left)));
  }
}

}  // namespace cellglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
