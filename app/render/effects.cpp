#include "app/render/effects.hpp"

namespace cellglass {

const EffectSettings& settings_of(Effects effects) {
  static constexpr EffectSettings levels[] = {
      {.resolution = 0.7F, .water_taps = 2},
      {.occlusion_taps = 4, .shadow_side = 160, .shadow_taps = 2, .water_taps = 3},
      {.occlusion_taps = 10, .shadow_side = 320, .shadow_taps = 3, .water_taps = 5, .smooths_edges = true},
      {.occlusion_taps = 24, .shadow_side = 512, .shadow_taps = 5, .water_taps = 9, .smooths_edges = true}};
  return levels[std::max(static_cast<int>(effects), 1) - 1];
}

Effects EffectsTrial::choose(const Work& work, double seconds_allowed,
                             const std::function<double(Effects)>& seconds_at) {
  const auto is_near = [](double a, double b, double factor) { return a <= factor * b && b <= factor * a; };
  if (!is_near(work.particles, timed_.particles, 2) || !is_near(work.pixels, timed_.pixels, 1.3) ||
      work.body != timed_.body) {
    timed_ = work;
    seconds_.clear();
  }
  constexpr std::array levels{Effects::none, Effects::low, Effects::medium, Effects::high};
  for (std::size_t k = 0; k < levels.size(); ++k) {
    if (k == seconds_.size()) seconds_.push_back(seconds_at(levels[k]));
    if (seconds_[k] > seconds_allowed) return levels[std::max<std::size_t>(k, 1) - 1];
  }
  return levels.back();
}

}  // namespace cellglass
