// The engine's own source, compiled into the program, so that a kernel can be read beside what it did.
#pragma once

#include <string>

#include "engine/device/stage.hpp"

namespace cellglass {

struct KernelSource {
  std::string_view file;
  std::string_view text;  ///< empty if none was found

  std::string purpose;          ///< the comment that `text` opens with, as a paragraph
  std::string_view definition;  ///< the rest of `text`
  std::string_view whole_file;
  /// In the file, from 1: where the definition starts, and the lines that each thread runs.
  std::size_t first_line = 0, first_body_line = 0, last_body_line = 0;
};

/// The definition that a stage runs, with the comment above it.
KernelSource kernel_source(const Stage& stage);

}  // namespace cellglass
