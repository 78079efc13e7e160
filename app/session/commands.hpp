// Everything that can be asked of a session, as values that can be queued, logged and replayed.
#pragma once

#include <variant>

#include "engine/io/scene.hpp"
#include "engine/physics/hand.hpp"

namespace cellglass {
namespace command {

struct Open {
  std::shared_ptr<const Scene> scene;
};
/// Begins again with the present parameters.
struct Reset {};

struct Set {
  std::string name;
  double value = 0;
  bool continues = false;  ///< the drag that made the last Set of this name, so that both are undone together
};
/// Sets a parameter to the nearest value that it can take. Lessons and ramps use it, and it is not undone.
struct SetNearest {
  std::string name;
  double value = 0;
};

struct Play {
  bool playing = true;
};
/// Takes `steps` steps in each of `frames` frames. A moment to rewind to is kept every few frames.
struct Advance {
  std::uint64_t steps = 1;
  std::uint64_t frames = 1;
};
/// Pauses, and takes one step or the rest of one.
struct Step {};
/// Pauses, and runs the next of the plain kernels.
struct StepKernel {};
/// Runs kernels one at a time until one with this label or id has run; "next" stands for any.
struct RunThroughKernel {
  std::string label;
};
struct Touch {
  Hand hand;
};

/// Pauses at a moment, numbered from the oldest. One that is not kept is ignored.
struct RewindTo {
  std::size_t moment = 0;
};
/// After a blow-up: goes to a moment from before the trouble started.
struct ReturnToGoodState {};
/// Shows another frame of the particle file.
struct ShowFrame {
  std::size_t index = 0;
  Box box;
  std::shared_ptr<const std::vector<Vec3d>> points;
  std::shared_ptr<const ParticleData> data;
};

/// Puts an answer to an exercise in the place of its stage, from the next step on. With no exercise, it takes that out.
struct SwapKernel {
  std::string exercise, source;
};

}  // namespace command

/// The session's commands, and any more.
template <class... More>
using SessionCommandOr =
    std::variant<command::Open, command::Reset, command::Set, command::SetNearest, command::Play, command::Advance,
                 command::Step, command::StepKernel, command::RunThroughKernel, command::Touch, command::RewindTo,
                 command::ReturnToGoodState, command::ShowFrame, command::SwapKernel, More...>;
using SessionCommand = SessionCommandOr<>;

inline command::Open open_command(Scene scene) { return {std::make_shared<const Scene>(std::move(scene))}; }

/// What SetNearest would set.
double nearest_allowed(const Parameter& parameter, double value);

}  // namespace cellglass
