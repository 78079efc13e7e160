// The size of a picture, in pixels.
#pragma once

namespace cellglass {

struct Size {
  int width = 0, height = 0;
  bool operator==(const Size&) const = default;
};

}  // namespace cellglass
