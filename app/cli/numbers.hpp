// Numbers as people type them on the command line.
#pragma once

#include <optional>
#include <string_view>

#include "engine/core/parameters.hpp"

namespace cellglass {

/// Takes 0.5, 1e6, 1_000 and 0x10, and 010 as ten. Throws InputError, naming the option, for anything else, and for
/// what means different things in different countries: any comma, and a whole number written as 1.000.
double typed_number(std::string_view option, std::string_view text, bool is_whole, std::optional<Range> allowed = {});

}  // namespace cellglass
