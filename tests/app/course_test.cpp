// Questions, progress and the lesson editor.
#include "app/lessons/questions.hpp"
#include "tests/app/census.hpp"
#include "tests/app/student.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Course);

double atoms_in_first_cells(const Census& census, std::size_t cells) {
  double atoms = 0;
  for (std::size_t c = 0; c < cells; ++c) atoms += static_cast<double>(census.members[c].size());
  return atoms;
}

/// What a student who has understood would say to each question of a lesson, from the particles or from first
/// principles. An estimate need only be as close as the question allows.
std::vector<double> own_answers(const std::string& lesson, const Census& census, const Viewer& viewer) {
  const auto holding_place_10 = [&] {
    std::size_t cell = 0;
    while (atoms_in_first_cells(census, cell + 1) <= 10) ++cell;
    return static_cast<double>(cell);
  };
  if (lesson == "prefix-sums") return {atoms_in_first_cells(census, 4), holding_place_10(), 4, 12, 1};
  if (lesson == "count-scan-fill")
    return {static_cast<double>(census.members[1].size()), atoms_in_first_cells(census, 3)};
  if (lesson == "lab-first-kernels")
    return {212, viewer.snapshot().particles == 24 ? census.key(census.cell_of(census.index_of(7))) : 0.0};
  const std::map<std::string, std::vector<double>> answers{
      {"why-not-all-pairs", {4000.0 * 3999}},
      {"threads-and-blocks", {5, 293, 40, 2}},
      {"races-and-atomics", {2, 256, 1, 1}},
      {"lab-cell-list", {1, 2}},
      {"coalescing", {4, 16, 300 * (1 - std::pow(1 - 1.0 / 300, 32)), 3}},
      {"curves-and-memory-order", {22}},
      {"shared-memory-and-banks", {1, 32, 5, 1}},
      {"histogram-edges-and-atomics", {1}},
      {"lab-memory", {16}},
      {"divergence", {3, 24, 1}},
      {"occupancy-and-roofline", {50, 4, 2, 1}},
      {"plain-and-tuned-kernels", {3}},
      {"choosing-the-cell-size", {15.5}},
      {"slots-and-overflow", {2}},
      {"sparse-blocks", {8}},
      {"sharing-work-between-ranks", {2}},
      {"spatial-hashing", {2, 3}},
      {"a-tree-of-boxes", {16, std::log2(1024)}},
      {"lab-neighbours", {9}}};
  return answers.at(lesson);
}

/// Each wrong choice, and each mistake that is expected, has words of its own.
void expect_a_reason_for_each_mistake(const Question& question, const Viewer& viewer) {
  const double right = evaluate(question.answer, viewer.live_state()).value();
  for (std::size_t k = 0; k < question.options.size(); ++k) {
    const bool is_choice = question.kind == Question::Kind::choice;
    const double given =
        is_choice ? static_cast<double>(k + 1) : evaluate(question.options[k].text, viewer.live_state()).value();
    if (is_choice && given == right) continue;
    const Verdict verdict = mark_answer(question, given, viewer.live_state()).value();
    EXPECT_FALSE(verdict.is_right) << question.options[k].text;
    EXPECT_FALSE(question.options[k].reason.empty()) << question.options[k].text;
    EXPECT_THAT(verdict.words, testing::HasSubstr(question.options[k].reason));
  }
  EXPECT_TRUE(question.kind == Question::Kind::choice || !question.hint.empty());
}

TEST_P(Course, EveryComputedAnswerAgreesWithOneWorkedOutApart) {
  Viewer viewer(load_scene("bins-2d"), Machine(options()), {.panels = panel_names()});
  viewer.request = [&] {
    const std::string panel = viewer.lesson() != nullptr ? viewer.lesson()->shown().panel : "";
    return panel.empty() ? DataRequest() : panel_named(panel).request(viewer.snapshot());
  };
  std::set<std::string> units;
  for (const std::string& name : built_in_lessons()) {
    viewer.apply(command::OpenPath{name});
    const Lesson& lesson = viewer.lesson()->lesson();
    units.insert(lesson.unit);
    std::size_t asked = 0;
    for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
      const std::optional<Question>& question = lesson.steps[index].question;
      if (!question) continue;
      SCOPED_TRACE(name + ": " + question->ask);
      viewer.apply(command::GoToLessonStep{index});
      EXPECT_EQ(viewer.state().lesson->words.caption.empty(), question->predicts);
      viewer.apply(command::Answer{"-1"});
      viewer.refresh();
      EXPECT_FALSE(viewer.state().lesson->question->verdict.value().is_right);
      expect_a_reason_for_each_mistake(*question, viewer);

      const Census census(viewer.session().simulation().search(), viewer.snapshot().is_before_reorder);
      viewer.apply(command::Answer{std::format("{}", own_answers(name, census, viewer).at(asked++))});
      viewer.refresh();
      const QuestionStatus::Marked marked = viewer.state().lesson->question->verdict.value();
      EXPECT_TRUE(marked.is_right) << marked.words << " It is "
                                   << evaluate(question->answer, viewer.live_state()).value();
      EXPECT_THAT(marked.words, testing::Not(testing::HasSubstr("–")));
    }
    EXPECT_EQ(viewer.state().progress.lessons.at(name).right.size(), asked) << name;
  }
  EXPECT_EQ(units.size(), 7 + 4) << "lectures and lab sheets";
}

TEST(Questions, TakeATypedNumberAChoiceAndAClickOnACell) {
  NEEDS_GL();
  Student app(load_scene("bins-2d"));
  app.viewer.apply(command::OpenPath{"prefix-sums"});
  app.settle();
  const Census census(app.simulation().search());
  const auto verdict = [&] { return app.state.lesson->question->verdict.value_or(QuestionStatus::Marked()); };
  app.press("answer");
  app.type(std::format("{}", atoms_in_first_cells(census, 5)).c_str());
  app.press("Check");
  EXPECT_THAT(verdict().words, testing::HasSubstr("That includes cell 4 itself"));

  app.press("Next");
  const ImVec2 size = app.view.places.at("scene").size;
  const glm::vec2 place = camera_of(app.state, app.snapshot, size.x / size.y).place_of(census.points[10]);
  app.click(app.point_in("scene", {place.x, place.y}));
  app.settle();
  EXPECT_TRUE(verdict().is_right) << "the atom at place 10 is in that cell; " << verdict().words;
  EXPECT_EQ(app.parameter("selected").value, -1);

  app.viewer.apply(command::GoToLessonStep{4});
  app.settle();
  EXPECT_EQ(app.state.trace->name, "kogge-stone") << "it asks before it shows";
  app.press("choice 2");
  EXPECT_EQ(app.state.trace->name, "brent-kung");
  EXPECT_THAT(verdict().words, testing::StartsWith("No. Fewer sums"));
}

TEST(Questions, ReadNumbersAsPeopleTypeThem) {
  EXPECT_EQ(typed_answer(" 15,996,000 "), 15'996'000);
  EXPECT_EQ(typed_answer("12.5 %"), 12.5);
  EXPECT_EQ(typed_answer("1.6e7"), 1.6e7);
  for (const char* text : {"12,5", "", "nan", "many"})
    EXPECT_THAT([&] { return typed_answer(text); }, refused_with("must be a number"));
}

TEST(Questions, MistakesInThemAreReported) {
  const std::string start = "version = 2\n[[step]]\nscene = 'melt'\n[step.question]\nask = 'x'\n";
  for (const auto& [rest, message] : {std::pair{"answer = 'particle'\n", "particle"},
                                      {"", "needs an answer"},
                                      {"answer = '1'\npredict = true\n", "first step cannot be a prediction"},
                                      {"answer = '3'\nchoices = [{ text = 'a' }, { text = 'b' }]\n", "from 1 to 2"}})
    EXPECT_THAT([&] { return parse_lesson(start + rest, "l.toml", panel_names()); }, refused_with(message));
}

TEST(StudentsProgress, IsKeptAndADamagedFileIsLeftAlone) {
  const Scratch scratch;
  const Path path = scratch / "new folder/progress.toml";
  const auto open = [&] {
    return std::make_unique<Viewer>(load_scene("bins-2d"), Machine({.backend = BackendChoice::cpu}),
                                    ViewerOptions{.panels = panel_names(), .progress_path = path});
  };
  const auto first = open(), second = open();
  first->apply(command::ResumeLesson{"prefix-sums", 3});
  first->apply(command::Answer{"12"});
  first->refresh();
  second->apply(command::OpenPath{"coalescing"});
  const CourseRecord record = open()->state().progress;
  EXPECT_EQ(record.lessons.size(), 2) << "one from each window";
  EXPECT_EQ(record.lessons.at("prefix-sums").step, 3);
  EXPECT_EQ(record.lessons.at("prefix-sums").right.size(), 1);

  write_file(path, "version = 1\n[[", Overwrite::allow);
  const auto third = open();
  EXPECT_THAT(third->state().notice.value().text, testing::HasSubstr("left alone"));
  third->apply(command::OpenPath{"coalescing"});
  EXPECT_EQ(read_file(path, 99), "version = 1\n[[");
}

TEST(LessonEditor, BuildsFiveDifferentStepsWithTheMouseAlone) {
  NEEDS_GL();
  const Scratch scratch;
  Student app(load_scene("bins-2d"));
  app.options.size = {1500, 1000};
  app.view.teach.draft_path = scratch / "mine.toml";
  app.frames(2);
  for (const char* place : {"open lessons",
                            "Write a lesson",
                            "Open lesson",
                            "title timeline",
                            "Add this view",
                            "workspace step",
                            "counting.count",
                            "Add this view",
                            "Next kernel",
                            "maximise code",
                            "Add this view",
                            "workspace warps",
                            "Add this view",
                            "Delete",
                            "trace forwards",
                            "Add this view",
                            "Add a question",
                            "A choice: hits or misses",
                            "Up",
                            "Down",
                            "workspace lab",
                            "exercise count",
                            "Add this view",
                            "Up",
                            "Undo###draft"})
    app.press(place);
  ASSERT_EQ(app.state.draft.value().problem, "");

  const Lesson lesson = load_lesson(scratch / "mine.toml", panel_names());
  ASSERT_EQ(lesson.steps.size(), 5);
  EXPECT_EQ(lesson.steps[3].question.value().options.size(), 2);
  EXPECT_EQ(lesson.steps[4].exercise, "count");
  Student reader(load_scene("melt"));
  const auto show = [&](std::size_t step) {
    reader.viewer.apply(command::ResumeLesson{scratch / "mine.toml", step});
    reader.settle();
    return panels_on_show(reader.view);
  };
  EXPECT_THAT(show(0), testing::Contains("timeline"));
  EXPECT_FALSE(reader.snapshot.playing);
  EXPECT_THAT(show(1), testing::Contains("step"));
  EXPECT_EQ(reader.snapshot.next_stage, 3);
  EXPECT_THAT(show(2), testing::ElementsAre("code"));
  EXPECT_EQ(reader.snapshot.next_stage, 4);
  EXPECT_THAT(show(3), testing::Contains("blocks"));
}

TEST(LessonEditor, KeepsAllOfEveryBuiltInLessonAndAnyText) {
  const Scratch scratch;
  std::error_code no_source;
  for (const auto& file : std::filesystem::directory_iterator(CELLGLASS_SOURCE_DIR "/assets/lessons", no_source)) {
    const std::string original = "# a comment\n" + read_file(file, 1 << 20);
    Draft draft(scratch.write(file.path().filename(), original), panel_names());
    EXPECT_EQ(read_file(draft.replace(draft.text()).value(), 1 << 20), original);
    const Lesson before = parse_lesson(original, "l.toml", panel_names()),
                 after = load_lesson(draft.path(), panel_names());
    ASSERT_EQ(after.steps.size(), before.steps.size());
    for (std::size_t k = 0; k < after.steps.size(); ++k) {
      const LessonStep &a = after.steps[k], &b = before.steps[k];
      EXPECT_TRUE(static_cast<const StepText&>(a) == b && a.changes == b.changes && a.ramps == b.ramps &&
                  a.steps == b.steps && a.scene.has_value() == b.scene.has_value() &&
                  a.study.get("trace_stop") == b.study.get("trace_stop"))
          << file << ", step " << k;
    }
  }

  Scene scene = small("hourglass", {{"yaw", "77"}});
  scene.title = R"(Sand """ \n)";
  const std::string caption = R"(The set {1, 2} is "small" \ 100%)";
  Viewer viewer(scene, Machine({.backend = BackendChoice::cpu}), {.panels = panel_names()});
  viewer.apply(command::Advance{7});
  viewer.apply(command::OpenDraft{scratch / "mine.toml"});
  viewer.apply(command::CaptureStep{.caption = caption});
  const LessonStep step = load_lesson(scratch / "mine.toml", panel_names()).steps.at(0);
  EXPECT_EQ(format_scene(step.scene.value()), format_scene(viewer.present_scene()));
  EXPECT_EQ(fill_in(step.caption, {}), caption);
  viewer.apply(command::StepKernel{});
  viewer.apply(command::CaptureStep{});
  viewer.apply(command::ResumeLesson{scratch / "mine.toml", 1});
  EXPECT_EQ(viewer.snapshot().seen.clock.step, 7);
  EXPECT_EQ(viewer.snapshot().next_stage, 1);
  EXPECT_THROW(viewer.apply(command::OpenDraft{scratch.write("scene.toml", format_scene(scene))}), InputError);
}

}  // namespace
}  // namespace cellglass
