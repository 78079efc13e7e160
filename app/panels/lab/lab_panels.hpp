// What the Lab's panels share.
#pragma once

#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

/// In words, the most telling first. Empty for code that touches no memory and keeps its lanes busy.
std::vector<std::string> cost_facts(const lab::Costs& costs);

/// Each with its line, which a click turns the editor to.
void draw_findings(Context& context, std::span<const lab::Finding> findings);

}  // namespace cellglass
