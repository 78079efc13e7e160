// Goes through a lesson's steps, and says what commands each one takes.
#pragma once

#include "app/lessons/lesson.hpp"
#include "app/session/commands.hpp"

namespace cellglass {

class LessonPlayer {
 public:
  using Commands = std::vector<SessionCommand>;

  /// An answer to the step's question. Without a number, it gives up.
  struct Attempt {
    std::optional<double> given;
  };

  /// Nothing has been shown until the first go_to().
  explicit LessonPlayer(std::shared_ptr<const Lesson> lesson) : lesson_(std::move(lesson)) {}

  /// Any step but the next is reached by replaying from the last one that opened a scene.
  Commands go_to(std::size_t index);
  /// The attempt waits to be taken and marked. The first at a prediction shows its step.
  Commands answer(Attempt attempt);
  std::optional<Attempt> take_attempt() { return std::exchange(attempt_, std::nullopt); }
  bool has_attempt() const { return attempt_.has_value(); }

  /// Moves the ramps on. If `automatic`, it gives up on a question half way through the hold, and goes to the next step
  /// at the end. Ramps start from `value_of` their parameters at the first call after their step's commands.
  Commands pass_time(double seconds, const std::function<double(std::string_view)>& value_of);

  const Lesson& lesson() const { return *lesson_; }
  const LessonStep& step() const { return lesson_->steps[index_]; }
  std::size_t index() const { return index_; }
  /// While a prediction waits for its answer, the step before it is still on show.
  bool is_predicting() const { return shown_ != index_; }
  const LessonStep& shown() const { return lesson_->steps[shown_]; }
  /// It rises whenever a step is put on show.
  int times_shown() const { return times_shown_; }

  double duration() const;
  /// Whether time changes anything.
  bool is_moving() const {
    return (is_ramping_ && !shown().ramps.empty()) ||
           (automatic && (index_ + 1 < lesson_->steps.size() || (step().question && !is_answered_)));
  }

  bool automatic = false;

 private:
  void show(std::size_t index, Commands& commands);
  void enter(std::size_t index, Commands& commands);
  void finish_ramps(Commands& commands);

  std::shared_ptr<const Lesson> lesson_;
  std::size_t index_ = 0, shown_ = SIZE_MAX;
  int times_shown_ = 0;
  double held_ = 0, ramps_began_ = 0;
  bool is_ramping_ = false, is_answered_ = false;
  std::vector<double> ramp_starts_;
  std::optional<Attempt> attempt_;
};

}  // namespace cellglass
