// Published measurements that the plots are compared with.
#pragma once

#include <array>

namespace cellglass::published {

/// The extremes of g(r) in liquid argon at 85 K (Yarnell and others, 1973), with σ = 3.405 Å.
inline constexpr std::array argon_r{3.67 / 3.405, 5.18 / 3.405, 6.89 / 3.405, 10.14 / 3.405};
inline constexpr std::array argon_g{3.05, 0.57, 1.27, 1.11};

/// The front of a collapsing column twice as high as it is wide (Martin and Moyce, 1952, as read off by PySPH).
inline constexpr std::array dam_time{0.832, 1.219, 1.997, 2.547, 3.345, 4.034, 4.418, 5.091};
inline constexpr std::array dam_front{1.217, 1.474, 2.292, 2.995, 4.134, 4.944, 5.881, 6.980};

}  // namespace cellglass::published
