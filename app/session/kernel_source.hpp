// The engine's own source, compiled into the program, so that a kernel can be read beside what it did.
#pragma once

#include <string>

#include "engine/device/stage.hpp"

namespace cellglass {

struct KernelSource {
  std::string_view file;
  std::string_view text;  ///< empty if none was found
};

/// The definition that a stage runs, with the comment above it.
KernelSource kernel_source(const Stage& stage);

}  // namespace cellglass
