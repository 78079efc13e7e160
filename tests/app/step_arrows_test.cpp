// A particle's arrows, and the animation of each kernel. The oracle is the particles' own cells.
#include "app/panels/step/step_arrows.hpp"

#include <set>

#include "app/session/kernel_source.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

Scene stepped_scene(const std::string& structure, bool flat, const char* layout = "cell-major") {
  return scene_with(flat ? scene_with(load_scene("bins-2d"), {{"seed", "23"}, {"timestep", "0.25"}})
                         : small("melt", {{"particles", "1372"}}),
                    {{"structure", structure}, {"slot_layout", layout}, {"skin", "0"}, {"kernels", "plain"}});
}

/// A simulation that is run one kernel at a time.
struct Watched {
  Simulation simulation;
  Inspection seen;
  StageRole role = StageRole::other;

  Watched(const Scene& scene, const DeviceOptions& options) : simulation(scene.recipe, options) {}

  bool next() {
    role = simulation.stages()[simulation.next_stage()].role;
    seen = watch_next_stage(simulation);
    return simulation.next_stage() != 0;
  }
  void run_through(StageRole wanted) {
    while (next() && role != wanted) continue;
  }
  ParticlePath path(ParticleId id) const {
    return path_of(seen, simulation.is_before_reorder(), id).value_or(ParticlePath());
  }
  std::uint64_t value(ArrayEntry entry) const { return seen.arrays[entry.array].values[entry.place]; }
  Cell cell(const Position& position) const { return simulation.search().grid().cell_of(position); }
  std::size_t cellmates(const Position& position) const {
    return std::ranges::count(seen.next, cell(position), [&](const Position& other) { return cell(other); });
  }
  KernelEffect effect() const {
    std::vector<EntryRange> shown(seen.arrays.size());
    for (std::size_t k = 0; k < shown.size(); ++k)
      shown[k] = {k, 0, std::min<std::size_t>(seen.arrays[k].values.size(), 64)};
    return {seen, role, simulation.is_before_reorder(), shown};
  }
};

void expect_entries_of(const Watched& run, const ParticlePath& path) {
  for (const auto& [entry, label] : path.hops) {
    const Inspection::Array& array = run.seen.arrays[entry.array];
    const Position* owner = particle_of(run.seen, entry);
    if (const std::optional<Cell> cell = cell_of(run.seen, entry)) {
      EXPECT_EQ(*cell, run.cell(path.position)) << label;
    } else if (array.name != std::string("list") && array.name != std::string("sorted keys")) {
      EXPECT_EQ(owner != nullptr ? owner->id : no_index, path.position.id) << array.name << ": " << label;
    }
  }
}

TEST_ON_BOTH_BACKENDS(StepArrows);

TEST_P(StepArrows, LeadToAParticlesOwnEntriesAfterEveryKernelOfEveryStructure) {
  for (const auto& [structure, layout, expected] :
       {std::tuple{"counting", "cell-major", "moved ids,offsets,content,ordered ids,neighbours,"},
        {"slots", "cell-major", "moved ids,ordered ids,counts,slots,neighbours,"},
        {"slots", "slot-major", "moved ids,ordered ids,counts,slots,neighbours,"},
        {"sorted", "cell-major", "moved ids,keys,sorted keys,content,bounds,ordered ids,neighbours,"},
        {"sparse", "cell-major", "moved ids,offsets,content,ordered ids,neighbours,"},
        {"verlet", "cell-major", "moved ids,offsets,content,ordered ids,list offsets,list,neighbours,"},
        {"brute", "cell-major", "moved ids,ordered ids,neighbours,"}}) {
    for (const bool flat : {true, false}) {
      SCOPED_TRACE(std::format("{}, {}, {}D", structure, layout, flat ? 2 : 3));
      Watched run(stepped_scene(structure, flat, layout), options());
      const ParticleId last = flat ? 16 : 1371;  // beyond what a running frame copies
      for (bool more = true; more;) {
        more = run.next();
        for (const ParticleId id : {ParticleId{7}, last}) expect_entries_of(run, run.path(id));
      }
      std::string visited;
      for (const ParticlePath::Hop& hop : run.path(last).hops)
        visited += run.seen.arrays[hop.entry.array].name + std::string(",");
      EXPECT_EQ(visited, expected);
    }
  }
}

TEST_P(StepArrows, NameTheCounterThenTheOffsetThenTheSlot) {
  using testing::HasSubstr;
  Watched run(stepped_scene("counting", true), options());
  run.next();
  const Box& box = run.simulation.particles().box();
  const ParticleId id = example_particle(run.seen, true, run.simulation.search().grid(), box, {}).value_or(0);
  const Position moved = run.path(id).position;
  EXPECT_NE(run.cell(moved), run.cell(*std::ranges::find(run.seen.current, id, &Position::id)));

  run.run_through(StageRole::count);
  ASSERT_EQ(run.path(id).hops.size(), 2) << "the content is still the last step's";
  EXPECT_THAT(run.path(id).hops[1].label, HasSubstr("its counter"));
  EXPECT_EQ(run.value(run.path(id).hops[1].entry), run.cellmates(moved));
  run.next();
  EXPECT_THAT(run.path(id).hops[1].label, HasSubstr("where the row ends"));
  const std::uint64_t end = run.value(run.path(id).hops[1].entry);
  run.next();
  const std::vector<ParticlePath::Hop> hops = run.path(id).hops;
  ASSERT_EQ(hops.size(), 3);
  EXPECT_THAT(hops[1].label, HasSubstr("where the row starts"));
  EXPECT_EQ(run.value(hops[1].entry), end - run.cellmates(moved));
  EXPECT_THAT(hops[2].entry.place, testing::AllOf(testing::Ge(run.value(hops[1].entry)), testing::Lt(end)));
}

TEST_P(StepArrows, EveryAnimationGoesFromTheOldValuesToTheMeasuredOnes) {
  for (const char* structure : {"counting", "slots", "sorted", "sparse", "verlet", "hashed", "tree"}) {
    Watched run(stepped_scene(structure, true), options(true));
    Inspection earlier = inspect_arrays(run.simulation);
    for (bool more = true; more; earlier = run.seen) {
      more = run.next();
      const KernelEffect effect = run.effect();
      for (std::size_t k = 0; k < run.seen.arrays.size(); ++k) {
        const Inspection::Array& array = run.seen.arrays[k];
        for (std::size_t place = 0; !array.before.empty() && place < std::min<std::size_t>(array.size, 64); ++place) {
          ASSERT_EQ(value_on_the_way(array, place, effect.progress_of({k, place}, 0)), earlier.arrays[k].values[place]);
          ASSERT_EQ(value_on_the_way(array, place, effect.progress_of({k, place}, 1)), array.values[place]);
        }
      }
    }
  }
}

TEST_P(StepArrows, ValuesFlyFromWhereTheyWereRead) {
  Watched run(stepped_scene("counting", true), options());
  run.run_through(StageRole::count);
  std::set<ParticleId> counted;
  const KernelEffect counting = run.effect();
  for (const Flight& flight : counting.flights()) {
    EXPECT_EQ(cell_of(run.seen, flight.to), run.cell(std::get<Position>(flight.from)));
    EXPECT_EQ(flight.value, "+1");
    counted.insert(std::get<Position>(flight.from).id);
  }
  EXPECT_EQ(counted.size(), 24);

  run.run_through(StageRole::reorder);
  const KernelEffect reordering = run.effect();
  EXPECT_EQ(reordering.flights().size(), 24);
  for (const Flight& flight : reordering.flights())
    EXPECT_EQ(std::get<ArrayEntry>(flight.from).place, run.seen.arrays[2].values[flight.to.place]) << "its content";
}

TEST(StepRoutes, CoverNoBoxAndNoPlace) {
  std::vector<ArrayRow> rows;
  for (const float pitch : {30.0F, 47.0F, 26.0F, 35.0F}) {
    const float y = rows.empty() ? 0 : rows.back().bottom;
    rows.push_back({{rows.size(), 3, 12}, 100, pitch, 4, y, y + 15, y + 26, y + 46, y + 58});
  }
  for (std::size_t to = 3; to < 15; ++to) {
    const std::vector<ImVec2> line = route_between(rows, {0, 9}, {3, to});
    ASSERT_GT(line.size(), 2);
    EXPECT_EQ(line.back(), ImVec2(rows[3].middle_of(to), rows[3].top));
    for (std::size_t k = 10; k < 10 * line.size(); ++k) {
      const ImVec2 point = line[k / 10 - 1] + (line[k / 10] - line[k / 10 - 1]) * (static_cast<float>(k % 10) / 10);
      for (const ArrayRow& row : rows) {
        const bool is_in_a_gutter = std::abs(std::remainder(point.x - row.left, row.pitch)) < row.gutter / 2;
        EXPECT_TRUE(point.y < row.top + 0.01F || point.y > row.bottom - 0.01F || is_in_a_gutter) << to;
      }
    }
  }
}

TEST(KernelSources, AreNumberedAsInTheirFileWithTheBodyMarked) {
  const Simulation simulation(stepped_scene("counting", true).recipe, {.backend = BackendChoice::cpu});
  const KernelSource source = kernel_source(*std::ranges::find(simulation.stages(), StageRole::count, &Stage::role));
  std::vector<std::string> lines{""};
  std::istringstream file{std::string(source.whole_file)};
  while (std::getline(file, lines.emplace_back())) continue;
  EXPECT_THAT(source.definition, testing::StartsWith(lines.at(source.first_line) + "\nstruct CountItems"));
  EXPECT_THAT(lines.at(source.first_body_line), testing::HasSubstr("operator()(Index item)"));
  EXPECT_EQ(lines.at(source.last_body_line), "  }");
  EXPECT_EQ(source.purpose, "\"count\": each item adds one to its key's counter.");
}

TEST(StepPanel, PlaysAKernelReplaysItAndAnswersTheMouse) {
  NEEDS_GL();
  TestApp app(stepped_scene("counting", true), {.backend = BackendChoice::cpu, .deterministic = true});
  app.options = {.size = {600, 300}, .alone = &panel_named("step"), .scale = 0.7F};
  app.app.shown = {app.options.alone};
  const auto arrays = [&] { return colours_in(app.picture(app.options.alone), {0, 0, {600, 240}}); };
  app.pause();
  app.frames(1);
  app.click(app.point_in("counting.fill", {0.5, 0.5}));
  ASSERT_EQ(app.snapshot.plain_stages.at(app.snapshot.last_stage.value_or(0)).id, "counting.fill");
  const auto early = arrays();
  app.options.is_still = true;
  const auto still = arrays();
  app.options.is_still = false;
  app.frames(4, 0.25);
  EXPECT_TRUE(arrays() != early);
  EXPECT_TRUE(arrays() == still) << "a still shows how it ends";
  app.click(app.point_in("Replay", {0.5, 0.5}));
  EXPECT_TRUE(arrays() != still);

  const Inspection& seen = app.snapshot.inspection;
  app.click(app.point_in("array content", {10.5F / 24, 0.5}));
  const std::uint64_t index = seen.arrays[2].values[10];
  ASSERT_NE(seen.next[index].id, index);
  EXPECT_EQ(app.parameter("selected").value, seen.next[index].id);
  app.click(app.point_in("array offsets", {8.5F / 19, 0.5}));
  EXPECT_TRUE(app.state.hovered == Pointer(pointer::AtCell{{2, 1, 0}}));
}

}  // namespace
}  // namespace cellglass
