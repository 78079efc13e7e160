#include <set>

#include "engine/space/curves.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST(Curves, HilbertVisitsEveryCellOnceInStepsOfOne) {
  for (const int dimensions : {2, 3}) {
    for (const int side : {2, 4, 8, 32}) {
      const Curve curve(CurveKind::hilbert, dimensions, {side, side, dimensions == 3 ? side : 1});
      for (std::uint64_t key = 1; key < std::uint64_t{1} << curve.bits(); ++key) {
        const Cell step = curve.cell_of(key) - curve.cell_of(key - 1);
        ASSERT_EQ(dot(step, step), 1) << dimensions << "D, side " << side << ", key " << key;
        ASSERT_EQ(curve.key_of(curve.cell_of(key)), key);
      }
    }
  }
}

TEST(Curves, MortonInterleavesBits) {
  EXPECT_EQ(Curve(CurveKind::morton, 3, {8, 8, 8}).key_of({0b101, 0b011, 0b110}), 0b101'110'011);
  EXPECT_EQ(Curve(CurveKind::morton, 2, {8, 8, 1}).key_of({0b101, 0b011, 0}), 0b01'10'11);
}

TEST(Curves, UseAll63BitsOfTheLargestGrid) {
  constexpr int side = Grid::most_cells_per_axis;
  for (const CurveKind kind : {CurveKind::row_major, CurveKind::morton, CurveKind::hilbert}) {
    const Curve curve(kind, 3, {side, side, side});
    const Cell cell{side - 1, 12345, side - 77};
    EXPECT_EQ(curve.bits(), 63);
    EXPECT_EQ(curve.cell_of(curve.key_of(cell)), cell);
  }
}

TEST(Boxes, ATiltNarrowsTheWidths) {
  Box box = Box::with(Boundary::periodic, {12, 6, 12});
  box.xy = 6;
  EXPECT_NEAR(box.widths().x, 12 / std::sqrt(2.0), 1e-12);
  EXPECT_DOUBLE_EQ(box.largest_cutoff(), 3);
}

TEST(Boxes, RefuseWhatIsDegenerateOrOutsideAWall) {
  EXPECT_THAT([] { Box::with(Boundary::periodic, {1, -1, 1}).check(); }, refused_with("length in y"));
  const std::vector<Vec3d> points{{0.5, 0.5, 0.5}, {0.5, 1.5, 0.5}};
  EXPECT_THAT([&] { return Box::with(Boundary::wall, {1, 1, 1}).enclosing(points, 1); }, refused_with("beyond a wall"));
}

TEST(Positions, KeepTheirPrecisionFarFromTheOrigin) {
  const std::vector<Vec3d> points{{5e6, -3e6, 1e6}, {5e6 + 0.001, -3e6, 1e6}};
  const Box box = Box::open(3).enclosing(points, 1);
  EXPECT_NEAR(Space(box).separation(encode(box, points[1], 1), encode(box, points[0], 0)).x, 0.001, 1e-8);
}

TEST(Positions, WrapBounceOrEscape) {
  Box box = Box::with(Boundary::periodic, {10, 10, 10});
  box.boundaries = {Boundary::periodic, Boundary::wall, Boundary::open};
  const Space space(box);
  Position position = encode(box, {9.5, 0.25, 5}, 0);
  Vec3 velocity{1, -1, 0};
  EXPECT_EQ(space.move(position, velocity, {1, -1, 0}), Space::Outcome::inside);
  EXPECT_LT(length(decode(box, position) - Vec3d{0.5, 0.75, 5}), 1e-6);
  EXPECT_LT(length(velocity - Vec3{1, 1, 0}), 1e-6);

  position = encode(box, {5, 9.75, 9.9}, 0);
  EXPECT_EQ(space.move(position, velocity, {0, 1, 1}), Space::Outcome::escaped);
  EXPECT_LT(length(decode(box, position) - Vec3d{5, 9.25, 10.9}), 1e-6);
  EXPECT_EQ(space.move(position, velocity, {NAN, 0, 0}), Space::Outcome::too_far);
}

}  // namespace
}  // namespace cellglass
