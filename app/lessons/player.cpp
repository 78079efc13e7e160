#include "app/lessons/player.hpp"

#include <algorithm>
#include <cmath>

namespace cellglass {

LessonPlayer::Commands LessonPlayer::go_to(std::size_t index) {
  Commands commands;
  if (index >= lesson_->steps.size()) return commands;
  index_ = index;
  held_ = 0;
  is_answered_ = false;
  attempt_.reset();
  if (!step().question || !step().question->predicts) {
    show(index, commands);
    return commands;
  }
  if (shown_ != index - 1) show(index - 1, commands);
  finish_ramps(commands);
  return commands;
}

LessonPlayer::Commands LessonPlayer::answer(Attempt attempt) {
  Commands commands;
  if (!step().question) return commands;
  attempt_ = attempt;
  is_answered_ = true;
  if (!is_predicting()) return commands;
  if (!automatic) held_ = 0;
  show(index_, commands);
  return commands;
}

void LessonPlayer::show(std::size_t index, Commands& commands) {
  std::size_t from = index;
  while (index != shown_ + 1 && !lesson_->steps[from].scene) --from;
  for (; from <= index; ++from) {
    if (!lesson_->steps[from].scene) finish_ramps(commands);
    enter(from, commands);
  }
  ++times_shown_;
}

void LessonPlayer::enter(std::size_t index, Commands& commands) {
  shown_ = index;
  ramps_began_ = held_;
  is_ramping_ = true;
  ramp_starts_.clear();
  if (const std::optional<Scene>& scene = shown().scene) commands.emplace_back(open_command(*scene));
  for (const auto& [name, value] : shown().changes) commands.emplace_back(command::SetNearest{name, value});
  if (shown().steps > 0) commands.emplace_back(command::Advance{shown().steps});
  if (!shown().kernel.empty()) commands.emplace_back(command::RunThroughKernel{shown().kernel});
  commands.emplace_back(command::Play{shown().play});
}

void LessonPlayer::finish_ramps(Commands& commands) {
  if (!std::exchange(is_ramping_, false)) return;
  for (const auto& [name, end] : shown().ramps) commands.emplace_back(command::SetNearest{name, end});
}

LessonPlayer::Commands LessonPlayer::pass_time(double seconds,
                                               const std::function<double(std::string_view)>& value_of) {
  Commands commands;
  held_ += seconds;
  const double share = held_ >= step().hold ? 1 : (held_ - ramps_began_) / (step().hold - ramps_began_);
  if (share >= 1) finish_ramps(commands);
  for (std::size_t k = 0; is_ramping_ && k < shown().ramps.size(); ++k) {
    const auto& [name, end] = shown().ramps[k];
    if (k == ramp_starts_.size()) ramp_starts_.push_back(value_of(name));
    commands.emplace_back(command::SetNearest{name, std::lerp(ramp_starts_[k], end, share * share * (3 - 2 * share))});
  }
  if (!automatic) return commands;
  if (!is_answered_ && held_ >= step().hold / 2) std::ranges::move(answer({}), std::back_inserter(commands));
  if (held_ >= step().hold - 1e-9) std::ranges::move(go_to(index_ + 1), std::back_inserter(commands));
  return commands;
}

double LessonPlayer::duration() const {
  double total = 0;
  for (const LessonStep& one : lesson_->steps) total += one.hold;
  return total;
}

}  // namespace cellglass
