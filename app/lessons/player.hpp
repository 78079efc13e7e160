// Takes a session through a lesson's steps.
#pragma once

#include "app/lessons/lesson.hpp"
#include "app/session/session.hpp"

namespace cellglass {

class LessonPlayer {
 public:
  /// Goes to the first step.
  LessonPlayer(Lesson lesson, Session& session);

  /// Any step but the next is reached by replaying from the last one that opened a scene.
  void go_to(std::size_t index, Session& session);
  /// Moves the ramps on and, if `automatic`, goes to the next step once this one has been held long enough.
  void pass_time(double seconds, Session& session);

  const Lesson& lesson() const { return lesson_; }
  const LessonStep& step() const { return lesson_.steps[index_]; }
  std::size_t index() const { return index_; }
  double duration() const;
  /// It changes whenever a step is entered.
  int entries() const { return entries_; }

  bool automatic = false;

 private:
  void enter(std::size_t index, Session& session);
  void ramp_to(double share, Session& session);

  Lesson lesson_;
  std::size_t index_ = 0;
  double held_ = 0;
  double ramped_ = 0;
  std::vector<double> ramp_starts_;
  int entries_ = 0;
};

/// Sets a parameter to the nearest value that it can take.
void set_nearest(Session& session, std::string_view name, double value);

}  // namespace cellglass
