// Pointing with the mouse, in each panel and in the picture.
#include "app/panels/links/wording.hpp"
#include "app/panels/widgets/plot.hpp"
#include "tests/app/census.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Links);

struct PointingApp : TestApp {
  const Lit& lit = snapshot.seen.summary.lit;

  PointingApp(Scene scene, const DeviceOptions& device)
      : TestApp(scene_with(std::move(scene), {{"effects", "none"}}), device) {
    options = {.size = {800, 450}, .scale = 0.59F};
    viewer.apply(command::Advance{20});
    pause();
    viewer.refresh();
    frames(1);
  }

  void hover(ImVec2 point) {
    input().AddMousePosEvent(point.x, point.y);
    frames(3);
  }
  void press() {
    for (const bool down : {true, false}) {
      input().AddMouseButtonEvent(0, down);
      frames(1);
    }
    frames(2);
  }
  ImVec2 in_scene(Vec3d point) const {
    const ImVec2 size = view.places.at("scene").size;
    const glm::vec2 place = camera_of(state, snapshot, size.x / size.y).place_of(point);
    return point_in("scene", {place.x, place.y});
  }
  std::size_t lit_spheres() const {
    std::vector<Sphere> spheres(snapshot.particles);
    glGetNamedBufferSubData(app.buffers.name(SharedBuffers::spheres), 0,
                            static_cast<GLsizeiptr>(std::span(spheres).size_bytes()), spheres.data());
    return std::ranges::count_if(spheres, [](const Sphere& sphere) { return sphere.radius < 0; });
  }
};

TEST_P(Links, ABarTheHeatMapAnEntryAndATileEachLightTheirParticlesAndAClickPinsThem) {
  NEEDS_GL();
  PointingApp app(small("melt", {{"follow", "false"}}), options());
  const Census census(app.simulation().search());

  const Distribution bars = centred(app.snapshot.seen.neighbours);
  const std::size_t bar = std::ranges::max_element(bars.counts) - bars.counts.begin();
  app.hover(app.point_in("bars of neighbours",
                         {(static_cast<float>(bar) + 0.5F) / static_cast<float>(bars.counts.size()), 0.5F}));
  EXPECT_EQ(app.lit_spheres(), bars.counts[bar]);
  EXPECT_FALSE(app.state.appearance.isolates_lit);
  app.press();
  app.hover(app.point_in("scene", {0.5F, 0.6F}));
  EXPECT_EQ(app.lit_spheres(), bars.counts[bar]) << "a pin outlasts the mouse";
  EXPECT_TRUE(app.state.appearance.isolates_lit);
  app.hover(app.point_in("isolate toggle", {0.5F, 0.5F}));
  app.press();
  EXPECT_FALSE(app.state.appearance.isolates_lit);
  EXPECT_FALSE(is_nothing(app.state.pinned));
  for (const bool down : {true, false}) app.input().AddKeyEvent(ImGuiKey_Escape, down);
  app.hover({-1, -1});
  EXPECT_EQ(app.lit_spheres(), 0);

  // The slice is level, so the heat map's rows run down along z.
  const Cell cell{1, app.state.appearance.slice.layer, 3};
  const std::size_t members = census.members[census.key(cell)].size();
  ASSERT_EQ(census.shape, (Cell{4, 4, 4}));
  app.hover(app.point_in("heat map", {1.5F / 4, 3.5F / 4}));
  EXPECT_EQ(std::pair(app.lit.cell, app.lit_spheres()), std::pair(cell, members));

  const Cell other{3, cell.y, 0};
  app.hover(app.in_scene(census.box.point_at({3.5 / 4, (cell.y + 1.0) / 4, 0.5 / 4})));
  EXPECT_EQ(app.state.hovered, Pointer(pointer::AtCell{other}));
  app.press();

  // The arrays have turned to the pinned cell, which is their second row.
  const ImVec2 size = app.view.places.at("arrays").size;
  const float line = 1.08F * em();
  app.hover(app.point_in("arrays", {0, 0}) + ImVec2(std::min(em(6.3F), size.x), 2.5F * line));
  const Index first = census.members[census.key(other)].front();
  EXPECT_EQ(std::pair(app.lit.index, app.lit.id), std::pair(first, census.ids[first]));
  app.press();
  EXPECT_EQ(selected_in(app.state.display, app.snapshot), census.ids[first]);
  EXPECT_TRUE(is_nothing(app.state.pinned));
}

TEST_P(Links, InAFlatSceneAParticleAndItsCellAreNamedApartEvenInTheMiddleOfAStep) {
  NEEDS_GL();
  PointingApp app(load_scene("bins-2d"), options());
  app.viewer.apply(command::StepKernel());
  const Census census(app.simulation().search(), true);
  const Index index = census.index_of(5);
  ASSERT_NE(index, 5);
  app.frames(1);
  app.hover(app.in_scene(census.points[index]));
  const Cell cell = census.cell_of(index);
  EXPECT_THAT(
      describe_lit(app.state.hovered, app.snapshot),
      testing::ElementsAre(std::format("id 5, at index {}", index), std::format("in cell ({}, {})", cell.x, cell.y)));
  app.input().AddKeyEvent(ImGuiMod_Ctrl, true);
  app.frames(3);
  EXPECT_EQ(app.state.hovered, Pointer(pointer::AtCell{cell}));
  EXPECT_EQ(app.lit_spheres(), census.members[census.key(cell)].size());
}

TEST(Ranges, AreWordedAsTheValuesThatTheyHold) {
  EXPECT_EQ(name_range(pointer::ByQuantity{"neighbours", 54, 56}), "with 54 to 55 hits");
  EXPECT_EQ(name_range(pointer::ByQuantity{"neighbours", 1.2, 1.7}), "with hits in [1.2, 1.7)");
  EXPECT_EQ(name_range(pointer::ByOccupancy{1, 2}), "holding 1 particle");
  EXPECT_EQ(name_range(pointer::ByQuantity{"speed", 1, 1.5}), "with speed in [1, 1.5)");
}

}  // namespace
}  // namespace cellglass
