// Decides which frame of a particle file is shown next, and has it read.
#pragma once

#include "app/jobs/playback.hpp"
#include "app/session/commands.hpp"
#include "app/viewer/viewer_state.hpp"

namespace cellglass {

class FilePlayer {
 public:
  /// It has no frames unless the scene only shows a file.
  explicit FilePlayer(const Scene& scene);

  /// The frame to put in place of the one that is `shown`, if it is due and has been read. It throws whatever reading
  /// threw. With `wait`, frames are due at once, and are waited for until `stops_waiting` says otherwise.
  std::optional<command::ShowFrame> next(std::size_t shown, bool playing, bool wait,
                                         const std::function<bool()>& stops_waiting);
  void seek(std::size_t frame);
  /// Waits until the frames have been counted.
  void count(const std::function<bool()>& stops_waiting);

  std::size_t frames() const { return playback_ ? playback_->frames() : 0; }
  PlaybackStatus status(std::size_t shown) const;

 private:
  std::unique_ptr<Playback> playback_;
  std::optional<std::size_t> sought_;
  bool first_has_had_its_turn_ = false;
  std::chrono::steady_clock::time_point shown_at_;
};

}  // namespace cellglass
