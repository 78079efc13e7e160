// What each level of effects consists of, and the choice of one that this machine draws quickly enough.
#pragma once

#include <functional>

#include "app/viewer/appearance.hpp"

namespace cellglass {

struct EffectSettings {
  float resolution = 1;  ///< as a share of the picture's sides
  int occlusion_taps = 0;
  int shadow_side = 0;                  ///< of the shadow map; 0 for no shadows
  int shadow_taps = 0, water_taps = 0;  ///< on each side of a blurred pixel
  bool smooths_edges = false;
};

const EffectSettings& settings_of(Effects effects);

/// Times the levels from the lowest up, as far as they are wanted, and again whenever the work has changed.
class EffectsTrial {
 public:
  /// What the time to draw depends on.
  struct Work {
    double particles = 0, pixels = 0;
    Body body = Body::spheres;
  };

  /// The highest level that takes no longer than allowed, or else the lowest.
  Effects choose(const Work& work, double seconds_allowed, const std::function<double(Effects)>& seconds_at);

 private:
  Work timed_;
  std::vector<double> seconds_;  ///< from Effects::none up
};

}  // namespace cellglass
