#include "engine/lab/npy.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/npy_header.hpp"

namespace cellglass::lab {
namespace {

NpyType npy_type_of(const NpyHeader& header) {
  if (header.code.empty()) throw InputError("it is an array of records; save its bytes, with array.view('uint8')");
  for (const char* code : {"b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"}) {
    if (header.code == code) return {code[0], static_cast<std::size_t>(code[1] - '0')};
  }
  throw InputError(std::format("its type is '{:.20}'; save it as bool, integers or floats", header.type_text));
}

/// Where Fortran's order keeps the number that C's keeps at `index`.
std::size_t place_by_column(std::size_t index, std::span<const std::size_t> shape) {
  std::size_t place = 0;
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis])
    place = place * shape[axis] + index % shape[axis];
  return place;
}

}  // namespace

std::string NpyType::name() const {
  if (kind == 'b') return "bool";
  return std::format("{}{}", kind == 'f' ? "float" : kind == 'i' ? "int" : "uint", 8 * bytes);
}

NpyArray parse_npy(std::string_view contents) {
  const NpyHeader header = read_npy_header([&](std::size_t size) {
    const std::string_view taken = contents.substr(0, size);
    contents.remove_prefix(taken.size());
    return std::string(taken);
  });
  NpyArray array{npy_type_of(header), header.shape, {}};
  const std::size_t width = array.type.bytes;
  std::size_t count = 1;
  for (const std::size_t size : array.shape) count *= size;
  if (count > contents.size() / width) throw InputError(npy_is_cut_short);

  const auto data = std::as_bytes(std::span(contents)).first(count * width);
  array.bytes.assign(data.begin(), data.end());
  if (!header.by_column && !header.big_endian) return array;
  for (std::size_t k = 0; k < count; ++k) {
    const auto number = data.subspan((header.by_column ? place_by_column(k, array.shape) : k) * width, width);
    header.big_endian ? std::ranges::reverse_copy(number, &array.bytes[k * width]).out
                      : std::ranges::copy(number, &array.bytes[k * width]).out;
  }
  return array;
}

NpyArray read_npy(const Path& path, std::size_t most_bytes) {
  const std::string contents = read_file(path, most_bytes);
  try {
    return parse_npy(contents);
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", path.string(), error.what()));
  }
}

std::string npy_contents(const NpyArray& array) {
  return npy_header(std::format("{}{}", array.type.kind, array.type.bytes), array.shape)
      .append(reinterpret_cast<const char*>(array.bytes.data()), array.bytes.size());
}

}  // namespace cellglass::lab
