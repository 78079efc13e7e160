#include "engine/io/outputs.hpp"

#include <cstring>

#include "engine/io/byte_reader.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/delimited_rows.hpp"
#include "tests/app/disk.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view four_in_a_row = "x,y,z\n0,0,0\n1,0,0\n2,0,0\n9,0,0\n";

/// With and without --force.
void expect_spared(const Scratch& scratch, const Words& arguments) {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const auto before = contents_of(scratch);
  for (const Words& force : {Words{}, Words{"--force"}}) {
    const Process::Outcome outcome = run_program(arguments + force);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr("an input is never overwritten"), Not(HasSubstr("--force"))));
  }
  EXPECT_EQ(contents_of(scratch), before);
}

Path scene_that_names(const Scratch& scratch, const std::string& file) {
  return scratch.write("scene.toml", "version = 1\nfile = \"" + file + "\"\n");
}

std::string unzipped(const Path& path) {
  EXPECT_EQ(read_start(path, 2), "\x1f\x8b");
  ByteReader reader(path);
  std::string text(1 << 22, '\0');
  text.resize(reader.read(text));
  EXPECT_FALSE(reader.is_cut_short());
  return text;
}

TEST(Outputs, AreNeverTheInputHoweverItsPathIsSpelt) {
  const Scratch scratch;
  const Path input = scratch.write("p.csv", four_in_a_row);
  create_symlink(input, scratch / "soft.csv");
  create_hard_link(input, scratch / "hard.csv");
  create_directory_symlink(scratch.path(), scratch / "here");
  for (const char* name : {"p.csv", "soft.csv", "hard.csv", "here/./p.csv"})
    expect_spared(scratch, {"inspect", input, "--cutoff", "1.5", "--pairs", scratch / name});
  expect_spared(scratch, {"inspect", scratch / "soft.csv", "--cutoff", "1.5", "--export", input});
  EXPECT_THAT(run_program({"inspect", input, "--cutoff", "1", "--pairs", scratch / "new.csv", "--export",
                           scratch / "here/new.csv"})
                  .errors,
              HasSubstr("need different names"));
}

TEST(Outputs, AreNeverACheckpointThatWasResumedNorAFileThatItOrASceneNames) {
  const Scratch scratch;
  const Path cloud = scratch.write("p.csv", lattice_cloud(6));
  const Path state = scratch / "a.state";
  json_from({"simulate", cloud, "--model", "lennard-jones", "--steps", "0", "--save", state});
  expect_spared(scratch, {"simulate", state, "--steps", "1", "--save", state});
  expect_spared(scratch, {"simulate", state, "--steps", "1", "--csv", cloud});
  expect_spared(scratch, {"simulate", scene_that_names(scratch, "p.csv"), "--steps", "0", "--export", cloud});
}

TEST(Outputs, OfARecordingAreNeverItsPictureNorWhatItsLessonReads) {
  NEEDS_GL();
  const Scratch scratch;
  const Path cloud = scratch.write("p.csv", four_in_a_row);
  const Words briefly{"--frames", "1", "--size", "64x64", "--no-panels"};
  json_from(Words{"record", scene_that_names(scratch, "p.csv"), "--out", scratch / "clip"} + briefly);
  const Path picture = scratch / "clip/frame-00000.png";
  expect_spared(scratch, Words{"record", picture, "--out", picture} + briefly);
  expect_spared(scratch, Words{"record", picture, "--out", scratch / "clip"} + briefly);
  expect_spared(scratch, Words{"record", picture, "--out", scratch / "a.png", "--csv", cloud} + briefly);
  const Path lesson = scratch.write("lesson.toml",
                                    "version = 1\ntitle = 'Two'\n[[step]]\nscene = 'bins-2d'\ncaption = 'One'\n"
                                    "[[step]]\nscene = 'scene.toml'\ncaption = 'Two'\n");
  expect_spared(scratch, Words{"record", lesson, "--out", scratch / "a.png", "--csv", cloud} + briefly);
}

TEST(Outputs, OfTheViewerAreNeverWhatItHasOpen) {
  NEEDS_GL();
  const Scratch scratch;
  scratch.write("p.csv", four_in_a_row);
  TestApp app(load_scene(scene_that_names(scratch, "p.csv")), {.backend = BackendChoice::cpu});
  const auto before = contents_of(scratch);
  app.viewer.submit(
      command::Capture{command::Capture::Action::start, {.path = scratch / "p.gif", .csv = true, .replace = true}});
  app.frames(1);
  EXPECT_THAT(app.complaint(), HasSubstr("an input is never overwritten"));

  app.viewer.apply(command::DismissNotice{});
  app.view.tab = "files";
  app.view.folder = scratch.path();
  app.view.save_path = "scene";
  app.view.replace_saved = true;
  app.frames(2);
  app.click(app.point_in("Save scene", {0.5F, 0.5F}));
  EXPECT_THAT(app.complaint(), HasSubstr("an input is never overwritten"));
  EXPECT_EQ(contents_of(scratch), before);
}

TEST(Outputs, HoldWhatTheirNamesSay) {
  const Scratch scratch;
  const Words inspect{"inspect", scratch.write("p.csv", four_in_a_row), "--cutoff", "1.5"};
  const std::string pairs = "i,j\n0,1\n1,2\n";
  json_from(inspect + Words{"--pairs", scratch / "pairs.CSV.GZ", "--export", scratch / "e.csv.gz"});
  EXPECT_EQ(unzipped(scratch / "pairs.CSV.GZ"), pairs);
  EXPECT_THAT(unzipped(scratch / "e.csv.gz"), testing::StartsWith("frame,id,x,y,z,neighbours,cell\n"));

  json_from(inspect + Words{"--pairs", scratch / "pairs.npy"});
  const std::string array = bytes_in(scratch / "pairs.npy");
  ASSERT_EQ(array.size(), 128 + 16);
  EXPECT_THAT(array, testing::StartsWith(std::string("\x93NUMPY\1\0\x76\0", 10) +
                                         "{'descr': '<u4', 'fortran_order': False, 'shape': (2, 2), }"));
  std::array<std::uint32_t, 4> numbers{};
  std::memcpy(numbers.data(), &array[128], sizeof numbers);
  EXPECT_THAT(numbers, testing::ElementsAre(0, 1, 1, 2));

  const Process::Outcome piped = run_program(inspect + Words{"--pairs", "-", "--json"});
  EXPECT_EQ(piped.output, pairs);
  EXPECT_THAT(piped.errors, HasSubstr("\"pairs\": 2"));

  const Words run = small_melt("20") + Words{"--every", "1"};
  json_from(run + Words{"--csv", scratch / "log.csv.gz", "--export", scratch / "run.xyz.gz"});
  EXPECT_EQ(unzipped(scratch / "run.xyz.gz"), run_program(run + Words{"--export", "-"}).output);
  EXPECT_EQ(unzipped(scratch / "log.csv.gz"), run_program(small_melt("20") + Words{"--csv", "-"}).output);
}

TEST(Outputs, AreRefusedUnderANameThatWouldMislead) {
  const Scratch scratch;
  const Words inspect{"inspect", scratch.write("p.csv", four_in_a_row), "--cutoff", "1.5"};
  for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
           {inspect + Words{"--pairs", scratch / "a.xyz"}, "not as .xyz"},
           {inspect + Words{"--pairs", scratch / "a.tsv.gz"}, "not as .tsv"},
           {inspect + Words{"--export", scratch / "a.npy"}, "exported as .xyz"},
           {inspect + Words{"--pairs", "-", "--export", "-"}, "only one output"},
           {small_melt("1") + Words{"--csv", scratch / "a.xlsx"}, "not as .xlsx"},
           {small_melt("1") + Words{"--save", scratch / "a.xyz"}, "--export"},
           {small_melt("1") + Words{"--save", scratch / "a.state.gz"}, "not a .gz file"},
           {small_melt("1") + Words{"--save", "-"}, "needs a file"}}) {
    const Process::Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
  EXPECT_EQ(contents_of(scratch).size(), 1);
}

TEST(Outputs, GiveVelocitiesUnderTheNamesThatOvitoAndAseRead) {
  std::istringstream lines(run_program(small_melt("0") + Words{"--export", "-"}).output);
  std::string header;
  std::getline(std::getline(lines, header), header);
  EXPECT_THAT(header, HasSubstr("Properties=species:S:1:pos:R:3:velo:R:3:neighbours:I:1:momenta:R:3:"
                                "force:R:3:potential:R:1:virial:R:1:mass:R:1:cell:I:1 "));
  const Words words(std::istream_iterator<std::string>(lines), {});
  ASSERT_EQ(words.size(), 256 * 18);
  for (auto row = words.begin(); row != words.end(); row += 18)
    EXPECT_EQ(Words(row + 4, row + 7), Words(row + 8, row + 11));
}

TEST_ON_BOTH_BACKENDS(Exports);

TEST_P(Exports, OfATrajectoryGoThroughItsFrames) {
  const Scratch scratch;
  const Words convert = Words{"simulate",
                              scratch.write("t.xyz",
                                            "2\n\nX 0 0 0\nX 4 0 0\n"
                                            "2\n\nX 0 0 0\nX 1 0 0\n"
                                            "3\n\nX 0 0 0\nX 1 0 0\nX 2 0 0\n"
                                            "3\n\nX 0 0 0\nX 1 0 0\nX 8 0 0\n"),
                              "--cutoff",
                              "1.5",
                              "--export",
                              scratch / "out.csv",
                              "--force"} +
                        on(GetParam());
  const auto neighbours_from = [&](const Words& options) {
    json_from(convert + options);
    std::istringstream rows(bytes_in(scratch / "out.csv"));
    std::string counts;
    for (std::string row; std::getline(rows, row);) counts += fields_of(row, ',').at(5).back();
    return counts.substr(1);
  };
  EXPECT_EQ(neighbours_from({"--steps", "99", "--every", "1"}), "0011121110");
  EXPECT_EQ(neighbours_from({"--steps", "2", "--every", "2", "--frame", "1"}), "11110");
  EXPECT_EQ(neighbours_from({"--steps", "2"}), "121");
}

TEST_P(Exports, OfCheckpointsOnTheWayLeaveTheResultAsItWas) {
  const Scratch scratch;
  const Words run = small_melt("45") + Words{"--average-from", "15"} + on(GetParam());
  nlohmann::json plain = json_from(run + Words{"--save", scratch / "a.state"});
  nlohmann::json saved = json_from(run + Words{"--save", scratch / "b.state", "--save-every", "7"});
  for (nlohmann::json* result : {&plain, &saved}) result->erase("steps_per_second");
  EXPECT_EQ(plain, saved);
  EXPECT_EQ(bytes_in(scratch / "a.state"), bytes_in(scratch / "b.state"));
}

TEST(FullDisk, LeavesTheOldExportAndStillWritesTheCheckpointAndTheReadings) {
  const Scratch scratch;
  for (const char* name : {"run.xyz", "run.xyz.gz"}) {
    const Process::Outcome outcome =
        run_with_room_for(64, Words{program()} + small_melt("30") +
                                  Words{"--export", scratch.write(name, "good"), "--every", "1", "--force", "--save",
                                        scratch / "a.state", "--csv", scratch / "log.csv"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.errors, HasSubstr(name + std::string(": File too large")));
    EXPECT_EQ(bytes_in(scratch / name), "good");
    EXPECT_EQ(read_checkpoint(scratch / "a.state").state->clock.step, 30);
    EXPECT_THAT(bytes_in(scratch / "log.csv"), HasSubstr("\n30,"));
  }
  EXPECT_EQ(contents_of(scratch).size(), 4);
}

TEST(FullDisk, LeavesTheOldPairsAndStillExportsTheParticles) {
  const Scratch scratch;
  const Process::Outcome outcome =
      run_with_room_for(32, {program(), "inspect", scratch.write("p.csv", lattice_cloud(6)), "--cutoff", "1", "--force",
                             "--pairs", scratch.write("pairs.csv", "good"), "--export", scratch / "e.xyz"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(bytes_in(scratch / "pairs.csv"), "good");
  EXPECT_EQ(open_trajectory(scratch / "e.xyz")->read(0).points.size(), 216);
}

}  // namespace
}  // namespace cellglass
