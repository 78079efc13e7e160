#include "app/viewer/file_player.hpp"

namespace cellglass {

FilePlayer::FilePlayer(const Scene& scene)
    : playback_(scene.is_still() && scene.file ? std::make_unique<Playback>(*scene.file) : nullptr) {}

std::optional<command::ShowFrame> FilePlayer::next(std::size_t shown, bool playing, bool wait,
                                                   const std::function<bool()>& stops_waiting) {
  constexpr std::chrono::milliseconds least_frame_time(32);
  if (!playback_) return std::nullopt;
  wait ? count(stops_waiting) : playback_->count();
  const auto now = std::chrono::steady_clock::now();
  const bool may_go_on = std::exchange(first_has_had_its_turn_, true) && playing;
  const bool due = may_go_on && (wait || now - shown_at_ >= least_frame_time);
  if (frames() < 2 || !(sought_ || due)) return std::nullopt;

  const std::size_t index = sought_.value_or((shown + 1) % frames());
  const std::optional<std::size_t> sought = std::exchange(sought_, std::nullopt);  // a bad frame is given up
  std::optional<Frame> frame = playback_->take(index);
  // A frame that is no longer wanted may have to be given up first.
  for (int turn = 0; wait && !frame && turn < 2; ++turn) {
    playback_->wait(stops_waiting);
    frame = playback_->take(index);
  }
  if (!frame) {
    sought_ = sought;
    return std::nullopt;
  }
  shown_at_ = now;
  if (playing) playback_->prepare((index + 1) % frames());
  Recipe shown_next;
  put_frame_in(shown_next, std::move(*frame));
  return command::ShowFrame{index, shown_next.box, shown_next.points, shown_next.data};
}

void FilePlayer::seek(std::size_t frame) {
  if (frame < frames() && frames() > 1) sought_ = frame;
}

void FilePlayer::count(const std::function<bool()>& stops_waiting) {
  if (!playback_) return;
  playback_->wait(stops_waiting);
  playback_->count();
}

PlaybackStatus FilePlayer::status(std::size_t shown) const {
  return {frames(), sought_.value_or(shown), playback_ ? playback_->share_counted() : 1};
}

}  // namespace cellglass
