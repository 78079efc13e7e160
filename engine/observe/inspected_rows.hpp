// Asks a structure how its arrays are divided into rows, and which row each particle belongs in.
#pragma once

#include "engine/observe/inspection.hpp"

namespace cellglass {

/// Waits. `arrays` are those of the inspection, `newest` its newest positions, and `to_come` the stages that this step
/// has yet to run. It names the cells of the first `most` rows.
std::vector<Inspection::Rows> inspect_rows(const Search& search, std::span<const ArrayInfo> arrays,
                                           std::span<const Position> newest, std::span<const Stage> to_come,
                                           std::size_t most);

}  // namespace cellglass
