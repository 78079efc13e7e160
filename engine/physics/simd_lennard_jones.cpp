#include "engine/physics/simd_lennard_jones.hpp"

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

}  // namespace cellglass::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cellglass {

HWY_EXPORT(add_pairs);

int add_lennard_jones(const Probe& probe, StridedSpan<const Index> candidates, PairSums& sums) {
  return HWY_DYNAMIC_DISPATCH(add_pairs)(probe, candidates, sums);
}

}  // namespace cellglass
#endif
