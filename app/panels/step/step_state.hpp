// What the Step panel remembers between frames.
#pragma once

namespace cellglass {

struct StepState {
  bool shows_whole_file = false;
};

}  // namespace cellglass
