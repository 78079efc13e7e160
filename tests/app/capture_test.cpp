#include <csignal>

#include "tests/app/support.hpp"

namespace cellglass {
namespace {

using testing::HasSubstr;

Words record_to(const Path& out, const std::string& size = "320x200") {
  return {"record", "melt", "--set", "particles=256", "--out", out, "--size", size};
}

TEST(Capture, EachFormatHasItsFramesSizeAndCodec) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  const Scratch scratch;
  const Path awkward = scratch / "-a $(b); 100%d:c.mp4";
  const Process::Outcome padded = run_program(record_to(awkward, "641x481") + Words{"--frames", "7"});
  EXPECT_THAT(padded.errors, HasSubstr("padded to 642x482"));
  EXPECT_EQ(probe(awkward), "h264,642,482,yuv420p,7");

  EXPECT_EQ(json_from(record_to(scratch / "a.gif", "641x481") + Words{"--frames", "5", "--no-panels"})["frames"], 5);
  EXPECT_EQ(probe(scratch / "a.gif"), "gif,641,481,bgra,5");
  json_from(record_to(scratch / "frames", "641x481") + Words{"--frames", "3", "--no-panels"});
  EXPECT_EQ(probe(scratch / "frames/frame-%05d.png"), "png,641,481,rgb24,3");
}

TEST_ON_BOTH_BACKENDS(Recordings);

TEST_P(Recordings, WithoutTimingsAreIdenticalFromRunToRun) {
  NEEDS_GL();
  const Scratch scratch;
  for (const char* name : {"a", "b"}) {
    json_from(record_to(scratch / name) + Words{"--frames", "4", "--no-panels", "--turntable", "--ramp",
                                                "temperature=1,2", "--caption", "100% {x} %s ##", "--backend",
                                                on_gpu() ? "cuda" : "cpu"});
  }
  EXPECT_EQ(read_file(scratch / "a/frame-00003.png", 1 << 24), read_file(scratch / "b/frame-00003.png", 1 << 24));
  EXPECT_NE(decode_png(scratch / "a/frame-00003.png").pixels, decode_png(scratch / "a/frame-00002.png").pixels);
  const Scene last = load_scene_or_png(scratch / "a/frame-00003.png");
  EXPECT_EQ(last.recipe.settings.get("temperature"), 2);
  EXPECT_EQ(last.recipe.settings.get("particles"), 256);
  EXPECT_EQ(last.display.get("yaw"), 32 + 270 - 360);
}

TEST(Capture, ATransparentStillIsClearAtTheCornerAndSolidInTheMiddle) {
  NEEDS_GL();
  const Scratch scratch;
  json_from(record_to(scratch / "a.png") +
            Words{"--no-panels", "--transparent", "--frames", "2", "--csv", scratch / "a.csv"});
  const Image image = decode_png(scratch / "a.png");
  EXPECT_EQ(image.pixels[image.pixels.size() - 1], 0);
  std::array<int, 3> alphas{};  // clear, smoothed at an edge, solid
  for (std::size_t at = 3; at < image.pixels.size(); at += 4)
    ++alphas[image.pixels[at] == 0 ? 0 : image.pixels[at] < 255 ? 1 : 2];
  EXPECT_THAT(alphas, testing::Each(testing::Gt(500)));
  EXPECT_THAT(
      read_file(scratch / "a.csv", 1 << 20),
      testing::ContainsRegex("\n1,8,256,[0-9]+,[0-9]+,[0-9]+,interact,step,[0-9.]+,\".+\",true,1,[^,]*,[^,]+\n"));
}

TEST(Capture, OverwritesNothingUnlessForced) {
  NEEDS_GL();
  const Scratch scratch;
  const Words briefly{"--frames", "1", "--no-panels"};
  for (const char* name : {"a.png", "a.mp4", "a.gif"}) {
    EXPECT_EQ(run_program(record_to(scratch.write(name, "mine")) + briefly).status, 2);
    EXPECT_EQ(read_file(scratch / name, 99), "mine");
  }
  scratch.write("frame-00007.png", "mine");
  EXPECT_EQ(run_program(record_to(scratch.path()) + briefly).status, 2);
  EXPECT_EQ(run_program(record_to(scratch.path()) + briefly + Words{"--force"}).status, 0);
  EXPECT_FALSE(exists(scratch / "frame-00007.png"));
  EXPECT_THAT(run_program(record_to(scratch / "no/such/a.png") + briefly).errors,
              HasSubstr("No such file or directory"));
}

TEST(Capture, AMissingOrDeadEncoderOrAFullDiskIsReported) {
  NEEDS_GL();
  const Scratch scratch;
  const auto with = [&](const std::string& encoder, const char* name) {
    return Process(Words{"env", "CELLGLASS_FFMPEG=" + encoder, program()} + record_to(scratch / name) +
                   Words{"--frames", "4"})
        .finish();
  };
  EXPECT_THAT(with("no-such-encoder", "a.mp4").errors, HasSubstr("need ffmpeg"));
  EXPECT_EQ(with("no-such-encoder", "a.png").status, 0);
  for (const char* encoder : {"false", "true", "cat"}) EXPECT_EQ(with(encoder, "b.mp4").status, 1) << encoder;

  // A limit on the size of files fails a write just as a full disk does.
  const Process::Outcome full = Process(Words{"sh", "-c", R"(trap '' XFSZ; ulimit -f 4; exec "$@")", "sh", program()} +
                                        record_to(scratch / "c.png"))
                                    .finish();
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.errors, HasSubstr("cannot write"));
  EXPECT_FALSE(exists(scratch / "c.png"));
}

TEST(Capture, AnInterruptedOrKilledRecordingStillPlays) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  for (const int signal : {SIGINT, SIGKILL}) {
    const Scratch scratch;
    const Path video = scratch / "a.mp4";
    Process recorder(Words{program()} + record_to(video) + Words{"--frames", "9999", "--no-panels"});
    ASSERT_TRUE(eventually([&] { return exists(video) && file_size(video) > 10'000; }));
    kill(recorder.id(), signal);
    EXPECT_NE(recorder.finish().status, 0);
    EXPECT_TRUE(eventually(
        [&] { return probe(video).starts_with("h264,320,200,yuv420p,") && std::stoi(probe(video).substr(21)) >= 30; }));
  }
}

TEST(Capture, TextInASpreadsheetStaysText) { EXPECT_EQ(csv_text("=1+\"2\", 3"), "\"'=1+\"\"2\"\", 3\""); }

}  // namespace
}  // namespace cellglass
