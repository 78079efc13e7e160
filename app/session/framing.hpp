// What the camera frames at a zoom of 1.
#pragma once

#include "engine/io/scene.hpp"

namespace cellglass {

class Framing {
 public:
  /// The scene's box, which is `whole`, or the bulk of a file's points. As the frames of a file go by, it stays still
  /// for as long as it suits them.
  Box home(const Scene& scene, const Box& whole);

 private:
  std::weak_ptr<const std::vector<Vec3d>> points_;  ///< that it was last measured for
  std::optional<Box> bulk_;                         ///< in their coordinates
};

}  // namespace cellglass
