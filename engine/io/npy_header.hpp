// The header of NumPy's .npy format, read and written.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace cellglass {

struct NpyHeader {
  std::string code;  ///< of the type, such as "f4"; empty for an array of records
  bool big_endian = false;
  bool by_column = false;  ///< Fortran's order
  std::vector<std::size_t> shape;
  std::string type_text, shape_text;  ///< as written, for messages
  std::size_t bytes = 0;              ///< before the data
};

/// `take(n)` gives the next n bytes, or all that are left. Throws InputError, which names the cause but not the file.
/// The shape holds at most 1e17 numbers.
NpyHeader read_npy_header(const std::function<std::string(std::size_t)>& take);

/// For little-endian data in C's order.
std::string npy_header(std::string_view code, std::span<const std::size_t> shape);

inline constexpr const char* npy_is_cut_short = "it is cut short: there is less data than its header states";

}  // namespace cellglass
