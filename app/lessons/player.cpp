#include "app/lessons/player.hpp"

#include <algorithm>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

void run_kernels_through(const std::string& name, Session& session) {
  std::vector<std::string> names{"next"};
  for (const Stage& stage : session.simulation().stages()) names.emplace_back(stage.label.name);
  if (std::ranges::count(names, name) == 0) throw InputError(unknown_name("kernel", name, names));
  for (bool done = false; !done;) {
    done = name == names[0] || name == names[session.simulation().next_stage() + 1];
    session.step_kernel();
  }
}

}  // namespace

void set_nearest(Session& session, std::string_view name, double value) {
  const Parameter& parameter = session.parameter(name);
  if (parameter.kind != Parameter::Kind::real) value = std::round(value);
  if (value != parameter.value) session.set(name, std::clamp(value, parameter.allowed.low, parameter.allowed.high));
}

LessonPlayer::LessonPlayer(Lesson lesson, Session& session) : lesson_(std::move(lesson)) { enter(0, session); }

void LessonPlayer::go_to(std::size_t index, Session& session) {
  if (index >= lesson_.steps.size()) return;
  std::size_t from = index;
  while (index != index_ + 1 && !lesson_.steps[from].scene) --from;
  for (; from <= index; ++from) {
    if (!lesson_.steps[from].scene) ramp_to(1, session);
    enter(from, session);
  }
}

void LessonPlayer::enter(std::size_t index, Session& session) {
  index_ = index;
  held_ = 0;
  ramped_ = 1;  // until the starts are known
  ++entries_;
  if (const std::optional<Scene>& scene = step().scene) session.open(*scene);
  for (const auto& [name, value] : step().changes) set_nearest(session, name, value);
  if (!step().kernel.empty()) run_kernels_through(step().kernel, session);
  session.playing = step().play;

  ramp_starts_.clear();
  for (const auto& [name, value] : step().ramps) ramp_starts_.push_back(session.parameter(name).value);
  ramped_ = 0;
}

void LessonPlayer::ramp_to(double share, Session& session) {
  if (std::exchange(ramped_, share) >= 1) {
    ramped_ = 1;
    return;
  }
  const double eased = share * share * (3 - 2 * share);
  for (std::size_t k = 0; k < ramp_starts_.size(); ++k) {
    set_nearest(session, step().ramps[k].first, std::lerp(ramp_starts_[k], step().ramps[k].second, eased));
  }
}

void LessonPlayer::pass_time(double seconds, Session& session) {
  held_ += seconds;
  ramp_to(std::min(held_ / step().hold, 1.0), session);
  if (automatic && held_ >= step().hold - 1e-9) go_to(index_ + 1, session);
}

double LessonPlayer::duration() const {
  double total = 0;
  for (const LessonStep& one : lesson_.steps) total += one.hold;
  return total;
}

}  // namespace cellglass
