// A session that shows a particle file: moving through its frames.
#include "app/session/session.hpp"

namespace cellglass {

std::size_t Session::file_frames(bool wait) {
  if (playback_ && wait) {
    playback_->wait(stops_waiting);
    playback_->count();
  }
  return playback_ ? playback_->frames() : 0;
}

void Session::seek(std::size_t frame) {
  playing = false;
  if (frame < file_frames()) sought_ = frame;
}

void Session::follow_trajectory(Pace pace) {
  constexpr std::chrono::milliseconds least_frame_time(32);
  const bool wait = pace == Pace::exact;
  if (wait) playback_->wait(stops_waiting);
  playback_->count();
  const std::size_t frames = playback_->frames();
  const auto now = std::chrono::steady_clock::now();
  const bool seen = std::exchange(frame_seen_, true);
  const bool due = playing && seen && (wait || now - frame_shown_at_ >= least_frame_time);
  if (frames < 2 || !(sought_ || due)) return;

  const std::size_t index = sought_.value_or((scene_.file->frame + 1) % frames);
  try {
    std::optional<Frame> frame = playback_->take(index);
    // A frame that is no longer wanted may have to be given up first.
    for (int turn = 0; wait && !frame && turn < 2; ++turn) {
      playback_->wait(stops_waiting);
      frame = playback_->take(index);
    }
    if (!frame) return;
    sought_.reset();
    show(index, std::move(*frame));
  } catch (const InputError&) {
    sought_.reset();
    playing = false;
    throw;
  }
  frame_shown_at_ = now;
  if (playing) playback_->prepare((index + 1) % frames);
}

void Session::show(std::size_t index, Frame frame) {
  Scene scene = present_scene();
  scene.file->frame = index;
  scene.recipe.box = frame.box;
  scene.recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(frame.points));
  if (scene.recipe.points->size() != simulation().particles().size()) return restart(std::move(scene));
  run_->simulation.replace_points(scene.recipe.box, scene.recipe.points);
  scene_ = std::move(scene);
  last_stage_.reset();
}

}  // namespace cellglass
