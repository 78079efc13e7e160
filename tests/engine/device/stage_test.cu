// What a stage says of itself is held against what it does.
#include <set>

#include "engine/cellglass.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(StageDescriptions);

std::vector<std::string> ids_of(const Stages& stages) {
  std::vector<std::string> ids(stages.size());
  std::ranges::transform(stages, ids.begin(), &Stage::id);
  return ids;
}

const Stage& stage_with_id(const Stages& stages, std::string_view id) {
  return stages.at(std::ranges::find(stages, id, &Stage::id) - stages.begin());
}

TEST_P(StageDescriptions, GiveIdsRolesShapesAndArrays) {
  const Simulation simulation(recipe_of("melt", {{"particles", "864"}}), options());
  EXPECT_THAT(ids_of(simulation.plain_stages()),
              testing::ElementsAre("lennard-jones.move", "counting.zero", "counting.count", "counting.scan",
                                   "counting.fill", "counting.reorder", "lennard-jones.interact", "step.clock"));
  EXPECT_THAT(ids_of(simulation.stages()), testing::Contains("counting.tuned.scatter"));

  const Stage& fill = stage_with_id(simulation.plain_stages(), "counting.fill");
  EXPECT_EQ(fill.role, StageRole::fill);
  EXPECT_EQ(fill.source.file, "associate.hpp");
  EXPECT_THAT(fill.shape, testing::FieldsAre(864, 4, 256));
  using Access = StageArgument::Access;
  using Meaning = ArrayInfo::Meaning;
  std::vector<std::tuple<std::string, Access, Meaning, std::size_t>> arguments;
  arguments.reserve(fill.arguments.size());
  for (const StageArgument& argument : fill.arguments)
    arguments.emplace_back(argument.array.name, argument.access, argument.array.place, argument.array.size);
  EXPECT_THAT(arguments, testing::ElementsAre(std::tuple("position", Access::read, Meaning::next_particle, 864),
                                              std::tuple("offsets", Access::atomic, Meaning::cell, 4 * 4 * 4 + 1),
                                              std::tuple("content", Access::write, Meaning::slot, 864)));
  EXPECT_EQ(fill.arguments[2].comparison.rule, Comparison::Rule::same_set_in_each_row);
}

TEST_P(StageDescriptions, SayWhenAStageRuns) {
  const Simulation simulation(recipe_of("melt", {{"particles", "864"}, {"structure", "verlet"}}), options());
  EXPECT_EQ(stage_with_id(simulation.plain_stages(), "verlet.check_skin").condition, "");
  EXPECT_THAT(std::string(stage_with_id(simulation.plain_stages(), "verlet.cells.count").condition),
              testing::HasSubstr("half the skin"));
}

void overwrite(Device& device, const ArrayInfo& array, const std::vector<std::byte>& bytes) {
  device.copy_now(const_cast<std::byte*>(array.begin()), bytes.data(), bytes.size());
}

/// It runs the stage twice from the same state, the second time with every array that it does not name zeroed.
void expect_only_its_arguments_matter(Simulation& simulation, const Stage& stage) {
  SCOPED_TRACE(stage.id);
  Device& device = simulation.device();
  std::vector<ArrayInfo> arrays = simulation.particles().arrays();
  std::ranges::copy(simulation.search().arrays(), std::back_inserter(arrays));
  std::erase_if(arrays, [&](const ArrayInfo& array) { return stage.output_to(array) != nullptr; });
  std::vector<std::vector<std::byte>> untouched;
  untouched.reserve(arrays.size());
  for (const ArrayInfo& array : arrays) untouched.push_back(download(device, array.begin(), array.bytes()));

  const std::vector<StageOutput> before = download_outputs(device, stage);
  stage.enqueue();
  const std::vector<StageOutput> first = download_outputs(device, stage);
  for (const StageOutput& output : before) overwrite(device, output.argument.array, output.bytes);
  for (std::size_t k = 0; k < arrays.size(); ++k) {
    EXPECT_TRUE(download(device, arrays[k].begin(), arrays[k].bytes()) == untouched[k])
        << arrays[k].name << " was written";
    const auto names_it = [&](const StageArgument& argument) { return argument.array.overlaps(arrays[k]); };
    if (std::ranges::none_of(stage.arguments, names_it))
      overwrite(device, arrays[k], std::vector<std::byte>(arrays[k].bytes()));
  }
  stage.enqueue();
  if (const auto difference = first_difference(first, download_outputs(device, stage)))
    ADD_FAILURE() << difference->array << " differs at " << difference->place;
  for (std::size_t k = 0; k < arrays.size(); ++k) overwrite(device, arrays[k], untouched[k]);
}

TEST_P(StageDescriptions, NameEveryArrayThatAStageReadsOrWrites) {
  for (const std::string& structure : structure_names()) {
    for (const char* scene : {"melt", "grains", "dam-break-2d", "flock"}) {
      for (const char* kernels : {"tuned", "plain"}) {
        const bool is_melt = scene == std::string_view("melt");
        Simulation simulation(recipe_of(scene, {{"particles", "500"},
                                                {"structure", structure},
                                                {"kernels", kernels},
                                                {"skin", "0"},
                                                {"ranks", is_melt ? "2" : "1"}}),
                              options(!is_melt));
        simulation.advance(3);
        SCOPED_TRACE(structure + ", " + scene + ", " + kernels);
        const std::vector<std::string> ids = ids_of(simulation.stages());
        EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), ids.size());
        for (const Stage& stage : simulation.stages()) {
          EXPECT_FALSE(stage.source.file.empty()) << stage.id;
          expect_only_its_arguments_matter(simulation, stage);
          if (simulation.device().take_fault()) break;  // only the simulation could make room
        }
      }
    }
  }
}

TEST_P(StageDescriptions, CompareRowsAsSetsAndFloatsWithinATolerance) {
  Simulation simulation(recipe_of("melt", {{"particles", "864"}, {"kernels", "plain"}}), options());
  simulation.advance(20);
  const auto difference_after = [&]<class T>(const char* id, std::size_t output, void (*change)(T*)) {
    const std::vector<StageOutput> right =
        download_outputs(simulation.device(), stage_with_id(simulation.stages(), id));
    std::vector<StageOutput> changed = right;
    change(reinterpret_cast<T*>(changed[output].bytes.data()));
    const auto found = first_difference(right, changed);
    return found ? found->array + ' ' + std::to_string(found->place) : "";
  };
  EXPECT_EQ(difference_after("counting.fill", 1, +[](Index* content) { std::swap(content[0], content[1]); }), "");
  EXPECT_EQ(
      difference_after("counting.fill", 1, +[](Index* content) { std::swap(content[0], content[863]); }), "content 0");
  EXPECT_EQ(difference_after("counting.fill", 0, +[](Index* offsets) { ++offsets[7]; }), "offsets 7");
  EXPECT_EQ(difference_after("lennard-jones.interact", 0, +[](Packed* forces) { forces[5].vector.x *= 1.00001F; }), "");
  EXPECT_EQ(difference_after("lennard-jones.interact", 0, +[](Packed* forces) { forces[5].vector.x += 1; }), "force 5");
  EXPECT_EQ(difference_after("lennard-jones.interact", 0, +[](Packed* forces) { forces[9].scalar = NAN; }), "force 9");
}

/// A count that knows nothing but the stage's arguments and the grid.
struct CountWithPlainAtomics {
  Grid grid;
  const Position* positions;
  Index* counters;
  Index* calls;

  CELLGLASS_HD void operator()(Index i) const {
    atomic_add(counters[grid.index_of(grid.cell_of(positions[i]))], 1);
    atomic_add(*calls, 1);
  }
};

TEST_P(StageDescriptions, LetAStageBeReplacedByItsIdAndBroughtBack) {
  const Recipe recipe = recipe_of("melt", {{"particles", "864"}});
  Simulation simulation(recipe, options(true));
  const Buffer<Index> calls(simulation.device(), "calls", 1);
  simulation.replace_stage("counting.count", [&](const Stage& original) {
    launch(simulation.device(), {"mine"}, original.shape.items,
           CountWithPlainAtomics{
               simulation.search().grid(), static_cast<const Position*>(original.arguments[0].array.data),
               static_cast<Index*>(const_cast<void*>(original.arguments[1].array.data)), calls.data()});
  });
  Simulation untouched(recipe, options(true));
  untouched.set("kernels", static_cast<double>(Kernels::plain));
  for (Simulation* each : {&simulation, &untouched}) {
    each->advance(10);
    each->set("cell_size", 0.5);
    each->advance(10);
  }
  EXPECT_EQ(calls.read(), 20 * 864);
  EXPECT_EQ(simulation.state_hash(), untouched.state_hash());

  simulation.replace_stage("counting.count", nullptr);
  simulation.advance(1);
  EXPECT_EQ(calls.read(), 20 * 864);
  EXPECT_EQ(simulation.search().kernels(), Kernels::tuned);
  EXPECT_THAT([&] { simulation.replace_stage("counting.cuont", nullptr); }, refused_with("counting.count"));
}

TEST_P(StageDescriptions, WatchingAStepChangesNothing) {
  for (const std::string& structure : structure_names()) {
    const Recipe recipe = recipe_of("melt", {{"particles", "500"}, {"structure", structure}, {"kernels", "plain"}});
    Simulation watched(recipe, options(true));
    Simulation left_alone(recipe, options(true));
    for (int step = 0; step < 8; ++step) {
      do {
        watch_next_stage(watched);
      } while (watched.next_stage() != 0);
    }
    left_alone.advance(8);
    EXPECT_EQ(watched.state_hash(), left_alone.state_hash()) << structure;
  }
}

}  // namespace
}  // namespace cellglass
