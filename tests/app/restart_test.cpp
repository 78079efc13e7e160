// Beginning a scene again, or another in its place: what is held meanwhile, and what is left if that is refused.
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Restarts);

/// A run makes its GL buffers just after its simulation, so that is when `look` is called.
void look_during(const std::function<void()>& command, const std::function<void()>& look) {
  static const std::function<void()>* looker = nullptr;
  static PFNGLCREATEBUFFERSPROC create = nullptr;
  looker = &look;
  create = std::exchange(epoxy_glCreateBuffers, [](GLsizei count, GLuint* names) {
    (*looker)();
    create(count, names);
  });
  EXPECT_NO_THROW(command());
  epoxy_glCreateBuffers = create;
  looker = nullptr;
}

TEST_P(Restarts, FreeTheOldSimulationBeforeMakingTheNew) {
  NEEDS_GL();
  const Scene scene = small("melt", {{"particles", on_gpu() ? "4000000" : "13500"}, {"cutoff", "1.2"}});
  Viewer viewer(scene, options());
  Session& session = viewer.session;
  session.guards_step_time = false;
  const auto in_use = [&] { return on_gpu() ? -static_cast<double>(device().backend().free_bytes()) : heap_in_use(); };
  const std::vector<std::function<void()>> commands{[&] { session.reset(); }, [&] { session.set("seed", 7); },
                                                    [&] { session.open(scene); }};
  for (const auto& command : commands) {
    const Allocator& allocator = session.run().simulation.device().allocator();
    const auto rewind = std::ranges::find(allocator.uses(), std::string_view("rewind"), &MemoryUse::label)->bytes;
    const auto simulation = static_cast<double>(allocator.bytes_in_use() - rewind);
    const double without_either = in_use() - static_cast<double>(allocator.bytes_in_use());
    std::optional<double> held;
    look_during(command, [&] { held = held.value_or(in_use() - without_either); });
    EXPECT_LT(held.value_or(INFINITY) / simulation, 1.5);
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
      Viewer viewer(scene, options(true));
      Session& session = viewer.session;
      session.set("cell_size", 1.5);
      if (scene.recipe.settings.has("density")) session.set("density", 0.8);
      for (int frame = 0; frame < 4; ++frame) {
        session.update(Pace::exact);
        if (asked && frame == 1) {
          EXPECT_THAT([&] { session.open(impossible); }, refused_with("largest allowed"));
        }
      }
      EXPECT_EQ(session.scene().title, scene.title);
      EXPECT_EQ(session.run().simulation.clock().step, 12);
      EXPECT_EQ(session.run().readings.times.size(), 5) << name;
      hashes.push_back(session.run().simulation.state_hash());
      session.reset();
      EXPECT_EQ(session.run().simulation.clock().step, 0);
    }
    EXPECT_EQ(hashes[0], hashes[1]) << name;
  }
}

TEST_P(Restarts, WorkAfterABlowUpThatNobodyHasSeenYet) {
  NEEDS_GL();
  Viewer viewer(small("melt"), options());
  Session& session = viewer.session;
  session.set("timestep", 0.1);
  session.run().simulation.queue(30);
  session.reset();
  EXPECT_EQ(session.run().simulation.clock().step, 0);
}

}  // namespace
}  // namespace cellglass
