#include <sys/stat.h>

#include <csignal>
#include <format>

#include "tests/app/lab_support.hpp"

namespace cellglass {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string count_with(const std::string& body) {
  return "// cellglass exercise: count\n__global__ void count(const int* keys, int n, int* counts) {\n"
         "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
         body + "\n}\n";
}

constexpr const char* right_count = "if (i < n) atomicAdd(&counts[keys[i]], 1);";
constexpr const char* racing_count = "if (i < n) counts[keys[i]]++;";
constexpr const char* doubled_count = "if (i < n) atomicAdd(&counts[keys[i]], 2);";
constexpr const char* endless_count = "for (;;) atomicAdd(counts, 1);";

TEST_ON_BOTH_BACKENDS(LabCheck);

TEST_P(LabCheck, FailsTheStarterAndPassesTheSolution) {
  const Scratch scratch;
  const Words start{"new", "count", "--out", scratch / "mine.cu"};
  const Words check = Words{"check", scratch / "mine.cu"} + on(GetParam());
  EXPECT_EQ(lab_json(start, 0)["exercise"], "count");
  const auto starter = lab_json(check, 3);
  EXPECT_EQ(starter["passed"], false);
  EXPECT_EQ(starter["failed_case"]["name"], "one particle");
  EXPECT_EQ(starter["failed_case"]["wrong"]["expected"], "1");
  EXPECT_TRUE(starter["gpu"].is_null());

  EXPECT_THAT(lab_refusal(start + Words{"--solution"}), HasSubstr("exists already"));
  lab_json(start + Words{"--solution", "--force"}, 0);
  const auto solution = lab_json(check, 0);
  EXPECT_EQ(solution["passed"], true);
  EXPECT_EQ(solution["findings"], nlohmann::json::array());
  EXPECT_EQ(solution["costs"]["global_atomics"], 4096);
  EXPECT_EQ(solution["gpu"].is_null(), !on_gpu());
  EXPECT_THAT(lab_text(check, 0), AllOf(HasSubstr("[x] Coalesce the loads"), HasSubstr("3 of 3 goals")));
}

TEST(LabExercises, AreListedAndShownWithHintsOnlyWhenAsked) {
  EXPECT_THAT(lab_json({"list"}, 0)["exercises"].get<Words>(), testing::Contains("count"));
  EXPECT_THAT(lab_text({"show", "count"}, 0), AllOf(HasSubstr("counting sort"), Not(HasSubstr("atomicAdd"))));
  EXPECT_THAT(lab_text({"show", "count", "--hints"}, 0), HasSubstr("atomicAdd"));
  EXPECT_THAT(lab_refusal({"show", "cuont"}), HasSubstr("unknown exercise"));
  EXPECT_EQ(json_from({"doctor"})["nvrtc"]["ok"], true);
}

TEST(LabExercises, ARaceIsExplainedUnderItsLine) {
  const Scratch scratch;
  const std::string source = count_with(racing_count);
  const Path file = scratch.write("mine.cu", source.substr(source.find("__global__")));
  EXPECT_THAT(lab_refusal({"check", file}), HasSubstr("does not name its exercise"));
  EXPECT_THAT(lab_text({"check", file, "--exercise", "count"}, 3),
              AllOf(HasSubstr("mine.cu:3: race"), HasSubstr(std::format("    3 | {}\n        A race", racing_count)),
                    HasSubstr("The smallest input that fails"), HasSubstr("Not passed")));
}

TEST(LabExercises, AHandoutMarksWithoutTheReference) {
  const Scratch scratch;
  const Path folder = scratch / "handout";
  lab_json({"handout", "count", "--out", folder}, 0);
  EXPECT_FALSE(exists(folder / "reference.cu"));
  EXPECT_THAT(lab_refusal({"new", folder, "--solution", "--out", scratch / "a.cu"}), HasSubstr("its solution"));
  EXPECT_THAT(lab_refusal({"new", folder, "--out", folder / "starter.cu", "--force"}), HasSubstr("an input"));
  const Words check{"check", "--backend", "cpu", "--exercise", folder};
  lab_json(check + Words{scratch.write("right.cu", count_with(right_count))}, 0);
  EXPECT_THAT(lab_text(check + Words{scratch.write("wrong.cu", count_with(doubled_count))}, 3),
              HasSubstr("Wrong answer: counts["));
}

TEST(LabMark, GivesEveryFileARowWhateverTheOthersDo) {
  const Scratch scratch;
  const Path right = scratch.write("a right.cu", count_with(right_count));
  scratch.write("=1+\"2\",\n\x1b.cu", count_with(doubled_count));
  scratch.write("b.cu", count_with(racing_count));
  scratch.write("c.cu", count_with(endless_count));
  scratch.write("d.cu", std::string("\xff\0\x1b", 3));
  resize_file(scratch.write("e.cu", ""), std::uintmax_t{1} << 31);
  create_symlink(right, scratch / "f.cu");
  ASSERT_EQ(mkfifo((scratch / "g.cu").c_str(), 0600), 0);
  scratch.write("h.cu", count_with(right_count));
  scratch.write("notes.txt", "");

  const Words mark{"mark", scratch.path(), "--exercise", "count", "--out"};
  EXPECT_THAT(lab_text(mark + Words{scratch / "marks.csv"}, 0),
              AllOf(HasSubstr("2 of 9 passed"), Not(HasSubstr("\x1b"))));
  std::istringstream csv(read_file(scratch / "marks.csv", 1 << 20));
  Words rows;
  for (std::string row; std::getline(csv, row);) rows.push_back(row);
  const auto row = [](const char* start, const char* rest) { return AllOf(StartsWith(start), HasSubstr(rest)); };
  EXPECT_THAT(rows, testing::ElementsAre(
                        StartsWith("file,passed,goals_reached,"), row(R"("'=1+""2"", \x1b.cu",false)", "wrong-answer"),
                        row(R"("a right.cu",true,3,3)", ",4096,"), row(R"("b.cu",false)", ",race,4,"),
                        row(R"("c.cu",false)", "too-long"), row(R"("d.cu",false)", "compile-error"),
                        row(R"("e.cu",false)", "over the limit"), row(R"("f.cu",false)", "it is a link"),
                        row(R"("g.cu",false)", "not an ordinary file"), StartsWith(R"("h.cu",true)")));

  EXPECT_THAT(lab_refusal(mark + Words{scratch / "marks.csv"}), HasSubstr("--force"));
  EXPECT_THAT(lab_refusal(mark + Words{right, "--force"}), HasSubstr("an input"));
  EXPECT_THAT(lab_refusal(mark + Words{scratch / "marks.xlsx"}), HasSubstr(".csv"));
}

TEST(LabWatch, MarksEachSaveUntilItIsInterrupted) {
  const Scratch scratch;
  const Path file = scratch.write("mine.cu", count_with(racing_count));
  const Path log = scratch.write("log", "");
  Process watch({"sh", "-c", R"(exec "$0" lab check "$1" --watch --json --backend cpu > "$2")", program(), file, log});
  const auto has_marked = [&](int times) {
    return eventually([&] { return std::ranges::count(read_file(log, 1 << 20), '\n') == times; });
  };
  EXPECT_TRUE(has_marked(1));
  remove(file);
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  rename(scratch.write("mine.cu~", count_with(right_count)), file);
  EXPECT_TRUE(has_marked(2));
  kill(watch.id(), SIGINT);
  EXPECT_EQ(watch.finish().status, 0);
  std::istringstream reports(read_file(log, 1 << 20));
  for (const bool passed : {false, true}) {
    nlohmann::json report;
    reports >> report;
    EXPECT_EQ(report["passed"], passed);
  }
}

}  // namespace
}  // namespace cellglass
