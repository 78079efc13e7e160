// Goes through a lesson as a student would, so that a test can hold each caption against what is then on show.
#pragma once

#include "app/session/measurements.hpp"
#include "tests/app/census.hpp"
#include "tests/app/support.hpp"

namespace cellglass {

class LessonReader {
 public:
  LessonReader(const std::string& name, const DeviceOptions& options)
      : viewer(load_lesson(name, panel_names()).first_scene(), Machine(options), {.panels = panel_names()}) {
    viewer.apply(command::OpenPath{name});
    viewer.request = [this] {
      return step().panel.empty() ? DataRequest() : panel_named(step().panel).request(viewer.snapshot());
    };
  }
  LessonReader(const LessonReader&) = delete;
  LessonReader& operator=(const LessonReader&) = delete;
  ~LessonReader() { EXPECT_EQ(read_, viewer.lesson()->lesson().steps.size()) << "a caption was not checked"; }

  /// Goes to the end of the next step's ramps. Its caption must make the claim that the caller goes on to check.
  void next(const std::string& claim) {
    if (read_++ > 0) viewer.apply(command::GoToLessonStep{read_ - 1});
    if (viewer.lesson()->is_predicting()) viewer.apply(command::ShowAnswer{});
    EXPECT_THAT(step().caption, testing::HasSubstr(claim));
    viewer.pass_time(step().hold);
    viewer.update(Pace::exact);
    EXPECT_EQ(viewer.snapshot().blow_up, "");
  }

  /// Plays on for no longer than the step is held in a recording.
  bool plays_until(const std::function<bool()>& condition) {
    for (int frame = 0; frame < 30 * step().hold && !condition(); ++frame) viewer.update(Pace::exact);
    return condition();
  }

  /// The number that a measurement starts with.
  double operator[](std::string_view name) {
    std::string text = measure(viewer.snapshot(), name);
    std::erase(text, ',');
    return std::stod(text);
  }
  const Search& search() const { return viewer.session().simulation().search(); }
  Census census() const { return Census(search(), viewer.snapshot().is_before_reorder); }
  const Totals& totals() const { return viewer.snapshot().seen.summary.totals; }

  std::vector<std::string> stages() const {
    std::vector<std::string> labels;
    for (const Stage& stage : viewer.session().simulation().stages()) labels.emplace_back(stage.label.name);
    return labels;
  }

  /// As the Step tab shows it.
  std::vector<std::uint64_t> array(std::string_view name) const {
    return std::ranges::find(viewer.snapshot().inspection.arrays, name, &Inspection::Array::name)->values;
  }

  /// The caption and the legend must both give the selected particle's own figures.
  void expect_selection_counted() {
    const Census all = census();
    const Index own = all.index_of(viewer.state().display.get<ParticleId>("selected"));
    EXPECT_EQ((*this)["selected_candidates"], all.candidates(own));
    EXPECT_EQ((*this)["selected_neighbours"], all.neighbours(own));
    EXPECT_EQ((*this)["selected_cells"], all.cells_visited(own));
  }

  std::size_t most(std::size_t (Census::*figure)(Index) const) const {
    const Census all = census();
    std::size_t largest = 0;
    for (Index i = 0; i < all.size(); ++i) largest = std::max(largest, (all.*figure)(i));
    return largest;
  }

  Viewer viewer;

 private:
  const LessonStep& step() const { return viewer.lesson()->step(); }

  std::size_t read_ = 0;
};

}  // namespace cellglass
