// Choosing how a file is read, on the command line and in the viewer, and typing numbers.
#include <format>

#include "app/cli/arguments.hpp"
#include "app/cli/numbers.hpp"
#include "tests/app/support.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

TEST_ON_BOTH_BACKENDS(Choices);

/// Two frames of a 4 x 4 x 4 lattice, under headings that name no axis. The spacing is 1.1, and then 2.2.
std::string oddly_headed_lattice() {
  std::string text = "frame;mass;a;b;c\n";
  for (int k = 0; k < 128; ++k) {
    const double spacing = k < 64 ? 1.1 : 2.2;
    text += std::format("{};39.9;{:.1f};{:.1f};{:.1f}\n", k / 64, spacing * (k % 4), spacing * (k / 4 % 4),
                        spacing * (k / 16 % 4));
  }
  return text;
}
constexpr int lattice_edges = 3 * 3 * 4 * 4;

TEST_P(Choices, OfFormatAndColumnsWorkInEveryCommandAndInWhatItSaves) {
  NEEDS_GL();
  const Scratch scratch;
  const Words file =
      Words{scratch.write("points", oddly_headed_lattice()), "--format", "csv", "--columns", "a,b,5"} + on(GetParam());
  const Words near{"--cutoff", "1.2"};
  EXPECT_EQ(json_from(Words{"inspect"} + file + near)["pairs"], lattice_edges);
  EXPECT_EQ(json_from(Words{"inspect", "--frame", "1"} + file + near)["pairs"], 0);
  EXPECT_EQ(json_from(Words{"race"} + file + near)["rows"][0]["pairs"], lattice_edges);
  EXPECT_EQ(json_from(Words{"record", "--out", scratch / "frames", "--size", "160x90"} + file)["frames"], 2);

  json_from(Words{"record", "--out", scratch / "a.png", "--size", "160x90"} + file);
  json_from(Words{"simulate", "--model", "lennard-jones", "--steps", "2", "--save", scratch / "moving.state"} + file);
  for (const char* name : {"a.png", "moving.state"}) {
    const Scene scene = load_scene_or_png(scratch / name);
    EXPECT_EQ(scene.file->reading, (ReadOptions{.format = "csv", .columns = {"a", "b", "5"}})) << name;
    EXPECT_EQ(scene.recipe.points->size(), 64) << name;
  }
}

TEST_P(Choices, AreAskedForInTheViewerWithAPreview) {
  NEEDS_GL();
  const Scratch scratch;
  const Path path = scratch.write("points.out", oddly_headed_lattice());
  TestApp app(small("melt"), options());
  app.pause();
  const auto preview = [&] {
    app.frames(2);
    while (app.state.file_question->share_read) app.frames(1);
    return app.state.file_question->preview;
  };
  app.viewer.apply(command::OpenPath{path});
  app.finish_file_task();
  ASSERT_TRUE(app.state.file_question);
  EXPECT_THAT(preview().refusal, HasSubstr("--format"));

  app.click(app.point_in("format", {0.5, 0.5}));
  app.click(app.point_in("format", {0.5, 3.5}));  // the third in the list: table
  EXPECT_THAT(preview().refusal, HasSubstr("3 'a', 4 'b', 5 'c'"));
  EXPECT_EQ(preview().lines.at(0), "frame;mass;a;b;c");
  app.click(app.point_in("columns", {0.5, 0.5}));
  app.input().AddInputCharactersUTF8("c,b,a");
  EXPECT_EQ(preview().particles, 64);
  EXPECT_EQ(preview().start.points.at(1), (Vec3d{0, 0, 1.1}));

  app.click(app.point_in("Open", {0.5, 0.5}));
  app.finish_file_task();
  EXPECT_FALSE(app.state.file_question);
  ASSERT_EQ(app.viewer.count_file_frames(), 2);
  app.viewer.apply(command::Seek{1});
  app.viewer.update(Pace::exact);
  EXPECT_EQ(app.snapshot.scene.recipe.points->at(1), (Vec3d{0, 0, 2.2}));

  app.viewer.apply(command::OpenPath{path});
  app.finish_file_task();
  EXPECT_FALSE(app.state.file_question) << "the choice is remembered";

  app.view.folder = scratch.path();
  app.click(app.point_in("open as", {0.5, 0.5}));
  app.click(app.point_in("file points.out", {0.5, 0.5}));
  ASSERT_TRUE(app.state.file_question);
  app.click(app.point_in("Back to files", {0.5, 0.5}));
  EXPECT_FALSE(app.state.file_question);
}

TEST_P(Choices, OfANameInTheFilesTabNeverReplaceTheOpenFile) {
  NEEDS_GL();
  const Scratch scratch;
  constexpr std::string_view text = "2\nmine\nA 0 0 0\nA 1 0 0\n";
  TestApp app(load_scene(scratch.write("my-scene.xyz", text)), options());
  app.view.folder = scratch.path();
  app.view.tab = "files";
  app.view.replace_saved = true;
  app.frames(2);
  app.click(app.point_in("Particles", {0.5, 0.5}));
  app.finish_file_task();
  EXPECT_THAT(app.complaint(), HasSubstr("my-scene.xyz"));
  EXPECT_EQ(read_file(scratch / "my-scene.xyz", 999), text);
}

TEST_P(Choices, AnExportedCsvTrajectoryReadsBackAsFrames) {
  const Scratch scratch;
  const Path path = scratch / "run.csv";
  json_from(Words{"simulate", "melt", "--set", "particles=500", "--steps", "2", "--every", "1", "--export", path} +
            on(GetParam()));
  EXPECT_EQ(open_trajectory(path)->frames(), 3);
  EXPECT_EQ(open_trajectory(path)->read(2).points.size(), 500);
}

TEST(TypedNumbers, MeanWhatTheySayOrAreRefused) {
  for (const auto& [text, value] : {std::pair{"1e3", 1000}, {"010", 10}, {"0x10", 16}, {"1_000", 1000}, {" +7 ", 7}})
    EXPECT_EQ(typed_number("--steps", text, true), value) << text;
  EXPECT_EQ(typed_number("--cutoff", "1.500", false), 1.5);
  for (const char* text : {"0,5", "1,000", "1.000", "1_0", "2.5", "10k", "5 5", "", "-1", "nan", "1e30", "0x"})
    EXPECT_THAT([&] { return typed_number("--steps", text, true, Range{0, 1e9}); }, refused_with("--steps")) << text;
  EXPECT_THAT(parse_numbers("--box", "10, 0.5,0", ','), testing::ElementsAre(10, 0.5, 0));
  EXPECT_THAT([] { return parse_numbers("--ramp", "1,000,2,000", ','); }, refused_with("--ramp"));
}

TEST(TypedNumbers, WithACommaAreRefusedByEveryFlag) {
  const Words simulate{"simulate", "melt", "--steps", "0"};
  for (const Words& command :
       {Words{"inspect", "a.xyz", "--cutoff"}, Words{"simulate", "melt", "--steps"}, simulate + Words{"--threads"},
        simulate + Words{"--frame"}, simulate + Words{"--average-from"}, simulate + Words{"--model", "sph", "--scale"},
        simulate + Words{"--save", "a.state", "--save-every"}, simulate + Words{"--export", "a.xyz", "--every"},
        Words{"record", "melt", "--out", "a.png", "--frames"}, Words{"race", "melt", "--queries-per-build"},
        Words{"race", "melt", "--warm-up"}, Words{"bench", "--shrink"}}) {
    const Process::Outcome outcome = run_program(command + Words{"1,5"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr(command.back() + " must be"), HasSubstr("no comma")));
  }
  EXPECT_THAT(run_program(simulate + Words{"--set", "density=0,5"}).errors, HasSubstr("no comma"));
  EXPECT_THAT(run_program(simulate + Words{"--columns", "1,2"}).errors, HasSubstr("apply to a particle file"));
}

}  // namespace
}  // namespace cellglass
