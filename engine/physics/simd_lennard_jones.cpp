#include "engine/physics/simd_lennard_jones.hpp"

#include "engine/physics/mixture.hpp"
#include "engine/search/simd_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/physics/simd_lennard_jones.cpp"
#include <hwy/foreach_target.h>

#include "engine/search/simd_lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace cellglass::HWY_NAMESPACE {

int add_pairs(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums) {
  const Floats floats;
  auto x = hn::Zero(floats);
  auto y = x;
  auto z = x;
  auto repulsion = x;
  auto attraction = x;
  std::size_t found = 0;
  for_each_vector(
      probe, candidates, [&](const Index* /*indices*/, const Separations& apart, hn::Mask<Floats> neighbours) HWY_ATTR {
        const auto inverse2 = hn::IfThenElseZero(neighbours, hn::Set(floats, 1) / apart.squared);
        const auto inverse6 = inverse2 * inverse2 * inverse2;
        const auto push = inverse2 * inverse6 * hn::MulSub(hn::Set(floats, 48), inverse6, hn::Set(floats, 24));
        x = hn::MulAdd(apart.x, push, x);
        y = hn::MulAdd(apart.y, push, y);
        z = hn::MulAdd(apart.z, push, z);
        repulsion = hn::MulAdd(inverse6, inverse6, repulsion);
        attraction += inverse6;
        found += hn::CountTrue(floats, neighbours);
      });
  sums.force += {hn::ReduceSum(floats, x), hn::ReduceSum(floats, y), hn::ReduceSum(floats, z)};
  sums.repulsion += hn::ReduceSum(floats, repulsion);
  sums.attraction += hn::ReduceSum(floats, attraction);
  return static_cast<int>(found);
}

template <class Tag>
HWY_INLINE hn::Vec128<float> sum_of_fours(Tag /*tag*/, hn::Vec<Tag> all) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return all;
  } else {
    const hn::Half<Tag> half;
    return sum_of_fours(half, hn::LowerHalf(half, all) + hn::UpperHalf(half, all));
  }
}

struct ForceSum {
  hn::Vec<Floats> x = hn::Zero(Floats()), y = x, z = x;

  /// `is_felt(squared)` gives the mask of the lanes that count.
  template <class IsFelt>
  HWY_INLINE void add(hn::Vec<Floats> dx, hn::Vec<Floats> dy, hn::Vec<Floats> dz, IsFelt is_felt) {
    const Floats floats;
    const auto squared = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, dz * dz));
    // A rough reciprocal and one step of Newton's method are quicker than a division.
    const auto rough = hn::IfThenElseZero(is_felt(squared), hn::ApproximateReciprocal(squared));
    const auto inverse2 = rough * hn::NegMulAdd(rough, squared, hn::Set(floats, 2));
    const auto inverse4 = inverse2 * inverse2;
    const auto push = inverse4 * inverse4 * hn::MulSub(inverse4, inverse2, hn::Set(floats, 0.5F));
    x = hn::MulAdd(dx, push, x);
    y = hn::MulAdd(dy, push, y);
    z = hn::MulAdd(dz, push, z);
  }
  HWY_INLINE Vec3 total() const {
    // The three sums share their additions, each in its own lane of every four.
    const Floats floats;
    const auto xy = hn::InterleaveLower(floats, x, y) + hn::InterleaveUpper(floats, x, y);
    const auto zz = z + hn::Shuffle1032(z);
    const hn::Repartition<double, Floats> pairs;
    const auto low = hn::BitCast(floats, hn::InterleaveLower(pairs, hn::BitCast(pairs, xy), hn::BitCast(pairs, zz)));
    const auto high = hn::BitCast(
        floats, hn::InterleaveUpper(pairs, hn::BitCast(pairs, xy), hn::BitCast(pairs, hn::Shuffle2301(zz))));
    float sums[4];
    hn::StoreU(sum_of_fours(floats, low + high), hn::Full128<float>(), sums);
    return Vec3{sums[0], sums[1], sums[2]} * 48.0F;
  }
};

/// Each vector is loaded while the one before it is being worked out.
Vec3 force_of_row(const Probe& probe, const Index* row, Index count, const Index* later_row) {
  const Floats floats;
  const auto from = [&](Index first) HWY_ATTR {
    __builtin_prefetch(later_row + first);
    return Separations(probe, [&](Index lane) { return probe.positions + row[std::size_t{first} + lane]; });
  };
  const auto is_close = [&](hn::Vec<Floats> squared)
                            HWY_ATTR { return squared < hn::Set(floats, probe.cutoff_squared); };
  ForceSum sum;
  Separations apart = from(0);
  Index done = 0;
  for (; done + lanes < count; done += lanes) {
    const Separations coming = from(done + lanes);
    sum.add(apart.x, apart.y, apart.z, is_close);
    apart = coming;
  }
  sum.add(apart.x, apart.y, apart.z, [&](hn::Vec<Floats> squared) HWY_ATTR {
    return hn::And(is_close(squared), hn::FirstN(floats, count - done));
  });
  return sum.total();
}

Vec3 force_of_gathered(const Gathered& candidates, Vec3 to_centre, float cutoff_squared) {
  const Floats floats;
  const auto is_another_and_close = [&](hn::Vec<Floats> squared) HWY_ATTR {
    return hn::And(hn::Lt(squared, hn::Set(floats, cutoff_squared)), hn::Gt(squared, hn::Zero(floats)));
  };
  ForceSum sum;
  for (std::size_t k = 0; k < candidates.count; k += lanes) {
    sum.add(hn::LoadU(floats, candidates.x + k) - hn::Set(floats, to_centre.x),
            hn::LoadU(floats, candidates.y + k) - hn::Set(floats, to_centre.y),
            hn::LoadU(floats, candidates.z + k) - hn::Set(floats, to_centre.z), is_another_and_close);
  }
  return sum.total();
}

/// A vector holds whole atoms, four lanes to each.
bool leap_atoms(const Leap& leap) {
  const Floats floats;
  const hn::RebindToSigned<Floats> ticks;
  const auto each = [&](Packed four) HWY_ATTR { return hn::LoadDup128(floats, &four.vector.x); };
  const auto are_shorter = [&](hn::Vec<Floats> vectors, float limit_squared) HWY_ATTR {
    const auto halves = vectors * vectors + hn::Shuffle2301(vectors * vectors);
    return hn::AllTrue(floats, halves + hn::Shuffle1032(halves) < hn::Set(floats, limit_squared));
  };
  const auto ticks_of = [&](const Position* at)
                            HWY_ATTR { return hn::BitCast(ticks, hn::LoadU(Words(), &at->ticks.x)); };
  const Vec3 tick = leap.tick_lengths;
  const auto dt = each({{leap.dt, leap.dt, leap.dt}, 0});
  const auto lengths = each({tick, 1e9F});  // so that another id counts as a long way
  bool is_routine = true;
  for (Index k = 0; k < leap.count; k += lanes / 4) {
    const auto velocities =
        hn::MulAdd(hn::LoadU(floats, &leap.forces[k].vector.x), dt, hn::LoadU(floats, &leap.velocities[k].vector.x));
    const auto moved = ticks_of(leap.positions + k) + hn::NearestInt(velocities * dt / lengths);
    hn::StoreU(velocities, floats, &leap.next_velocities[k].vector.x);
    hn::StoreU(hn::BitCast(Words(), moved), Words(), &leap.next_positions[k].ticks.x);
    is_routine &= are_shorter(velocities * dt, 1);
    is_routine &= are_shorter(hn::ConvertTo(floats, moved - ticks_of(leap.anchors + k)) * lengths, leap.limit_squared);
  }
  return is_routine;
}

int add_mixed_pairs(const Probe& probe, StridedSpan<const Index> candidates, const MixtureTable& table,
                    MixtureSums& sums) {
  const Floats floats;
  const Words words;
  const PairTerms* row = table.row_of(probe.own.id);
  auto x = hn::Zero(floats);
  auto y = x;
  auto z = x;
  auto virials = x;
  auto attraction = x;
  std::size_t found = 0;
  for_each_vector(
      probe, candidates, [&](const Index* /*indices*/, const Separations& apart, hn::Mask<Floats> neighbours) HWY_ATTR {
        const auto species =
            table.species_by_id != nullptr
                ? hn::GatherIndex(words, table.species_by_id, hn::BitCast(hn::RebindToSigned<Words>(), apart.ids))
                : hn::IfThenZeroElse(apart.ids < hn::Set(words, table.first_b), hn::Set(words, 1));
        auto push = hn::Set(floats, row[0].push);
        auto pull = hn::Set(floats, row[0].pull);
        auto reach = hn::Set(floats, row[0].cutoff_squared);
        auto shift = hn::Set(floats, row[0].shift);
        for (int k = 1; k < table.species; ++k) {
          const auto is_it = hn::RebindMask(floats, species == hn::Set(words, k));
          push = hn::IfThenElse(is_it, hn::Set(floats, row[k].push), push);
          pull = hn::IfThenElse(is_it, hn::Set(floats, row[k].pull), pull);
          reach = hn::IfThenElse(is_it, hn::Set(floats, row[k].cutoff_squared), reach);
          shift = hn::IfThenElse(is_it, hn::Set(floats, row[k].shift), shift);
        }
        const auto felt = hn::And(neighbours, apart.squared < reach);
        const auto inverse2 = hn::IfThenElseZero(felt, hn::Set(floats, 1) / apart.squared);
        const auto inverse6 = inverse2 * inverse2 * inverse2;
        const auto virial = inverse6 * hn::MulSub(push, inverse6, pull);
        x = hn::MulAdd(apart.x, inverse2 * virial, x);
        y = hn::MulAdd(apart.y, inverse2 * virial, y);
        z = hn::MulAdd(apart.z, inverse2 * virial, z);
        virials += virial;
        attraction += hn::MulAdd(pull, inverse6, hn::IfThenElseZero(felt, shift));
        found += hn::CountTrue(floats, neighbours);
      });
  sums.force += {hn::ReduceSum(floats, x), hn::ReduceSum(floats, y), hn::ReduceSum(floats, z)};
  sums.virial += hn::ReduceSum(floats, virials);
  sums.attraction += hn::ReduceSum(floats, attraction);
  return static_cast<int>(found);
}

}  // namespace cellglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellglass {

HWY_EXPORT(add_pairs);
HWY_EXPORT(force_of_row);
HWY_EXPORT(force_of_gathered);
HWY_EXPORT(leap_atoms);
HWY_EXPORT(add_mixed_pairs);

bool leap_together(const Leap& leap) { return HWY_DYNAMIC_DISPATCH(leap_atoms)(leap); }

Vec3 lennard_jones_force(const Probe& probe, const Index* row, Index count, const Index* later_row) {
  return HWY_DYNAMIC_DISPATCH(force_of_row)(probe, row, count, later_row);
}

Vec3 lennard_jones_force(const Gathered& candidates, Vec3 to_centre, float cutoff_squared) {
  return HWY_DYNAMIC_DISPATCH(force_of_gathered)(candidates, to_centre, cutoff_squared);
}

int add_mixture(const Probe& probe, StridedSpan<const Index> candidates, const MixtureTable& table, MixtureSums& sums) {
  return HWY_DYNAMIC_DISPATCH(add_mixed_pairs)(probe, candidates, table, sums);
}

int add_lennard_jones(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums) {
  return HWY_DYNAMIC_DISPATCH(add_pairs)(probe, candidates, sums);
}

}  // namespace cellglass
#endif
