#include <sys/stat.h>

#include <csignal>
#include <fstream>

#include "app/render/interop.hpp"
#include "engine/io/checkpoint.hpp"
#include "tests/app/disk.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

/// Whatever signals the tests themselves were told to ignore.
Words with_usual_signals() { return {"sh", "-c", R"(ulimit -c 0; exec env --default-signal "$@")", "sh"}; }

Words endless_melt() { return Words{program()} + small_melt("1000000000"); }

bool has_partial_file(const Path& folder) {
  return std::ranges::any_of(std::filesystem::directory_iterator(folder),
                             [](const auto& entry) { return entry.path().extension() == ".part"; });
}

std::uint64_t step_saved_in(const Path& path) { return exists(path) ? read_checkpoint(path).state->clock.step : 0; }

TEST(Signals, ToStopSaveTheRunSoFar) {
  for (const std::vector<int>& signals : {std::vector{SIGINT}, {SIGTERM}, {SIGHUP}, {SIGTERM, SIGHUP, SIGHUP}}) {
    const Scratch scratch;
    Process run(with_usual_signals() + endless_melt() +
                Words{"--save", scratch / "a.state", "--save-every", "5", "--csv", scratch / "log.csv", "--export",
                      scratch / "run.xyz", "--every", "50"});
    EXPECT_TRUE(eventually([&] { return exists(scratch / "a.state"); }));
    for (const int signal : signals) kill(run.id(), signal);
    const Process::Outcome outcome = run.finish();
    EXPECT_EQ(outcome.status, 1);
    const std::uint64_t steps = step_saved_in(scratch / "a.state");
    EXPECT_THAT(outcome.errors, HasSubstr(std::format("interrupted after {} steps", steps)));
    EXPECT_EQ(open_trajectory(scratch / "run.xyz")->frames(), steps / 50 + 1);
    EXPECT_EQ(std::ranges::count(bytes_in(scratch / "log.csv"), '\n'), steps / 10 + 2);
    EXPECT_EQ(contents_of(scratch).size(), 3);
  }
}

TEST(Signals, UnderNohupAHangUpIsIgnoredAndAKillLeavesTheLastCheckpoint) {
  const Scratch scratch;
  const Path state = scratch / "a.state";
  Process run(Words{"nohup"} + endless_melt() + Words{"--save", state, "--save-every", "7"});
  EXPECT_TRUE(eventually([&] { return exists(state); }));
  kill(run.id(), SIGHUP);
  const std::uint64_t then = step_saved_in(state);
  EXPECT_TRUE(eventually([&] { return step_saved_in(state) > then + 21; }));
  kill(run.id(), SIGKILL);
  EXPECT_EQ(run.finish().status, 128 + SIGKILL);
  EXPECT_EQ(step_saved_in(state) % 7, 0);
}

TEST(Signals, OfAnyOtherKindLeaveTheOldFileAndNoPartialOne) {
  for (const int signal : {SIGQUIT, SIGUSR1, SIGXCPU, SIGALRM, SIGABRT}) {
    const Scratch scratch;
    Process run(with_usual_signals() + endless_melt() + Words{"--csv", scratch.write("log.csv", "good"), "--force"});
    EXPECT_TRUE(eventually([&] { return has_partial_file(scratch.path()); }));
    kill(run.id(), signal);
    EXPECT_EQ(run.finish().status, 128 + signal);
    EXPECT_FALSE(has_partial_file(scratch.path())) << signal;
    EXPECT_EQ(bytes_in(scratch / "log.csv"), "good");
  }
}

TEST(Signals, ASecondInterruptEndsARunThatCannotFinishAndLeavesNothing) {
  const Scratch scratch;
  // The export fills a pipe that is never read, since the program itself holds the other end.
  ASSERT_EQ(mkfifo((scratch / "pipe").c_str(), 0600), 0);
  Process run(Words{"sh", "-c", R"(exec "$@" 1<>"$0")", scratch / "pipe"} + endless_melt() +
              Words{"--set", "particles=2048", "--export", "-", "--every", "1", "--csv", scratch / "log.csv"});
  std::ifstream(scratch / "pipe").get();
  kill(run.id(), SIGINT);
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  EXPECT_TRUE(has_partial_file(scratch.path()));
  kill(run.id(), SIGINT);
  EXPECT_EQ(run.finish().status, 128 + SIGINT);
  EXPECT_EQ(contents_of(scratch).size(), 1);
}

TEST(Signals, AClosedPipeDoesNotStopTheSaving) {
  const Scratch scratch;
  Process(with_usual_signals() + Words{"sh", "-c", R"("$@" 2>&1 | true)", "sh", program()} + small_melt("30") +
          Words{"--export", "-", "--every", "1", "--save", scratch / "a.state"})
      .finish();
  EXPECT_EQ(step_saved_in(scratch / "a.state"), 30);
}

TEST(Signals, LeaveAnOlderRecordingWhole) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  for (const char* name : {"clip", "clip.mp4"}) {
    const Scratch scratch;
    create_directory(scratch / "clip");
    scratch.write("clip/frame-00000.png", "good");
    scratch.write("clip.mp4", "good");
    const auto before = contents_of(scratch);
    Process run(with_usual_signals() + Words{program(), "record", "bins-2d", "--size", "64x64", "--no-panels",
                                             "--frames", "99999", "--force", "--out", scratch / name});
    EXPECT_TRUE(eventually([&] { return has_partial_file(scratch.path()) || has_partial_file(scratch / "clip"); }));
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    kill(run.id(), SIGUSR1);
    run.finish();
    EXPECT_EQ(contents_of(scratch), before) << name;
  }
}

/// A command that records five frames with an ffmpeg that runs these lines of shell first.
Words recording_through(const Scratch& tools, const std::string& lines, const Path& out) {
  const Path script =
      tools.write("ffmpeg", std::format("#!/bin/sh\nreal='{}'\n{}\nexec \"$real\" \"$@\"\n", ffmpeg_program(), lines));
  permissions(script, std::filesystem::perms::owner_all);
  return {"env",
          "CELLGLASS_FFMPEG=" + script.string(),
          program(),
          "record",
          "melt",
          "--set",
          "particles=256",
          "--size",
          "320x200",
          "--no-panels",
          "--turntable",
          "--frames",
          "5",
          "--force",
          "--out",
          out};
}

TEST(Video, IsMadeByAnotherEncoderIfNeedBeAndWhateverFfmpegPrints) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  const Scratch scratch;
  const Process::Outcome outcome =
      Process(recording_through(scratch,
                                "echo 'libva: no version information' >&2; case \"$*\" in *264*) exit 8;; esac",
                                scratch.write("a.mp4", "old")))
          .finish();
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_THAT(outcome.errors, HasSubstr("MPEG-4 Part 2"));
  EXPECT_EQ(probe(scratch / "a.mp4"), "mpeg4,320,200,yuv420p,5");
}

TEST(Video, ThatIsCutShortIsAFailureEvenIfFfmpegReportsNone) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  const Scratch tools;
  const Scratch scratch;
  for (const char* name : {"a.mp4", "a.gif"}) {
    const Process::Outcome outcome =
        Process(recording_through(tools,
                                  R"(case "$*" in *pipe:0*) ulimit -f 16; "$real" "$@" 2>/dev/null; exit 0;; esac)",
                                  scratch.write(name, "good")))
            .finish();
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.errors, HasSubstr("did not finish"));
    EXPECT_EQ(bytes_in(scratch / name), "good");
  }
  EXPECT_EQ(contents_of(scratch).size(), 2);
}

TEST(FullDisk, LeavesAnOlderRecordingAndItsTimingsWhole) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  const Scratch tools;
  const Scratch scratch;
  create_directory(scratch / "clip");
  for (const char* name : {"a.png", "a.mp4", "a.gif", "a.csv", "clip/frame-00000.png", "clip/frame-00009.png"})
    scratch.write(name, "good");
  const auto before = contents_of(scratch);
  for (const char* name : {"a.png", "a.mp4", "a.gif", "clip"}) {
    const Words command = recording_through(tools, "", scratch / name) + Words{"--csv", scratch / "a.csv"};
    EXPECT_EQ(run_with_room_for(8, command).status, 1) << name;
    EXPECT_EQ(contents_of(scratch), before) << name;
  }
}

TEST(Doctor, OffersTheRemedyForHybridLaptopsEverywhereButInWsl) {
  EXPECT_THAT(interop_remedy("6.8.0-45-generic"), HasSubstr("__NV_PRIME_RENDER_OFFLOAD"));
  EXPECT_THAT(interop_remedy("5.15.167.4-microsoft-standard-WSL2"), HasSubstr("nothing to set"));
}

}  // namespace
}  // namespace cellglass
