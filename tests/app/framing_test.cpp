// How a particle file is framed when it opens.
#include "engine/analysis/bulk.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

/// A frame of an XYZ file: a sheet of 20 by 20 points, a metre apart, and one stray point far away.
std::string sheet_with_a_stray(double shift = 0) {
  std::string text = "401\n\nA 3000 2000 1000\n";
  for (int k = 0; k < 400; ++k) text += std::format("A {} {} {}\n", k % 20 + shift, k / 20, 0.1 * (k % 3));
  return text;
}

Machine plain_cpu() { return Machine({.backend = BackendChoice::cpu, .threads = 1}); }

/// As a share of the picture's height.
double drawn_radius(const Viewer& viewer) {
  const Camera camera = camera_of(viewer.state(), viewer.snapshot(), 1.5);
  return length(camera.place_of(camera.target + camera.up * viewer.snapshot().radii.common) - glm::vec2(0.5));
}

bool is_in_view(const Viewer& viewer, Vec3d point) {
  const glm::vec2 place = camera_of(viewer.state(), viewer.snapshot(), 1.5).place_of(point);
  return std::min(place.x, place.y) > 0 && std::max(place.x, place.y) < 1;
}

TEST(Framing, ParticlesAreInViewAndNeitherDotsNorABlob) {
  const Scratch scratch;
  std::string line = "2000\n\n";
  for (int k = 0; k < 2000; ++k) line += std::format("A {} 0 {}\n", k, k);
  const std::string cell =
      "8\nLattice=\"4 0 0 0 4 0 0 0 4\"\nA 0 0 0\nA 0 2 2\nA 2 0 2\nA 2 2 0\nA 1 1 1\nA 1 3 3\nA 3 1 3\nA 3 3 1\n";
  for (const std::string& text : {sheet_with_a_stray(), line, cell, std::string("1\n\nA 3 4 5\n")}) {
    SCOPED_TRACE(text.substr(0, 5));
    const Viewer viewer(load_scene(scratch.write("points.xyz", text)), plain_cpu());
    const std::vector<Vec3d>& points = *viewer.snapshot().scene.recipe.points;
    EXPECT_EQ(std::ranges::count_if(points, [&](Vec3d point) { return !is_in_view(viewer, point); }),
              points.size() == 401 ? 1 : 0);
    EXPECT_GT(drawn_radius(viewer), 1.5 / 720);
    EXPECT_LT(drawn_radius(viewer), 0.12);
    EXPECT_EQ(viewer.state().display.at("up").text(), points.size() == 401 ? "z" : "y");
  }
}

TEST(Framing, ASavedCameraKeepsItsMeaning) {
  const Scratch scratch;
  scratch.write("scan.xyz", sheet_with_a_stray());
  const auto open = [&](const std::string& text) {
    return std::make_unique<Viewer>(load_scene(scratch.write("scene.toml", text)), plain_cpu());
  };
  // As the first release saved it, in diagonals of the whole box.
  const auto old =
      open("version = 1\nfile = 'scan.xyz'\n[display]\nzoom = 60\npan_x = -0.398\npan_y = -0.2646\npan_z = -0.1336");
  EXPECT_TRUE(is_in_view(*old, {10, 10, 0}));
  EXPECT_GT(drawn_radius(*old), 1.5 / 720);
  EXPECT_EQ(old->state().display.at("up").text(), "y");
  EXPECT_EQ(open(format_scene(old->present_scene()))->snapshot().home, old->snapshot().box);

  const auto fresh = open("version = 1\nfile = 'scan.xyz'");
  EXPECT_NEAR(diagonal_of(fresh->snapshot().home), 20 * std::sqrt(2), 1);
  EXPECT_EQ(open(format_scene(fresh->present_scene()))->snapshot().home, fresh->snapshot().home);
}

TEST(Framing, ItStaysStillThroughATrajectoryUntilThePointsLeaveIt) {
  const Scratch scratch;
  const Path path = scratch.write("drift.xyz", sheet_with_a_stray() + sheet_with_a_stray(1) + sheet_with_a_stray(50));
  Viewer viewer(load_scene(path), plain_cpu());
  const Box first = viewer.snapshot().home;
  for (const std::size_t frame : {0, 1, 2}) {
    viewer.update(Pace::exact);
    ASSERT_EQ(viewer.state().playback.frame, frame);
    EXPECT_NEAR(viewer.snapshot().home.origin.x - first.origin.x, frame == 2 ? 50 : 0, 1e-6);
  }
}

}  // namespace
}  // namespace cellglass
