#include "app/cli/file_frames.hpp"

#include <format>

#include "app/cli/output.hpp"
#include "app/window/interrupt.hpp"

namespace cellglass {

FileFrames::FileFrames(FileSource source)
    : source_(std::move(source)),
      trajectory_(open_trajectory(source_.path, source_.reading)),
      frames_(trajectory_->frames(ProgressLine().of("counting frames"))) {}

void FileFrames::put_in(Recipe& recipe, std::size_t frame) const {
  Frame next = trajectory_->read(frame, [&](double /*share*/, const std::string& /*next*/) {
    if (interrupted()) throw Error(std::format("interrupted while reading frame {}", frame));
  });
  if (source_.box) next.impose(*source_.box);
  put_frame_in(recipe, std::move(next));
}

void FileFrames::go_to(std::size_t frame, std::unique_ptr<Simulation>& simulation, const DeviceOptions& device) {
  Recipe recipe = simulation->recipe();
  put_in(recipe, frame);
  if (recipe.points->size() == simulation->particles().size()) {
    simulation->replace_points(recipe.box, recipe.points, recipe.data);
  } else {
    simulation.reset();
    simulation = std::make_unique<Simulation>(std::move(recipe), device);
  }
}

}  // namespace cellglass
