#include <format>

#include "engine/io/checkpoint.hpp"
#include "tests/support/scenes.hpp"

namespace cellglass {
namespace {

using namespace std::string_literals;

TEST(Scenes, EveryBuiltInOneSurvivesBeingSaved) {
  EXPECT_THAT(built_in_scenes(), testing::IsSupersetOf({"melt", "argon", "droplets", "crystal-2d", "grains",
                                                        "hourglass", "dam-break", "dam-break-2d", "flock"}));
  for (const std::string& name : built_in_scenes()) {
    Scene scene = scene_with(load_scene(name), {{"particles", "500"}, {"yaw", "12.3456789"}});
    scene.title = "A \"quoted\" \\ title\nwith σ";
    const Scene again = parse_scene(format_scene(scene), "saved.toml");
    EXPECT_EQ(again.title, scene.title);
    EXPECT_EQ(format_scene(again), format_scene(scene));
    const DeviceOptions cpu{.backend = BackendChoice::cpu, .deterministic = true};
    EXPECT_EQ(Simulation(again.recipe, cpu).state_hash(), Simulation(scene.recipe, cpu).state_hash()) << name;
  }
}

TEST(Scenes, MistakesAreReportedWithTheirLineAndTheNearestName) {
  const std::string start = "version = 1\nmodel = \"grains\"\n";
  for (const auto& [text, message] :
       {std::pair{start + "[parameters]\nfricton = 1\n",
                  "s.toml, line 4: unknown parameter 'fricton'; the nearest is 'friction'"},
        {start + "[parameters]\n\nrestitution = 7\n", "line 5: restitution must be from 0.1 to 1"},
        {start + "titel = \"x\"\n", "line 3: unknown key 'titel'; the nearest is 'title'"},
        {start + "[[obstacle]]\nshape = \"sfere\"\n", "line 4: unknown shape 'sfere'; the nearest is 'sphere'"},
        {start + "[[region]]\nshape = \"sphere\"\ncentre = [1, 2]\n", "line 5: centre must be a list of 3 numbers"},
        {start + "[box]\nsize = [1, 0, 1]\n", "line 4: size takes numbers from"},
        {start + "[display\n", "s.toml, line 3"},
        {"version = 1\nmodel = \"grain\"\n", "line 2: unknown model 'grain'; the nearest is 'grains'"},
        {"model = \"grains\"\n", "it must start with 'version = 1'"},
        {"version = 2\n", "format version 2"}}) {
    EXPECT_THAT([&] { return parse_scene(text, "s.toml"); }, refused_with(message));
  }
  EXPECT_THAT([] { return load_scene("mellt"); }, refused_with("the nearest is 'melt'"));
}

TEST(Scenes, AreReadAsWindowsSavesThem) {
  const Scene scene =
      parse_scene("\xEF\xBB\xBFversion = 1\r\nmodel = 'flock'\r\n[parameters]\r\nnoise = 1\r\n", "s.toml");
  EXPECT_EQ(scene.recipe.settings.get("noise"), 1);
}

TEST(Scenes, CanShowAFileBesideThemAndProposeItsCutoff) {
  const Scratch scratch;
  std::string cloud = "x,y,z\n";
  for (const Vec3d& p : uniform_points(Box::with(Boundary::open, {1000, 1000, 1000}), 4000, 1)) {
    cloud += std::to_string(p.x) + "," + std::to_string(p.y) + "," + std::to_string(p.z) + "\n";
  }
  scratch.write("cloud.csv", cloud);
  const Scene scene = load_scene(scratch.write("view.toml", "version = 1\nfile = \"cloud.csv\"\n"));
  Simulation simulation(parse_scene(format_scene(scene), "/elsewhere/saved.toml").recipe);
  EXPECT_NEAR(static_cast<double>(simulation.totals().neighbours) / 4000, 20, 7);
}

TEST(Checkpoints, AnyDamageIsNoticed) {
  const Scratch scratch;
  for (const Scene& scene : {scene_with(load_scene("flock"), {{"particles", "20"}}),
                             set_in_motion(load_scene(scratch.write("cloud.csv", lattice_cloud(2))), "flock")}) {
    write_checkpoint(scratch / "state", scene, Simulation(scene.recipe).save(), Overwrite::allow);
    const std::string whole = read_file(scratch / "state", 1 << 20);
    for (std::size_t at = 0; at < whole.size(); at += 7) {
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ 0x40);
      EXPECT_THROW(load_scene(scratch.write("flipped", flipped)), InputError) << at;
      EXPECT_THROW(load_scene(scratch.write("short", whole.substr(0, at))), InputError) << at;
    }
  }
}

TEST(Checkpoints, ResumeAndResetWithoutTheFileThatTheyStartedFrom) {
  const Scratch scratch;
  const DeviceOptions options{.deterministic = true};
  Box tilted = Box::with(Boundary::periodic, {0.16, 0.16, 0.16});
  tilted.xy = 0.02;
  for (const char* model : {"lennard-jones", "grains", "sph", "flock"}) {
    for (const std::optional<Box>& box : {std::optional<Box>(), std::optional(tilted)}) {
      SCOPED_TRACE(std::format("{}, {}", model, box ? "periodic" : "open"));
      const Path cloud = scratch.write("cloud.csv", lattice_cloud(6));
      const Scene scene = set_in_motion(scene_of_file({.path = cloud, .box = box}), model);
      Simulation unbroken(scene.recipe, options);
      const std::uint64_t first = unbroken.state_hash();
      unbroken.advance(10);
      write_checkpoint(scratch / "state", scene, unbroken.save(), Overwrite::allow);
      unbroken.advance(10);
      remove(cloud);

      const Scene loaded = load_scene(scratch / "state");
      EXPECT_EQ(format_scene(loaded), format_scene(scene));
      EXPECT_EQ(loaded.length_unit, scene.length_unit);
      Simulation resumed(loaded.recipe, options);
      EXPECT_EQ(resumed.state_hash(), first);
      resumed.restore(*loaded.state);
      resumed.advance(10);
      EXPECT_EQ(resumed.state_hash(), unbroken.state_hash());
    }
  }
}

TEST(Files, AreNotOverwrittenUnlessAskedAndAnUnfinishedOneLeavesTheOld) {
  const Scratch scratch;
  const Path path = scratch.write("kept", "old");
  EXPECT_THAT([&] { write_file(path, "new", Overwrite::refuse); }, refused_with("--force"));
  AtomicFile(path, Overwrite::allow).write("half");
  EXPECT_EQ(read_file(path, 100), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  EXPECT_THAT([&] { write_file(scratch / "no/such", "", Overwrite::allow); },
              refused_with("No such file or directory"));
}

}  // namespace
}  // namespace cellglass
