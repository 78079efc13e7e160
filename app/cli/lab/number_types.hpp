// CUDA's numbers and vectors of numbers: their names, and their values as bytes.
#pragma once

#include <optional>

#include "engine/lab/npy.hpp"

namespace cellglass {

struct VectorType {
  lab::NpyType component;
  std::size_t count = 1;  ///< 1 for a plain number

  std::size_t bytes() const { return count * component.bytes; }
};

/// From such as "unsigned int", "float3" or NumPy's "int32". Nothing for a struct.
std::optional<VectorType> vector_type_named(std::string_view name);

/// Exact for 64-bit integers. Throws InputError if the text is no number, or does not fit.
std::vector<std::byte> number_bytes(std::string_view text, lab::NpyType type);

}  // namespace cellglass
