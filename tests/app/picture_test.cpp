// The picture, against geometry that is worked out here: sizes, shadows, obstacles, birds, water, trails and arrows.
#include <numbers>

#include "app/bench/bench.hpp"
#include "app/panels/scene/guides.hpp"
#include "engine/io/display.hpp"
#include "engine/raster/bird.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

/// Spheres that a test places itself in a box of side 10, seen along -z with no perspective.
struct Studio {
  static constexpr int side = 200;

  HeadlessContext context;
  SharedBuffers buffers;
  Device device;
  SceneRenderer renderer;
  Settings display = default_display();
  Appearance look{.box = Box::with(Boundary::wall, {10, 10, 10}), .effects = Effects::medium, .has_floor = false};
  std::vector<std::uint8_t> pixels;

  Studio(const DeviceOptions& options, Rasteriser rasteriser)
      : buffers(options, true), device({.backend = options.backend, .stream = buffers.stream()}) {
    look.home = look.box;
    look.rasteriser = rasteriser;
    for (const char* angle : {"yaw", "pitch"}) display.set(angle, 0.0);
    display.set("orthographic", 1);
  }

  void place(const std::vector<Vec3>& centres, float radius, Vec3 heading = {}) {
    std::vector<Sphere> spheres;
    spheres.reserve(centres.size());
    for (const Vec3 centre : centres) spheres.push_back({centre, radius, 0.5F, 4 * static_cast<Index>(spheres.size())});
    const std::vector<std::uint32_t> headings(spheres.size(), pack_heading(heading));
    look.radius = radius;
    buffers.write(static_cast<Index>(spheres.size()), 0, false, [&](const DrawBuffers& to) {
      device.copy_now(to.spheres, spheres.data(), std::span(spheres).size_bytes());
      device.copy_now(to.headings, headings.data(), std::span(headings).size_bytes());
      const std::array<std::byte, offsetof(Marks, solids)> no_marks{};
      device.copy_now(to.marks, no_marks.data(), no_marks.size());
    });
  }

  Camera camera() const { return {display, look.home, {}, 1}; }
  void draw(bool transparent = true) {
    pixels = renderer.draw(buffers, look, camera(), {.size = {side, side}, .transparent = transparent}).pixels();
  }

  double pixels_per_unit() const { return side * camera().focal.y / (2 * camera().distance); }
  int channel(int x, int y, int which) const { return pixels[4 * (static_cast<std::size_t>(y) * side + x) + which]; }
  int green_at(Vec3d point) const {
    const glm::ivec2 pixel = camera().place_of(point) * static_cast<float>(side);
    return channel(pixel.x, side - 1 - pixel.y, 1);
  }
  std::optional<ParticleId> seen_at(Vec3d point) const {
    return renderer.pick(buffers, camera().place_of(point), {1, 1});
  }

  /// The opaque pixels within `reach` of a point, as offsets from it across the picture, in the scene's units.
  std::vector<glm::dvec2> covered_round(Vec3d point, double reach) const {
    const glm::dvec2 middle = glm::dvec2(camera().place_of(point).x, 1 - camera().place_of(point).y) * (1.0 * side);
    std::vector<glm::dvec2> covered;
    for (int k = 0; k < side * side; ++k) {
      const glm::dvec2 offset = (glm::dvec2(k % side, k / side) + 0.5 - middle) / pixels_per_unit();
      if (channel(k % side, k / side, 3) > 127 && glm::length(offset) < reach) covered.push_back(offset);
    }
    return covered;
  }
  double area_round(Vec3d point, double reach) const {
    return static_cast<double>(covered_round(point, reach).size()) / std::pow(pixels_per_unit(), 2);
  }
};

constexpr std::array both_rasterisers{Rasteriser::opengl, Rasteriser::kernels};

TEST_ON_BOTH_BACKENDS(Pictures);

TEST_P(Pictures, OnlyPerspectiveShrinksWhatIsFarAndThePlaneClipsWhatIsNear) {
  NEEDS_GL();
  for (const Rasteriser rasteriser : both_rasterisers) {
    Studio studio(options(), rasteriser);
    studio.place({{3, 5, 1}, {7, 5, 9}}, 1.2F);
    studio.draw();
    for (const Vec3d centre : {Vec3d{3, 5, 1}, Vec3d{7, 5, 9}})
      EXPECT_NEAR(studio.area_round(centre, 1.9), std::numbers::pi * 1.2 * 1.2, 0.12);
    const ScaleBar bar = scale_bar_for(studio.camera(), Studio::side, 80);
    EXPECT_EQ(bar.length, 5);
    EXPECT_NEAR(bar.width, (studio.camera().place_of({5, 0, 0}) - studio.camera().place_of({0, 0, 0})).x * Studio::side,
                0.01);

    studio.display.set("orthographic", 0.0);
    studio.draw();
    const double distance = studio.camera().distance;
    EXPECT_NEAR(studio.area_round({3, 5, 1}, 1.9) / studio.area_round({7, 5, 9}, 1.9),
                std::pow((distance - 4) / (distance + 4), 2), 0.02);

    studio.look.clip = Clip::z;
    studio.draw();
    EXPECT_EQ(studio.seen_at({3, 5, 1}), 0);
    EXPECT_EQ(studio.seen_at({7, 5, 9}), std::nullopt);
  }
}

TEST_P(Pictures, ShadowsFallAwayFromTheSunAndObstaclesAreSolid) {
  NEEDS_GL();
  for (const Rasteriser rasteriser : both_rasterisers) {
    Studio studio(options(), rasteriser);
    studio.display.set("pitch", 80);
    studio.look.has_floor = true;
    studio.look.obstacles = {{{.kind = Shape::Kind::box, .centre = {2, 3, 8}, .half_size = {1, 0.5, 1}}}, 1};
    studio.place({{3, 4, 4}, {2, 1, 8}}, 0.8F);
    studio.draw(false);
    const SceneUniforms uniforms = uniforms_for(studio.look, {}, studio.camera());
    const glm::dvec3 sun = glm::vec3(uniforms.sun) * glm::mat3(uniforms.view);
    for (const Vec3d caster : {Vec3d{3, 4, 4}, Vec3d{2, 3, 8}}) {
      const Vec3d shadow = caster - Vec3d{sun.x, sun.y, sun.z} * (caster.y / sun.y);
      const Vec3d as_far_from_the_middle{10 - shadow.x, 0, 10 - shadow.z};
      EXPECT_LT(studio.green_at(shadow), 0.6 * studio.green_at(as_far_from_the_middle));
    }
    EXPECT_EQ(studio.seen_at({2, 1, 8}), std::nullopt);
    studio.look.obstacles.count = 0;
    studio.draw(false);
    EXPECT_EQ(studio.seen_at({2, 1, 8}), 1);
  }
}

TEST_P(Pictures, ASphereIsDarkerBesideANeighbour) {
  NEEDS_GL();
  Studio studio(options(), Rasteriser::kernels);
  const Vec3d sunny_side{4.3, 5, 5};
  studio.place({{5, 5, 5}}, 1);
  studio.draw();
  const int alone = studio.green_at(sunny_side);
  studio.place({{5, 5, 5}, {3.4, 4, 5.8}}, 1);  // below the path of the sun
  studio.draw();
  EXPECT_LT(studio.green_at(sunny_side), alone - 5);
}

TEST_P(Pictures, ABirdPointsWhereItFlies) {
  NEEDS_GL();
  for (const Rasteriser rasteriser : both_rasterisers) {
    Studio studio(options(), rasteriser);
    studio.look.body = Body::birds;
    studio.display.set("pitch", 89);
    for (const Vec3 velocity : {Vec3{3, 0, 0}, Vec3{-0.6, 0, 0.8}}) {
      studio.place({{5, 5, 5}}, 4, velocity);
      studio.draw();
      const std::vector<glm::dvec2> covered = studio.covered_round({5, 5, 5}, 4.5);
      const glm::dvec2 heading = glm::normalize(glm::dvec2(velocity.x, -velocity.z));
      const glm::dvec2 nose = std::ranges::max(covered, {}, [&](glm::dvec2 at) { return glm::dot(at, heading); });
      EXPECT_LT(glm::distance(nose, 4.0 * heading), 0.3);
      // Two triangles, each with a base of 1.3 along the body and a height of 0.7.
      EXPECT_NEAR(studio.area_round({5, 5, 5}, 4.5), 1.3 * 0.7 * 16, 0.5);
    }
  }
}

TEST_P(Pictures, AWallOfWaterIsFlatWhereItsSpheresAreNot) {
  NEEDS_GL();
  Studio studio(options(), Rasteriser::kernels);
  std::vector<Vec3> wall;
  wall.reserve(400);
  for (int k = 0; k < 400; ++k) wall.push_back(Vector3<int>{k % 20, k / 20, 10}.as<float>() / 2 + Vec3{0.25, 0.25, 0});
  studio.place(wall, 0.42F);
  const auto contrast = [&](Body body) {
    studio.look.body = body;
    studio.draw();
    std::vector<int> greens(40);
    for (int k = 0; k < 40; ++k) greens[k] = studio.green_at({3 + 0.1 * k, 5.1, 5});
    return std::ranges::max(greens) - std::ranges::min(greens);
  };
  EXPECT_GT(contrast(Body::spheres), 25);
  EXPECT_LT(contrast(Body::water), 8);
}

std::vector<Segment> marks_of(const SharedBuffers& buffers, Stroke stroke) {
  Index count = 0;
  glGetNamedBufferSubData(buffers.name(SharedBuffers::marks), offsetof(Marks, offered), sizeof count, &count);
  std::vector<Segment> segments(count);
  glGetNamedBufferSubData(buffers.name(SharedBuffers::marks), offsetof(Marks, segments),
                          static_cast<GLsizeiptr>(std::span(segments).size_bytes()), segments.data());
  std::erase_if(segments, [&](const Segment& one) { return one.stroke != static_cast<std::uint32_t>(stroke); });
  return segments;
}

TEST_P(Pictures, TrailsFollowThePathsAndArrowsTheVelocities) {
  NEEDS_GL();
  TestApp app(small("flock", {{"trails", "true"}, {"arrows", "true"}, {"steps_per_frame", "2"}}), options());
  std::vector<std::vector<Vec3d>> history{app.simulation().particles().points()};
  for (int frame = 0; frame < 3; ++frame) {
    app.viewer.update(Pace::exact);
    history.push_back(app.simulation().particles().points());
  }
  app.viewer.refresh();  // looking again adds nothing
  const auto point_of = [&](Vec3 shares) { return app.snapshot.box.point_at(shares.as<double>()); };
  const std::vector<Segment> trails = marks_of(app.app.buffers, Stroke::trail);
  ASSERT_EQ(trails.size(), 3 * 432);  // of every other particle
  for (std::size_t k = 0; k < trails.size(); ++k) {
    ASSERT_LT(length(point_of(trails[k].to) - history[3 - k % 3][k / 3 * 2]), 1e-3);
    ASSERT_LT(length(point_of(trails[k].from) - history[2 - k % 3][k / 3 * 2]), 1e-3);
  }
  const std::vector<Segment> arrows = marks_of(app.app.buffers, Stroke::arrow);
  const std::vector<Packed> velocities = app.simulation().particles().values_by_id<Packed>("velocity");
  ASSERT_EQ(arrows.size(), 864);
  for (std::size_t id = 0; id < arrows.size(); ++id) {
    const Vec3d tip = history[3][id] + velocities[id].vector.as<double>() * app.state.appearance.motion.arrow_time;
    ASSERT_LT(length(point_of(arrows[id].to) - tip), 1e-3);
  }
}

TEST_P(Pictures, AreTheSameByEitherRasteriserAndEitherKindOfShader) {
  NEEDS_GL();
  for (const char* scene : {"dam-break", "flock", "hourglass"}) {
    TestApp app(small(scene, {{"effects", "medium"}, {"zoom", "1.5"}}), options());
    const auto drawn = [&](bool uses_compute, Rasteriser rasteriser) {
      Appearance look = app.state.appearance;
      look.rasteriser = rasteriser;
      return SceneRenderer(uses_compute)
          .draw(app.app.buffers, look, camera_of(app.state, app.snapshot, 1.5), {{300, 200}})
          .pixels();
    };
    const std::vector<std::uint8_t> first = drawn(false, Rasteriser::kernels);
    EXPECT_EQ(first, drawn(false, Rasteriser::kernels)) << scene;
    EXPECT_LT(share_that_differs(first, drawn(true, Rasteriser::opengl)), 0.003) << scene;
  }
}

TEST(EffectsTrials, KeepTheHighestLevelThatFitsAndTimeEachOnce) {
  EffectsTrial trial;
  int timed = 0;
  const auto doubling = [&](Effects level) {
    ++timed;
    return 0.005 * (1 << static_cast<int>(level));  // 10, 20, 40 and 80 ms
  };
  EXPECT_EQ(trial.choose({1000, 1e6}, 0.025, doubling), Effects::low);
  EXPECT_EQ(trial.choose({1000, 1.1e6}, 0.001, doubling), Effects::none);
  EXPECT_EQ(timed, 3);
  EXPECT_EQ(trial.choose({1000, 1e6}, 1, doubling), Effects::high);
  EXPECT_EQ(timed, 4);
  EXPECT_EQ(trial.choose({1000, 4e6}, 0.025, [](Effects /*level*/) { return 1; }), Effects::none);
}

}  // namespace
}  // namespace cellglass
