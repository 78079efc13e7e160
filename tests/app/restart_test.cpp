// Beginning a scene again, or another in its place: what is held meanwhile, and what is left if that is refused.
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Restarts);

/// The most that `in_use` returns while a command runs on another thread.
double peak_during(Session& session, const SessionCommand& command, const std::function<double()>& in_use) {
  std::future<void> running = std::async(std::launch::async, [&] { session.apply(command); });
  double peak = in_use();
  while (running.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) peak = std::max(peak, in_use());
  running.get();
  return peak;
}

TEST_P(Restarts, FreeTheOldSimulationBeforeMakingTheNew) {
  const Scene scene = small("melt", {{"particles", on_gpu() ? "4000000" : "13500"}, {"cutoff", "1.2"}});
  Session session(scene, Machine(options()), {.guards_step_time = false});
  const auto in_use = [&] { return on_gpu() ? -static_cast<double>(device().backend().free_bytes()) : heap_in_use(); };
  for (const SessionCommand& command :
       std::vector<SessionCommand>{command::Reset{}, command::Set{"seed", 7}, open_command(scene)}) {
    const Allocator& allocator = session.simulation().particles().device().allocator();
    const auto rewind = std::ranges::find(allocator.uses(), std::string_view("rewind"), &MemoryUse::label)->bytes;
    const auto simulation = static_cast<double>(allocator.bytes_in_use() - rewind);
    const double before = in_use();
    EXPECT_LT((peak_during(session, command, in_use) - before) / simulation, 1) << "only a copy of the state is added";
  }
}

TEST_P(Restarts, ThatAreRefusedLeaveTheSceneToGoOnAsIfNobodyHadAsked) {
  NEEDS_GL();
  for (const char* name : {"melt", "grains", "dam-break-2d", "flock"}) {
    const Scene scene = small(name, {{"particles", "500"}, {"steps_per_frame", "3"}});
    Scene impossible = small("melt");
    impossible.recipe.settings.set("cutoff", 6);
    std::vector<std::uint64_t> hashes;
    for (const bool asked : {false, true}) {
      TestApp app(scene, options(true));
      app.set("cell_size", 1.5);
      if (scene.recipe.settings.has("density")) app.set("density", 0.8);
      for (int frame = 0; frame < 4; ++frame) {
        app.viewer.update(Pace::exact);
        if (asked && frame == 1) {
          EXPECT_THAT([&] { app.viewer.apply(open_command(impossible)); }, refused_with("largest allowed"));
        }
      }
      EXPECT_EQ(app.snapshot.scene.title, scene.title);
      EXPECT_EQ(app.viewer.session().clock().step, 12);
      EXPECT_EQ(app.snapshot.readings.times.size(), 5) << name;
      hashes.push_back(app.viewer.session().state_hash());
      app.viewer.apply(command::Reset{});
      EXPECT_EQ(app.viewer.session().clock().step, 0);
    }
    EXPECT_EQ(hashes[0], hashes[1]) << name;
  }
}

TEST_P(Restarts, WorkAfterABlowUpThatNobodyHasSeenYet) {
  Session session(small("melt"), Machine(options()));
  session.apply(command::Set{"timestep", 0.1});
  session.queue_steps(30);
  session.apply(command::Reset{});
  EXPECT_EQ(session.clock().step, 0);
}

}  // namespace
}  // namespace cellglass
