#include "engine/core/embedded.hpp"
#include "engine/lab/exercises/marker.hpp"
#include "engine/lab/exercises/values.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
std::span<const EmbeddedFile> embedded_test_kernels();
}

namespace cellglass::lab {
namespace {

using testing::HasSubstr;

/// A copy of the folder that is kept in version 1 of the format.
class LecturersFolder {
 public:
  LecturersFolder() {
    constexpr std::string_view kept = "exercise-1/";
    create_directory(scratch_ / "expected");
    for (const EmbeddedFile& file : embedded_test_kernels()) {
      if (file.name.starts_with(kept)) scratch_.write(file.name.substr(kept.size()), file.bytes);
    }
  }

  Path operator/(const Path& name) const { return scratch_ / name; }
  Exercise load() const { return load_exercise(scratch_.path().string()); }
  std::string edited(const Path& name, const std::string& before, const std::string& after) const {
    std::string text = read_file(scratch_ / name, 1 << 20);
    return text.replace(text.find(before), before.size(), after);
  }
  void edit(const Path& name, const std::string& before, const std::string& after) const {
    write_file(scratch_ / name, edited(name, before, after), Overwrite::allow);
  }

 private:
  Scratch scratch_;
};

TEST(ExerciseFormat, AFolderAndItsStudentsCopiesMarkAlike) {
  const LecturersFolder folder;
  const Marker lecturers(folder.load());
  const std::string right = solution_text(lecturers.exercise());
  const std::string wrong = folder.edited("reference.cu", "= values[i];", "= (int)values[i];");
  const Scratch fresh;
  lecturers.write_students_copy(fresh / "copy");
  EXPECT_FALSE(exists(fresh / "copy/reference.cu"));
  EXPECT_THAT([&] { lecturers.write_students_copy(fresh / "copy"); }, refused_with("exists already"));
  remove(folder / "reference.cu");  // which leaves the outputs that were stored with version 1
  EXPECT_THAT([&] { solution_text(folder.load()); }, refused_with("does not hold its solution"));

  for (const Marker& marker : {lecturers, Marker(load_exercise(fresh / "copy")), Marker(folder.load())}) {
    const Marking passed = marker.mark(right), failed = marker.mark(wrong);
    EXPECT_TRUE(passed.passed);
    EXPECT_EQ(passed.goals_reached(), 1U);
    EXPECT_EQ(passed.costs.global_load_sectors, 13U);  // 100 floats
    ASSERT_TRUE(failed.failed_case && failed.failed_case->wrong);
    EXPECT_EQ(failed.failed_case->name, "measured values");  // the smaller, though it is listed second
    EXPECT_EQ(failed.failed_case->inputs.at(1).values, "[2.5, 0, -1, 4]");
    EXPECT_EQ(failed.failed_case->wrong->expected, "2.5");
    EXPECT_EQ(failed.failed_case->wrong->actual, "2");
  }
}

TEST(ExerciseFormat, AWrongSignatureIsShownTheRightOne) {
  const LecturersFolder folder;
  const Marker marker(folder.load());
  for (const auto& [before, after, cause] :
       {std::tuple("keep_positive", "keep", "exactly one kernel called keep_positive"),
        {", float* kept", "", "needs 4 parameters, and has 3"},
        {"int n", "float n", "Parameter 2 of keep_positive should be of type int"},
        {"const float* values, int n, int* used, float* kept", "float* kept, int n, int* used, float* values",
         "wrong order"}}) {
    const Marking marking = marker.mark(folder.edited("starter.cu", before, after));
    ASSERT_EQ(marking.findings.size(), 1U) << cause;
    EXPECT_THAT(marking.findings[0].message, HasSubstr(cause));
    EXPECT_EQ(marking.findings[0].line, after == std::string("keep") ? 0 : 1);
    EXPECT_THAT(marking.findings[0].message,
                HasSubstr("__global__ void keep_positive(const float* values, int n, int* used, float* kept)"));
  }
  EXPECT_TRUE(marker.mark("extern \"C\" " + folder.edited("reference.cu", "int n", "const int n")).passed);
  EXPECT_TRUE(marker.mark(folder.edited("reference.cu", "const float* values", "float* __restrict__ values")).passed);
}

TEST(ExerciseFormat, AnEndlessLoopStopsAtTheExercisesBudget) {
  const LecturersFolder folder;
  folder.edit("exercise.toml", "seed = 7", "most_instructions = 20000");
  const Marking marking =
      Marker(folder.load()).mark(folder.edited("starter.cu", "{}", "{ for (;;) atomicAdd(used, 1); }"));
  ASSERT_EQ(marking.findings.size(), 1U);
  EXPECT_EQ(marking.findings[0].kind, Finding::Kind::too_long);
  EXPECT_THAT(marking.findings[0].message, HasSubstr("the exercise's 20,000 warp instructions"));
  EXPECT_LT(marking.costs.warp_instructions, 40'000U);
}

TEST(ExerciseFormat, ALaunchMayNameATemplate) {
  const LecturersFolder folder;
  folder.edit("exercise.toml", "\"keep_positive\"", "\"keep_positive<64>\"");
  folder.edit("reference.cu", "__global__", "template <int threads> __global__");
  folder.edit("reference.cu", "blockDim.x", "threads");
  const Marker marker(folder.load());
  EXPECT_TRUE(marker.mark(solution_text(marker.exercise())).passed);
  EXPECT_FALSE(marker.mark(starter_text(marker.exercise())).passed);
}

TEST(ExerciseFormat, ABadFolderIsRefusedWithTheCause) {
  const std::string check =
      "[[check]]\narray = \"used\"\nrequirement = \"odd\"\nholds = \"used[i] % 2 == 3\"\n[[launch]]";
  const std::vector<std::array<std::string, 3>> faults{
      {"version = 1", "version = 2", "update Cellglass"},
      {"seed", "sead", "line 8: unknown key 'sead'"},
      {"\"keep-positive\"", "\"../up\"", "a name has 1 to 64 letters"},
      {"name = \"values\"", "name = \"n\"", "the name 'n' is taken"},
      {"\"float\"", "\"half\"", "unknown type 'half'"},
      {"random() - 0.5", "kept[i]", "unknown name 'kept'"},
      {"random() - 0.5", "random() -", "a name or a number is missing at the end"},
      {"random() - 0.5", std::string(40, '('), "nested over 32 deep"},
      {"random() - 0.5", "1, 2", "has 2 parts"},
      {"\"used\", \"kept\"]", "\"used\", \"keep\"]", "unknown variable 'keep'"},
      {"\"sets\"", "\"checks\"", "but no [[check]]"},
      {"\"sets\"", "\"sets\"\noffsets = \"values\"", "an array of integers"},
      {"\"sets\"", "\"sets\"\ntolerance = 0.1", "tolerance goes with"},
      {"use = \"costs\"", "", "goals need a case"},
      {"\"full-size\"", "\"costs\"", "only one case"},
      {"at_most", "at_least = 0\nat_most", "either at_most or at_least"},
      {"measured.npy", "../measured.npy", "in the exercise's own folder"},
      {"measured.npy", "/measured.npy", "in the exercise's own folder"},
      {"measured.npy", "absent.npy", "has no file called absent.npy"},
      {"n = 4,", "n = 5,", "measured.npy holds 4 numbers of type float32, and values needs 5"},
      {"n = 4,", "n = 4.5,", "n is of type int, which cannot hold 4.5"},
      {"n = 4,", "n = -4,", "the formula 'n' gives -4"},
      {"n = 4,", "n = 1e9,", "over the limit of 8"},
      {"values[k]", "values[k + 1]", "values has 100 elements, and none numbered 100"},
      {"block = \"64\"", "block = \"2048\"", "case 'random values'"},
      {"global_atomics / n", "kept[0]", "kept[0] has no value"}};
  for (const auto& [before, after, cause] : faults) {
    const LecturersFolder folder;
    folder.edit("exercise.toml", before, after);
    remove(folder / "reference.cu");  // to spare a compilation
    EXPECT_THAT([&] { Marker{folder.load()}; }, refused_with(cause)) << after;
  }
  const std::vector<std::array<std::string, 4>> faults_of_reference{
      {"reference.cu", "int i", "itn i", "reference.cu, line 2"},
      {"reference.cu", "i < n && ", "", "reference.cu, line 3"},
      {"reference.cu", "> 0", "> 3", "kept[0] is never written"},
      {"exercise.toml", "[[launch]]", check, "should be odd"}};
  for (const auto& [file, before, after, cause] : faults_of_reference) {
    const LecturersFolder folder;
    folder.edit(file, before, after);
    EXPECT_THAT([&] { Marker{folder.load()}; }, refused_with(cause)) << after;
  }
}

TEST(ExerciseFormat, MissingFilesAndLinksAreRefused) {
  const LecturersFolder folder, elsewhere;
  remove(folder / "reference.cu");
  remove(folder / "expected/2-kept.npy");
  EXPECT_THAT([&] { folder.load(); }, refused_with("neither reference.cu nor expected/2-kept.npy"));
  remove_all(folder / "expected");
  create_directory_symlink(elsewhere / "expected", folder / "expected");
  EXPECT_THAT([&] { folder.load(); }, refused_with("expected is a link"));
  create_symlink(elsewhere / "reference.cu", folder / "reference.cu");
  EXPECT_THAT([&] { folder.load(); }, refused_with("reference.cu is a link"));
  remove(folder / "exercise.toml");
  EXPECT_THAT([&] { folder.load(); }, refused_with("no file called exercise.toml"));
  EXPECT_THAT([] { load_exercise("cuont"); }, refused_with("unknown exercise 'cuont'"));
}

TEST(ExerciseFormat, FormulasFollowTheirDocumentedRules) {
  CaseValues values{{"a", {"int"}, 4}};
  for (const int k : {0, 1, 2, 3}) values[0].set(k, 0, std::array{30, 10, 30, 20}[k]);
  values[0].array.initialised.clear();
  const std::vector<FormulaName> names{{"a", true}};
  const auto value_of = [&](const char* text) {
    return FormulaEvaluator(values, 1000).evaluate(parse_formula(text, names), 0, 2);
  };
  for (const auto& [text, expected] : {std::pair("1 + 2 * 3 - 8 / 4 / 2", 6.0),
                                       {"7 / 2", 3.5},
                                       {"-1 % 8", 7},
                                       {"1 || 0 && 0", 1},
                                       {"!(2 <= 1) == 1", 1},
                                       {"0 ? 1 : 0 ? 2 : 3", 3},
                                       {"i > 5 && a[9]", 0},
                                       {"a[i + 1]", 20},
                                       {"pow(2, abs(-3)) + min(1, 2) + max(1, 2)", 11},
                                       {"floor(-0.5) + ceil(1.5e0)", 1},
                                       {"sum(j, 4, sum(k, j, i))", 12},
                                       {"below(a, 30)", 2},
                                       {"order(a, 0) * 100 + order(a, 2) * 10 + order(a, 3)", 102}})
    EXPECT_EQ(value_of(text), expected) << text;
  EXPECT_THAT([&] { value_of("sum(k, 1e300, 1)"); }, refused_with("limit of steps"));
}

TEST(ExerciseFormat, AFileNamesItsExerciseByAWordAndNeverAPath) {
  EXPECT_EQ(exercise_named_in("\xEF\xBB\xBF//cellglass exercise:  block-scan \r\nint x;"), "block-scan");
  EXPECT_EQ(exercise_named_in("// my answer\n  // cellglass exercise: fill"), "fill");
  EXPECT_EQ(exercise_named_in("// cellglass exercise: ../other"), std::nullopt);
  EXPECT_EQ(exercise_named_in("cellglass exercise: fill"), std::nullopt);
}

}  // namespace
}  // namespace cellglass::lab
