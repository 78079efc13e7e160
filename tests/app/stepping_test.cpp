#include <cxxabi.h>

#include <set>

#include "app/panels/step/stage_facts.hpp"
#include "app/session/kernel_source.hpp"
#include "app/session/measurements.hpp"
#include "tests/app/census.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

/// The C++ type of what a stage queues, which names the body that it was launched with.
std::string launched_by(const Stage& stage) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(stage.enqueue.target_type().name(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : "";
}

/// The struct or function that a piece of source defines.
std::string defined_by(std::string_view source) {
  const std::string text = "\n" + std::string(source);
  const std::size_t name = text.find(' ', std::min(text.find("\nstruct "), text.find("\nvoid "))) + 1;
  return text.substr(name, text.find_first_of(" (", name) - name);
}

std::vector<Recipe> a_recipe_for_each_model(const Changes& changes) {
  std::vector<Recipe> recipes;
  for (const char* scene : {"melt", "grains", "dam-break", "flock"})
    recipes.push_back(scene_with(small(scene, {{"particles", "256"}}), changes).recipe);
  const Scratch scratch;
  recipes.push_back(scene_with(load_scene(scratch.write("cloud.csv", lattice_cloud(4)).string()), changes).recipe);
  return recipes;
}

std::vector<std::string> ids_of(const Stages& stages) {
  std::vector<std::string> ids;
  for (const Stage& stage : stages) ids.push_back(stage.id);
  return ids;
}

const std::vector<bool>& entries_written(const Viewer& viewer, std::size_t array) {
  return viewer.snapshot().inspection.arrays.at(array).written;
}

TEST_ON_BOTH_BACKENDS(Stepping);

TEST_P(Stepping, ShowsTheSourceOfTheBodyThatEachStageLaunches) {
  for (const std::string& structure : structure_names()) {
    for (const Recipe& recipe :
         a_recipe_for_each_model({{"structure", structure}, {"ranks", "2"}, {"kernels", "plain"}})) {
      const Simulation simulation(recipe, options(true));
      for (const Stage& stage : simulation.stages()) {
        const std::string_view source = kernel_source(stage).text;
        SCOPED_TRACE(recipe.model + ", " + structure + ", " + stage.label.name);
        ASSERT_TRUE(source.ends_with("\n}") || source.ends_with("\n};"));
        EXPECT_THAT(launched_by(stage), testing::ContainsRegex("::" + defined_by(source) + "[<>, ]"));
      }
    }
  }
}

TEST_P(Stepping, ListsBeforeItStartsTheStagesThatItThenRuns) {
  for (const bool deterministic : {false, true}) {
    for (const char* structure : {"counting", "verlet", "slots"}) {
      for (const Recipe& recipe : a_recipe_for_each_model({{"structure", structure}, {"ranks", "2"}})) {
        Simulation simulation(recipe, options(deterministic));
        const std::vector<std::string> listed = ids_of(simulation.plain_stages());
        simulation.advance_stage();
        EXPECT_EQ(listed, ids_of(simulation.stages())) << recipe.model << ", " << structure;
      }
    }
  }
}

/// Runs the next stage with one of its outputs overwritten, and returns which entries it put something else in.
std::vector<bool> stored_by_next_stage(Simulation& simulation, const ArrayInfo& array) {
  auto* data = const_cast<std::byte*>(static_cast<const std::byte*>(array.data));
  std::vector<std::byte> values = download(simulation.device(), data, array.size * array.width);
  const std::vector<std::byte> marked(values.size(), std::byte{0xEE});
  simulation.device().copy_now(data, marked.data(), marked.size());
  simulation.advance_stage();
  const std::vector<std::byte> after = download(simulation.device(), data, values.size());
  std::vector<bool> stored(array.size);
  for (std::size_t k = 0; k < array.size; ++k) {
    stored[k] = after[k * array.width] != marked[0];
    if (stored[k]) std::memcpy(&values[k * array.width], &after[k * array.width], array.width);
  }
  simulation.device().copy_now(data, values.data(), values.size());
  return stored;
}

TEST_P(Stepping, LightsEveryEntryThatAKernelStoresEvenWithItsOldValue) {
  const std::map<std::string, std::set<std::string>> outputs{{"zero", {"offsets", "counts", "bounds"}},
                                                             {"fill", {"content"}},
                                                             {"insert", {"slots"}},
                                                             {"keys", {"keys"}},
                                                             {"sort", {"content"}},
                                                             {"bounds", {"bounds"}},
                                                             {"count list", {"list offsets"}},
                                                             {"fill list", {"list"}},
                                                             {"clear blocks", {"offsets"}},
                                                             {"claim blocks", {"block keys"}}};
  int compared = 0;
  for (const auto& [structure, layout] : {std::pair{"counting", "cell-major"},
                                          {"slots", "cell-major"},
                                          {"slots", "slot-major"},
                                          {"sorted", "cell-major"},
                                          {"sparse", "cell-major"},
                                          {"hashed", "cell-major"},
                                          {"tree", "cell-major"},
                                          {"verlet", "cell-major"}}) {
    const Scene scene =
        scene_with(load_scene("bins-2d"),
                   {{"structure", structure}, {"slot_layout", layout}, {"skin", "0"}, {"kernels", "plain"}});
    Viewer viewer(scene, Machine(options(true)));
    Simulation twin(scene.recipe, options(true));
    do {
      const std::string label = twin.stages()[twin.next_stage()].label.name;
      viewer.apply(command::StepKernel());
      viewer.update(Pace::exact);
      std::vector<ArrayInfo> arrays = twin.search().arrays();
      std::erase_if(arrays, [](const ArrayInfo& array) { return array.components() != 1; });  // the tree's nodes
      const auto output = std::ranges::find_if(arrays, [&](const ArrayInfo& array) {
        return outputs.contains(label) && outputs.at(label).contains(array.name);
      });
      if (label == "move" || label == "interact") {
        EXPECT_THAT(entries_written(viewer, label == "move" ? 0 : arrays.size() + 2), testing::Each(true));
      }
      if (output == arrays.end()) {
        twin.advance_stage();
        continue;
      }
      EXPECT_EQ(entries_written(viewer, output - arrays.begin() + 1), stored_by_next_stage(twin, *output))
          << structure << ", " << label;
      ++compared;
    } while (twin.next_stage() != 0);
  }
  EXPECT_EQ(compared, 23);
}

TEST_P(Stepping, LightsNothingForALaunchThatIdles) {
  Viewer viewer(scene_with(load_scene("bins-2d"), {{"structure", "verlet"}, {"kernels", "plain"}}), Machine(options()));
  int idle = 0;
  do {
    viewer.apply(command::StepKernel());
    viewer.update(Pace::exact);
    idle += viewer.snapshot().inspection.idled ? 1 : 0;
    for (std::size_t array = 1; array <= 4; ++array) EXPECT_THAT(entries_written(viewer, array), testing::Each(false));
  } while (viewer.session().simulation().next_stage() != 0);
  EXPECT_EQ(idle, 7);
}

TEST_P(Stepping, ShadesTheCellsByWhereTheParticlesAreDrawn) {
  NEEDS_GL();
  TestApp app(scene_with(load_scene("bins-2d"), {{"seed", "23"}, {"timestep", "0.25"}}), options());
  do {
    app.viewer.apply(command::StepKernel());
    app.viewer.update(Pace::exact);
    std::vector<float> expected;
    for (const auto& members : Census(app.simulation().search(), true).members)
      expected.push_back(static_cast<float>(members.size()));
    std::vector<float> shades(18);
    glGetNamedBufferSubData(app.app.buffers.name(SharedBuffers::occupancy), 0, 18 * sizeof(float), shades.data());
    EXPECT_EQ(shades, expected) << "before stage " << app.simulation().next_stage();
  } while (app.simulation().next_stage() != 0);
}

TEST_P(Stepping, TellsAStagesIdShapeArraysAndCondition) {
  using testing::HasSubstr;
  const auto facts_of_count = [&](const char* structure) {
    const Simulation simulation(small("melt", {{"structure", structure}, {"kernels", "plain"}}).recipe, options());
    return stage_facts(*std::ranges::find(simulation.stages(), StageRole::count, &Stage::role), on_gpu());
  };
  const std::string facts = facts_of_count("counting");
  EXPECT_THAT(facts, testing::StartsWith("counting.count: 864 items"));
  EXPECT_THAT(facts, testing::ContainsRegex("Reads [^.]*position.* Atomically updates offsets\\.$"));
  EXPECT_THAT(facts_of_count("verlet"), HasSubstr("Condition: "));
}

TEST_P(Stepping, TheKernelsAreNamedAsTheyRun) {
  for (const char* structure : {"counting", "verlet"}) {
    Viewer free(small("melt", {{"structure", structure}}), Machine(options()));
    EXPECT_EQ(measure(free.snapshot(), "kernels"), "tuned");
    free.apply(command::StepKernel());
    free.refresh();
    EXPECT_EQ(measure(free.snapshot(), "kernels"), "plain");
    Viewer repeatable(small("melt", {{"structure", structure}}), Machine(options(true)));
    EXPECT_EQ(measure(repeatable.snapshot(), "kernels"), "plain build + tuned loop");
  }
}

}  // namespace
}  // namespace cellglass
