// Figures, handouts and subtitles keep text as text.
#include <sstream>

#include "app/capture/markup.hpp"
#include "tests/app/disk.hpp"
#include "tests/app/student.hpp"

namespace cellglass {
namespace {

Words small_still() { return {"--backend", "cpu", "--size", "640x360", "--frames", "1"}; }

TEST(Figures, AreSavedFromAPanelsTitleWithRealText) {
  NEEDS_GL();
  const Scratch scratch;
  const Path home = std::filesystem::current_path();
  current_path(scratch.path());
  Student app(small("crystal-2d", {{"particles", "600"}}));
  app.view.caption = "a < b & 中";
  app.view.capture.size = {900, 400};
  show_panel(app.view, "sectors");
  app.settle();
  for (const char* entry : {"Save as SVG", "Save as PDF", "Save as CSV"}) {
    const ImVec2 title = app.point_in("title sectors", {0.5F, 0.5F});
    app.input().AddMousePosEvent(title.x, title.y);
    for (const bool down : {true, false}) {
      app.input().AddMouseButtonEvent(1, down);
      app.frames(2);
    }
    app.press(entry);
  }
  current_path(home);
  const std::string svg = bytes_in(scratch / "cellglass-001.svg");
  EXPECT_THAT(svg, testing::HasSubstr("32 lanes want 128 bytes, and memory moves 4 sectors"));
  EXPECT_THAT(svg, testing::HasSubstr(">a &lt; b &amp; 中</text>"));
  EXPECT_THAT(svg, testing::Not(testing::HasSubstr("<image")));
  EXPECT_THAT(bytes_in(scratch / "cellglass-001.pdf"), testing::StartsWith("%PDF"));
  EXPECT_THAT(bytes_in(scratch / "cellglass-001.csv"), testing::ContainsRegex(",31,\"x\",124,"));
}

TEST(Figures, OfAFlatSceneLabelItsPictureAndAPlotGivesItsNumbers) {
  NEEDS_GL();
  const Scratch scratch;
  json_from(Words{"record", "bins-2d", "--panel", "scene", "--out", scratch / "a.svg"} + small_still());
  EXPECT_THAT(bytes_in(scratch / "a.svg"),
              testing::AllOf(testing::HasSubstr("<image"), testing::HasSubstr(">23</text>")));
  json_from(Words{"record", "bins-2d", "--panel", "bins", "--out", scratch / "a.csv"} + small_still());
  std::istringstream rows(bytes_in(scratch / "a.csv"));
  int cells = 0, atoms = 0;
  for (std::string row; std::getline(rows, row);) {
    if (!row.starts_with("particles")) continue;
    const int count = std::stoi(row.substr(row.rfind(',') + 1));
    cells += count;
    atoms += count * std::stoi(row.substr(row.find(',') + 1));
  }
  EXPECT_EQ(std::pair(cells, atoms), std::pair(18, 24));
  for (const auto& [name, message] :
       {std::pair{"a.svg", "exists"}, {"b.csv", "one of these panels"}, {"b.html", "is not one"}}) {
    const Process::Outcome outcome = run_program({"record", "bins-2d", "--out", scratch / name});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, testing::HasSubstr(message));
  }
}

TEST(Handouts, AndSubtitlesHoldTheCaptionsAndQuestionsAsText) {
  NEEDS_GL();
  NEEDS_FFMPEG();
  const Scratch scratch;
  const Path lesson =
      scratch.write("l.toml",
                    "version = 2\ntitle = '</title>'\n[[step]]\nscene = 'bins-2d'\nhold = 0.1\n"
                    "caption = \"<script> --> {particles}\\n\\nmore\"\n[[step]]\nhold = 0.2\ncaption = 'after'\n"
                    "question = { ask = 'Half of {particles}?', answer = 'particles / 2', predict = true }\n");
  json_from(Words{"record", lesson, "--out", scratch / "l.html"} + small_still());
  const std::string page = bytes_in(scratch / "l.html");
  EXPECT_THAT(page, testing::HasSubstr("&lt;script&gt; --&gt; 24"));
  EXPECT_LT(page.find("Half of 24?"), page.find("<details>"));
  EXPECT_LT(page.find("Answer: 12."), page.rfind("src=\"data:image/png;base64,iVBORw0KGgo"))
      << "a prediction hides its picture";

  json_from({"record", lesson, "--out", scratch / "l.mp4", "--size", "160x90", "--backend", "cpu"});
  EXPECT_THAT(bytes_in(scratch / "l.vtt"),
              testing::StartsWith("WEBVTT\n\n00:00:00.000 --> 00:00:00.100\n&lt;script&gt; --&gt; 24\nmore\n"));
  EXPECT_EQ(Process({ffprobe(), "-v", "error", "-count_packets", "-show_entries", "stream=nb_read_packets", "-of",
                     "csv=p=0", "file:" + (scratch / "l.vtt").string()})
                .finish()
                .output,
            "3\n");
  EXPECT_EQ(png_data_url("foob"), "data:image/png;base64,Zm9vYg==") << "RFC 4648";
  EXPECT_EQ(png_data_url("fooba"), "data:image/png;base64,Zm9vYmE=");
}

}  // namespace
}  // namespace cellglass
