// What the picture shows of how particles move: the way that birds point, trails, and velocity arrows.
#pragma once

#include "engine/observe/subject.hpp"
#include "engine/raster/drawing.hpp"

namespace cellglass {

struct MotionRequest {
  static constexpr Index most_trails = 500, most_arrows = 1500;

  bool headings = false, trails = false;
  float arrow_time = 0;  ///< an arrow is as long as its particle would go in this time; 0 for no arrows

  /// Only particles whose id is a multiple of this have a trail, or an arrow.
  static Index stride(Index particles, Index most) { return max<Index>((particles + most - 1) / most, 1); }
};

void draw_headings(const Particles& particles, const DrawBuffers& buffers);

/// Trails and arrows have fixed places at the start of the marks, so the picture does not depend on threads' order.
class MotionMarks {
 public:
  /// In frames.
  static constexpr Index trail_length = 24;

  /// The marks must be empty. A trail grows when the clock has moved on, and starts again if it has gone back.
  void draw(const Subject& subject, const MotionRequest& request, const DrawBuffers& buffers);

  struct Ring {
    std::uint64_t step;
    Index points;  ///< that each trail has had
  };

 private:
  Buffer<Ring> ring_;
  Buffer<Vec3> points_;  ///< from `origin_`, since an open box moves its own
  Vec3d origin_;
};

}  // namespace cellglass
