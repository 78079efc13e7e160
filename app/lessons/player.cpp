#include "app/lessons/player.hpp"

#include <algorithm>

namespace cellglass {

LessonPlayer::Commands LessonPlayer::go_to(std::size_t index) {
  Commands commands;
  if (index >= lesson_->steps.size()) return commands;
  std::size_t from = index;
  while (index != index_ + 1 && !lesson_->steps[from].scene) --from;
  for (; from <= index; ++from) {
    if (!lesson_->steps[from].scene) finish_ramps(commands);
    enter(from, commands);
  }
  return commands;
}

void LessonPlayer::enter(std::size_t index, Commands& commands) {
  index_ = index;
  held_ = 0;
  is_ramping_ = true;
  ramp_starts_.clear();
  if (const std::optional<Scene>& scene = step().scene) commands.emplace_back(open_command(*scene));
  for (const auto& [name, value] : step().changes) commands.emplace_back(command::SetNearest{name, value});
  if (!step().kernel.empty()) commands.emplace_back(command::RunThroughKernel{step().kernel});
  commands.emplace_back(command::Play{step().play});
}

void LessonPlayer::finish_ramps(Commands& commands) {
  if (!std::exchange(is_ramping_, false)) return;
  for (const auto& [name, end] : step().ramps) commands.emplace_back(command::SetNearest{name, end});
}

LessonPlayer::Commands LessonPlayer::pass_time(double seconds,
                                               const std::function<double(std::string_view)>& value_of) {
  Commands commands;
  held_ += seconds;
  const double share = held_ / step().hold;
  if (share >= 1) finish_ramps(commands);
  for (std::size_t k = 0; is_ramping_ && k < step().ramps.size(); ++k) {
    const auto& [name, end] = step().ramps[k];
    if (k == ramp_starts_.size()) ramp_starts_.push_back(value_of(name));
    commands.emplace_back(command::SetNearest{name, std::lerp(ramp_starts_[k], end, share * share * (3 - 2 * share))});
  }
  if (automatic && held_ >= step().hold - 1e-9) std::ranges::move(go_to(index_ + 1), std::back_inserter(commands));
  return commands;
}

double LessonPlayer::duration() const {
  double total = 0;
  for (const LessonStep& one : lesson_->steps) total += one.hold;
  return total;
}

}  // namespace cellglass
