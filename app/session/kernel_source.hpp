// The engine's own source, compiled into the program, so that a kernel can be read beside what it did.
#pragma once

#include <string>

#include "engine/simulation.hpp"

namespace cellglass {

struct KernelSource {
  std::string_view file;
  std::string_view text;  ///< empty if none was found
};

/// What one of the simulation's plain stages runs: as a rule, the definition whose comment starts with its label in
/// quotes, from the simulation's model or structure if they have one.
KernelSource kernel_source(std::size_t stage, const Simulation& simulation);

}  // namespace cellglass
