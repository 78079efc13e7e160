// The type of a number in a binary file, which is only known as the file is read.
#pragma once

#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>

namespace cellglass {

struct NumberType {
  char kind = 'f';        ///< f, i or u, as in NumPy
  std::size_t bytes = 4;  ///< 1, 2, 4 or 8

  bool is_integer() const { return kind != 'f'; }
  double load(const char* stored, std::endian order) const;
};

/// By a name that PLY or VTK uses, such as uchar, unsigned_short or Float32.
std::optional<NumberType> number_type_named(std::string_view name);

}  // namespace cellglass
