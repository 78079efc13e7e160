// How a scene is shown. These are parameters like any other, so scene files and --set reach them too.
#pragma once

#include "engine/core/parameters.hpp"

namespace cellglass {

enum class Reference : std::uint8_t { none, yarnell, martin_moyce };

struct Recipe;

Settings default_display();
/// Adds the quantities of the recipe's model to the choices of `colour_by` and of the histograms.
void offer_quantities(Settings& display, const Recipe& recipe);

/// The parameter `bond_length`, or what its 0 stands for.
double bond_length_in(const Settings& display, const Recipe& recipe);

}  // namespace cellglass
