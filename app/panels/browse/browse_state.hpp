// What the gallery and the list of commands remember between frames.
#pragma once

namespace cellglass {

struct BrowseState {
  bool is_animating = false;
};

}  // namespace cellglass
