// Goes through a lesson's steps, and says what commands each one takes.
#pragma once

#include "app/lessons/lesson.hpp"
#include "app/session/commands.hpp"

namespace cellglass {

class LessonPlayer {
 public:
  using Commands = std::vector<SessionCommand>;

  /// Nothing has been shown until the first go_to().
  explicit LessonPlayer(std::shared_ptr<const Lesson> lesson) : lesson_(std::move(lesson)) {}

  /// Any step but the next is reached by replaying from the last one that opened a scene.
  Commands go_to(std::size_t index);
  /// Moves the ramps on and, if `automatic`, goes to the next step once this one has been held long enough.
  /// Ramps start from `value_of` their parameters at a step's first call, so its commands must have been applied.
  Commands pass_time(double seconds, const std::function<double(std::string_view)>& value_of);

  const Lesson& lesson() const { return *lesson_; }
  const LessonStep& step() const { return lesson_->steps[index_]; }
  std::size_t index() const { return index_; }
  double duration() const;
  /// Whether time changes anything.
  bool is_moving() const {
    return (is_ramping_ && !step().ramps.empty()) || (automatic && index_ + 1 < lesson_->steps.size());
  }

  bool automatic = false;

 private:
  void enter(std::size_t index, Commands& commands);
  void finish_ramps(Commands& commands);

  std::shared_ptr<const Lesson> lesson_;
  std::size_t index_ = 0;
  double held_ = 0;
  bool is_ramping_ = false;
  std::vector<double> ramp_starts_;
};

}  // namespace cellglass
