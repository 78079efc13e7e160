// The pictures of warps, the occupancy and the textbook kernels, against counts made in other ways.
#include <numeric>

#include "app/lab/occupancy.hpp"
#include "app/lab/trace_reading.hpp"
#include "app/panels/step/textbook.hpp"
#include "tests/app/census.hpp"
#include "tests/app/student.hpp"
#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

namespace cellglass {
namespace {

struct TracedScene {
  Session session{small("crystal-2d", {{"particles", "600"}, {"kernels", "plain"}}),
                  Machine({.backend = BackendChoice::cpu})};
  Census census{session.simulation().search()};
  CompiledKernels compiled;

  Study trace(const char* specimen, std::uint32_t block = 0) {
    Study study = run_study({specimen, block}, session.copy_particles(Study::most_particles), compiled);
    EXPECT_EQ(study.failure, "");
    EXPECT_EQ(study.report.findings.empty(), specimen != std::string_view("racy")) << specimen;
    return study;
  }
};

TEST(Traces, HoldEachLanesValueAndItsParticle) {
  TracedScene scene;
  const Study study = scene.trace("strided", 2);
  Settings settings = default_study();
  settings.set("trace_warp", 1.0);
  const TracePlace place(study, Picture::sectors, settings);
  ASSERT_EQ(place.stops.size(), 2) << "a load and a store";
  EXPECT_EQ(place.event->sectors, 16);
  for (const lab::TraceEvent::Address& address : place.event->addresses) {
    const Index i = 2 * 128 + 32 + address.lane;
    EXPECT_EQ(element_name(*place.event, address), std::format("positions[{}]", i));
    EXPECT_NEAR(std::stod(value_text(*place.event, address.lane)), scene.census.points[i].x - scene.census.box.origin.x,
                1e-3);
    EXPECT_EQ(study.item_of(1, address.lane)->particle, scene.census.ids[i]);
  }
}

TEST(Traces, QueueAtomicsAsTheCellsOfTheBlockSay) {
  TracedScene scene;
  std::map<Index, std::size_t> in_cell;
  std::set<std::pair<Index, Index>> in_warp;
  for (Index i = 256; i < 512; ++i) {
    ++in_cell[scene.census.key(scene.census.cell_of(i))];
    in_warp.emplace(i / 32, scene.census.key(scene.census.cell_of(i)));
  }
  const auto global_atomics = [&](const char* specimen) {
    const Study study = scene.trace(specimen, 1);
    EXPECT_EQ(study.counted, 600);
    std::size_t atomics = 0;
    for (const AtomicQueue& queue : atomic_queues(study)) atomics += queue.is_shared ? 0 : queue.turns.size();
    return atomics;
  };
  EXPECT_EQ(global_atomics("privatised"), in_cell.size());
  EXPECT_EQ(global_atomics("aggregated"), in_warp.size());
  const std::vector<AtomicQueue> queues = atomic_queues(scene.trace("queued", 1));
  ASSERT_EQ(queues.size(), in_cell.size());
  EXPECT_EQ(queues[3].turns.size(), std::next(in_cell.begin(), 3)->second);
}

TEST(Traces, BothScanTreesHaveTheirTextbookSizeAndEndInThePrefixSums) {
  TracedScene scene;
  // For n = 16: log n levels with n log n - n + 1 sums, and 2 log n - 1 levels with 2n - 2 - log n.
  for (const auto& [specimen, depth, sums] : {std::tuple{"kogge-stone", 4, 49}, {"brent-kung", 7, 26}}) {
    const std::vector<ScanLevel> levels = scan_levels(scene.trace(specimen));
    ASSERT_EQ(levels.size(), depth + 1);
    std::array<std::size_t, 16> values{};
    int stores = -16;
    for (const ScanLevel& level : levels) {
      const auto before = values;
      for (const auto& [element, store] : level.stores) {
        values.at(element) = std::stoul(store.value);
        ++stores;
        if (&level == levels.data()) continue;
        EXPECT_EQ(values[element], before.at(store.sources.at(0)) + before.at(store.sources.at(1)));
      }
    }
    EXPECT_EQ(stores, sums);
    std::size_t total = 0;
    for (std::size_t c = 0; c < 16; ++c) EXPECT_EQ(values[c], total += scene.census.members[c].size());
  }
}

TEST(Traces, AreSteppedAndLinkedWithTheMouse) {
  NEEDS_GL();
  Student app(small("crystal-2d", {{"particles", "600"}}));
  show_panel(app.view, "sectors");
  app.settle();
  for (const char* place : {"trace gathered", "trace forwards", "trace forwards", "trace back"}) app.press(place);
  EXPECT_EQ(app.state.trace->name, "gathered");
  EXPECT_EQ(app.parameter("trace_stop").value, 1);
  const ViewState::Place picture = app.view.places.at("trace picture");
  app.click(picture.corner + ImVec2(picture.size.x * 7.5F / 32, 26));
  app.settle();
  EXPECT_EQ(app.parameter("trace_lane").value, 7);
  EXPECT_EQ(app.snapshot.seen.summary.lit.index, 7);
  app.viewer.apply(command::Step{});
  app.settle();
  EXPECT_EQ(app.state.trace->step, 1) << "a paused scene is traced as it stands";
}

TEST(Occupancies, AgreeWithNvidiasCalculator) {
#if __has_include(<cuda_occupancy.h>)
  Random random(1, 0);
  for (int turn = 0; turn < 5000; ++turn) {
    const Card& card = cards()[turn % cards().size()];
    const auto threads = static_cast<int>(1 + random.bits() % 1024),
               registers = static_cast<int>(1 + random.bits() % 255);
    const auto shared = static_cast<int>(random.bits() % 3 == 0 ? 0 : random.bits() % (1024 * card.shared_kib));
    cudaOccDeviceProp device;
    device.computeMajor = card.major;
    device.computeMinor = card.minor;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = 32 * card.warps;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.numSms = 1;
    device.sharedMemPerBlock = 48 * 1024;
    device.sharedMemPerMultiprocessor = 1024 * card.shared_kib;
    device.reservedSharedMemPerBlock = card.major >= 8 ? 1024 : 0;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - device.reservedSharedMemPerBlock;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
    const cudaOccDeviceState state;
    cudaOccResult result;
    ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared),
              CUDA_OCC_SUCCESS);
    ASSERT_EQ(Occupancy(card, threads, registers, shared).blocks(), result.activeBlocksPerMultiprocessor)
        << card.name << ' ' << threads << ' ' << registers << ' ' << shared;
  }
#else
  GTEST_SKIP() << "cuda_occupancy.h is missing";
#endif
}

/// Runs the kernel that the Code panel shows for a stage. Each argument is an array, or else the number of items.
void run_textbook(const Stage& stage, std::size_t items, std::initializer_list<lab::CaseValue*> arguments) {
  const lab::CompiledFile file = lab::compile(textbook_kernel(stage));
  const auto blocks = static_cast<std::uint32_t>(stage.role == StageRole::scan ? 1 : (items + 255) / 256);
  lab::KernelCall call{file.kernels.at(0).entry, {blocks, 1, 1}, {256, 1, 1}};
  for (lab::CaseValue* value : arguments)
    call.arguments.push_back(value != nullptr ? lab::CallArgument{&value->array}
                                              : lab::CallArgument::of(static_cast<int>(items)));
  EXPECT_TRUE(lab::interpret(file.module, call).findings.empty()) << stage.id;
}

TEST(TextbookKernels, DoWhatTheEnginesStagesDo) {
  Simulation simulation(recipe_of("crystal-2d", {{"structure", "counting"}, {"kernels", "plain"}}),
                        {.backend = BackendChoice::cpu});
  const auto on_device = [&](std::string_view name) {
    std::vector<ArrayInfo> arrays = simulation.search().arrays();
    const Carried<Position> positions = simulation.particles().positions();
    arrays.push_back(ArrayInfo::of("next", positions.next, simulation.particles().size()));
    arrays.push_back(ArrayInfo::of("current", positions.current, simulation.particles().size()));
    const ArrayInfo& array = *std::ranges::find(arrays, name, &ArrayInfo::name);
    return case_value(array.name, int_type, download(simulation.device(), array.begin(), array.bytes()));
  };
  simulation.advance_stage();
  const Census census(simulation.search(), true);
  std::vector<int> cells(census.size());
  for (Index i = 0; i < census.size(); ++i) cells[i] = static_cast<int>(census.key(census.cell_of(i)));
  lab::CaseValue keys = case_value("keys", int_type, cells), next = on_device("next"), current = on_device("current");
  for (const StageRole role :
       {StageRole::clear, StageRole::count, StageRole::scan, StageRole::fill, StageRole::reorder}) {
    const Stage stage = simulation.plain_stages().at(simulation.next_stage());
    ASSERT_EQ(stage.role, role);
    lab::CaseValue offsets = on_device("offsets"), content = on_device("content");
    if (role == StageRole::clear || role == StageRole::scan) run_textbook(stage, offsets.size(), {&offsets, nullptr});
    if (role == StageRole::count) run_textbook(stage, census.size(), {&keys, nullptr, &offsets});
    if (role == StageRole::fill) run_textbook(stage, census.size(), {&keys, nullptr, &offsets, &content});
    if (role == StageRole::reorder) run_textbook(stage, census.size(), {&next, &content, nullptr, &current});
    simulation.advance_stage();
    EXPECT_EQ(offsets.array.bytes, on_device("offsets").array.bytes) << stage.id;
    for (Index slot = 0; role == StageRole::fill && slot < census.size(); ++slot)
      ASSERT_EQ(cells.at(static_cast<Index>(content.at(slot))),
                cells.at(static_cast<Index>(on_device("content").at(slot))));
  }
  EXPECT_EQ(current.array.bytes, on_device("current").array.bytes);

  const lab::ElementType long_type{"unsigned long long", ScalarType::u64};
  lab::CaseValue unsorted = case_value("keys", long_type, std::vector<std::uint64_t>{7, 2, 7, 0}), sorted = unsorted;
  lab::CaseValue values = case_value("values", int_type, std::vector{0, 1, 2, 3}), order = values;
  run_textbook({.role = StageRole::sort, .source = {"launch.hpp"}}, 4, {&unsorted, &values, nullptr, &sorted, &order});
  EXPECT_EQ(order.array.bytes, case_value("", int_type, std::vector{3, 1, 0, 2}).array.bytes);
}

TEST(TextbookKernels, ATunedKernelIsNamedWhereItRunsInstead) {
  Session session(small("melt", {{"kernels", "tuned"}}), Machine({.backend = BackendChoice::cpu}));
  session.apply(command::RunThroughKernel{"count"});
  session.publish();
  const Stages& stages = session.snapshot().plain_stages;
  EXPECT_THAT(what_runs_instead(stages.at(2), session.snapshot()), testing::HasSubstr("a tuned build"));
  EXPECT_EQ(what_runs_instead(stages.at(0), session.snapshot()), "");
  EXPECT_THAT(launching_kernel(), testing::HasSubstr("__global__"));
}

}  // namespace
}  // namespace cellglass
