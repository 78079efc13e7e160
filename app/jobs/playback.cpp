#include "app/jobs/playback.hpp"

#include "engine/core/errors.hpp"

namespace cellglass {

Playback::Playback(FileSource source) : source_(std::move(source)) {
  counting_ = std::make_unique<Job<std::size_t>>([this](const Progress& progress) {
    trajectory_ = open_trajectory(source_.path, source_.reading);
    return trajectory_->frames(progress);
  });
}

void Playback::wait(const std::function<bool()>& stops_waiting) const {
  constexpr std::chrono::milliseconds patience(30);
  while ((counting_ && !counting_->done(patience)) || (reading_ && !reading_->done(patience))) {
    if (stops_waiting && stops_waiting()) return;
  }
}

void Playback::count() {
  if (counting_ && counting_->done()) frames_ = std::exchange(counting_, nullptr)->take().value_or(0);
}

void Playback::prepare(std::size_t index) {
  if (reading_ || frames_ == 0) return;
  index_being_read_ = index;
  reading_ = std::make_unique<Job<Frame>>([this, index](const Progress& progress) {
    Frame frame = trajectory_->read(index, progress);
    if (source_.box) frame.impose(*source_.box);
    return frame;
  });
}

std::optional<Frame> Playback::take(std::size_t index) {
  if (reading_ && index_being_read_ != index) {
    reading_->cancel();
    if (!reading_->done()) return std::nullopt;
    reading_.reset();
  }
  prepare(index);
  if (!reading_ || !reading_->done()) return std::nullopt;
  return std::exchange(reading_, nullptr)->take();
}

}  // namespace cellglass
