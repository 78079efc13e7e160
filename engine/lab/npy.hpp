// Whole NumPy arrays of any shape, as a kernel takes them and leaves them.
#pragma once

#include <cstddef>
#include <vector>

#include "engine/io/files.hpp"

namespace cellglass::lab {

struct NpyType {
  char kind = 'f';  ///< NumPy's letter: b for bool, i for signed, u for unsigned, f for float
  std::size_t bytes = 4;

  /// Such as "float32".
  std::string name() const;
  bool operator==(const NpyType&) const = default;
};

struct NpyArray {
  NpyType type;
  std::vector<std::size_t> shape;
  std::vector<std::byte> bytes;  ///< little-endian and in C's order, whatever the file's were
};

/// From the contents of a file. Throws InputError, which names the cause but not the file.
NpyArray parse_npy(std::string_view contents);
/// Throws InputError, which names the file.
NpyArray read_npy(const Path& path, std::size_t most_bytes = std::size_t{1} << 30);
/// The contents of a file, for write_file().
std::string npy_contents(const NpyArray& array);

}  // namespace cellglass::lab
