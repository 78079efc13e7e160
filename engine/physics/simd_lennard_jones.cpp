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
HWY_EXPORT(add_mixed_pairs);

int add_mixture(const Probe& probe, StridedSpan<const Index> candidates, const MixtureTable& table, MixtureSums& sums) {
  return HWY_DYNAMIC_DISPATCH(add_mixed_pairs)(probe, candidates, table, sums);
}

int add_lennard_jones(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums) {
  return HWY_DYNAMIC_DISPATCH(add_pairs)(probe, candidates, sums);
}

}  // namespace cellglass
#endif
