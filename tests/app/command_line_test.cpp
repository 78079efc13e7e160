#include <algorithm>

#include "tests/app/support.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

TEST_ON_BOTH_BACKENDS(Commands);

TEST_P(Commands, InspectGivesPairsAndNistsEnergy) {
  NEEDS_REFERENCE_DATA();
  const auto result =
      json_from(Words{"inspect", reference_data() / "files/lj-2.xyz", "--cutoff", "3", "--box", "8,8,8", "--lj"} +
                on(GetParam()));
  EXPECT_EQ(result["particles"], 200);
  EXPECT_EQ(result["pairs"], 5038);
  EXPECT_EQ(result["neighbours"]["mean"], 50.38);
  EXPECT_EQ(result["structure"], "counting");
  EXPECT_EQ(result["backend"], on(GetParam())[1]);
  EXPECT_NEAR(result["lj"]["energy"], -690.00, 0.069);
  EXPECT_NEAR(result["lj"]["virial"], -568.46, 0.1);
}

TEST_P(Commands, InspectTakesTwoLengthsAsTwoDimensionsAndWritesPairs) {
  const Scratch scratch;
  const Words command =
      Words{
          "inspect", scratch.write("p.csv", "0.1,5\n5,5\n9.9,5\n"), "--cutoff", "1", "--pairs", scratch / "pairs.csv"} +
      on(GetParam());
  EXPECT_EQ(json_from(command + Words{"--box", "10,10"})["neighbours"],
            nlohmann::json({{"min", 0}, {"mean", 2.0 / 3}, {"max", 1}}));
  EXPECT_EQ(read_file(scratch / "pairs.csv", 99), "i,j\n0,2\n");
  EXPECT_EQ(run_program(command).status, 2);
  EXPECT_EQ(json_from(command + Words{"--force"})["pairs"], 0);
}

TEST_P(Commands, SimulateAveragesLogsAndResumes) {
  const Scratch scratch;
  const Words options = Words{"--deterministic"} + on(GetParam());
  const Words argon = Words{"simulate", "argon", "--set", "particles=500"} + options;
  const auto whole = json_from(argon + Words{"--steps", "50", "--average-from", "40", "--csv", scratch / "log.csv"});
  const auto first = json_from(argon + Words{"--steps", "40", "--save", scratch / "a.state", "--time-kernels"});
  EXPECT_GT(first["kernel_us"]["interact"], first["kernel_us"]["tick"]);
  const auto second = json_from(Words{"simulate", scratch / "a.state", "--steps", "10"} + options);
  EXPECT_EQ(second["state_hash"], whole["state_hash"]);
  EXPECT_NEAR(whole["pressure"], (first["pressure"].get<double>() + second["pressure"].get<double>()) / 2, 1e-9);
  EXPECT_GT(whole["steps_per_second"], 0);
  const std::string log = read_file(scratch / "log.csv", 1 << 20);
  EXPECT_THAT(log, testing::StartsWith("step,time,temperature,pressure,potential_energy,total_energy\n0,0,0.7"));
  EXPECT_EQ(std::ranges::count(log, '\n'), 7);
  EXPECT_NEAR(json_from(Words{"simulate", scratch / "a.state", "--steps", "0", "--set", "temperature=2"} +
                        options)["temperature"],
              2, 1e-5);
}

TEST_P(Commands, SimulateExitsWith1WhenItBlowsUp) {
  const auto outcome = run_program(
      Words{"simulate", "melt", "--steps", "500", "--set", "particles=500", "--set", "timestep=0.1"} + on(GetParam()));
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, HasSubstr("blew up in step"));
  EXPECT_EQ(outcome.output, "");
}

TEST_P(Commands, RaceRecommendsAVerifiedStructure) {
  const auto result =
      json_from(Words{"race", "melt", "--set", "particles=864", "--cutoff", "1.5", "--warm-up", "0"} + on(GetParam()));
  EXPECT_EQ(result["recommended"], result["rows"][0]["structure"]);
  EXPECT_EQ(result["rows"].size(), 8);
  for (const auto& row : result["rows"]) {
    EXPECT_EQ(row["pairs"], 864 * 6) << "FCC has twelve nearest neighbours";
    EXPECT_EQ(row["verified"], true);
    EXPECT_GT(row["query_us"], 0);
  }
}

TEST(CommandLine, BadInputExitsWith2AndNamesTheCause) {
  const Scratch scratch;
  const std::string file = scratch.write("a.xyz", "1\n\nA 0 0 1\n");
  for (const auto& [arguments, message] : std::vector<std::pair<Words, std::string>>{
           {{"inspect", file}, "--cutoff"},
           {{"inspect", file, "--cutoff", "0"}, "cutoff must be from"},
           {{"inspect", file, "--cutoff", "nan"}, "cutoff must be from"},
           {{"simulate", "melt", "--set", "particles=4", "--steps", "1"}, "the largest allowed is"},
           {{"inspect", file, "--cutoff", "1", "--box", "8"}, "--box takes"},
           {{"inspect", file, "--cutoff", "1", "--frame", "-1"}, "--frame"},
           {{"inspect", scratch / "none.xyz", "--cutoff", "1"}, "No such file"},
           {{"inspect", scratch.path(), "--cutoff", "1"}, "not an ordinary file"},
           {{"simulate", "melt", "--steps", "-1"}, "--steps"},
           {{"simulate", "melt", "--steps", "1", "--average-from", "2"}, "past the last step"},
           {{"simulate", "melt", "--steps", "1", "--set", "density"}, "KEY=VALUE"},
           {{"simulate", "melt", "--steps", "1", "--set", "particles=1e12"}, "particles must be from"},
           {{"simulate", "melt", "--steps", "1", "--structure", "octree"}, "unknown structure"},
           {{"simulate", "melt", "--steps", "1", "--save", scratch.write("a.state", "")}, "--force"},
           {{"record", "melt", "--out", "a.avi"}, "use .mp4"},
           {{"record", "melt", "--out", "a.png", "--size", "big"}, "--size"},
           {{"record", "melt", "--out", "a.png", "--ramp", "particles=1,2"}, "cannot be ramped"},
           {{"mlt"}, "the nearest is 'melt'"},
           {{"--nonsense"}, "--nonsense"}}) {
    const Process::Outcome outcome = run_program(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

TEST(CommandLine, WithNoUsableGpuItSaysWhyAndExitsWith1OnlyIfCudaWasDemanded) {
  const Words hidden{"env", "CUDA_VISIBLE_DEVICES=", program(), "simulate", "bins-2d", "--steps", "1"};
  EXPECT_EQ(Process(hidden + Words{"--backend", "cuda"}).finish().status, 1);
  const Process::Outcome outcome = Process(hidden).finish();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.errors, HasSubstr("Running on the CPU: "));
}

TEST(CommandLine, WarnsWhenPositionsAreTooCoarse) {
  const Scratch scratch;
  EXPECT_THAT(run_program({"inspect", scratch.write("p.csv", "0,0\n1e8,0\n"), "--cutoff", "1"}).errors,
              HasSubstr("positions are rounded to"));
}

TEST(CommandLine, ListsWhatIsBuiltInAndChecksTheMachine) {
  const auto list = json_from({"list"});
  EXPECT_EQ(list["structures"],
            nlohmann::json({"counting", "slots", "sorted", "sparse", "verlet", "brute", "hashed", "tree"}));
  EXPECT_GE(list["lessons"].size(), 9);
  EXPECT_GE(list["scenes"].size(), 10);
  const auto doctor = json_from({"doctor"});
  EXPECT_EQ(doctor["gpu"]["ok"], Device().is_gpu());
  EXPECT_EQ(doctor["headless"]["ok"], has_headless_gl());
}

}  // namespace
}  // namespace cellglass
