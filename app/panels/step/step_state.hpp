// What the Step panel remembers between frames.
#pragma once

namespace cellglass {

struct StepState {};

}  // namespace cellglass
