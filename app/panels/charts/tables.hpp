// The numbers behind Explore's plots, as CSV.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

std::string bins_csv(const Context& context);
std::string counts_csv(const Context& context);
std::string timings_csv(const Context& context);
std::string memory_csv(const Context& context);
std::string partition_csv(const Context& context);

}  // namespace cellglass
