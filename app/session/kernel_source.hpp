// The engine's own source, compiled into the program, so that a kernel can be read beside what it did.
#pragma once

#include <string>

#include "engine/simulation.hpp"

namespace cellglass {

struct KernelSource {
  std::string_view file;
  std::string_view text;  ///< empty if none was found
};

/// The definition whose comment starts with the kernel's label in quotes, from the simulation's model or structure
/// if they have one of that name.
KernelSource kernel_source(std::string_view label, const Simulation& simulation);

}  // namespace cellglass
