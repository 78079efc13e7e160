// Whether two runs of a stage, such as the engine's kernel and a replacement, gave the same result.
#pragma once

#include <optional>

#include "engine/device/device.hpp"

namespace cellglass {

/// One row, in elements of its array.
struct RowExtent {
  std::size_t first, count, stride;
};

/// Waits. The first `most` rows, each cut short where it would leave an array of `elements`.
std::vector<RowExtent> download_rows(Device& device, const RowLayout& layout, std::size_t elements,
                                     std::size_t most = SIZE_MAX);

/// A host copy of one array that a stage changes.
struct StageOutput {
  StageArgument argument;
  std::vector<std::byte> bytes;
  std::vector<RowExtent> rows;
};

/// Waits. Call it just after the stage has run.
std::vector<StageOutput> download_outputs(Device& device, const Stage& stage);

struct OutputDifference {
  std::string array;
  std::size_t place;  ///< of the element or, where rows are compared as sets, of the row
  bool is_row;
};

/// By each array's own rule. Both must be outputs of the same stage.
std::optional<OutputDifference> first_difference(std::span<const StageOutput> expected,
                                                 std::span<const StageOutput> actual);

}  // namespace cellglass
