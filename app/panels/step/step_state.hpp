// What the Step and Code panels remember between frames.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "engine/space/position.hpp"

namespace cellglass {

struct StepState {
  /// Of an array that is too long for the panel.
  struct Scroll {
    std::size_t first = 0;
    std::optional<std::size_t> followed;  ///< the entry that was last brought into view
  };

  std::optional<std::size_t> stage;   ///< whose effect is shown
  double began = 0;                   ///< its animation, on the viewer's clock
  std::optional<ParticleId> example;  ///< followed while no particle is pointed at
  std::map<std::string, Scroll> scrolls;
  bool shows_whole_file = false;
};

}  // namespace cellglass
