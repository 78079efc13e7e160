#include "engine/io/npy_header.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/line_reader.hpp"

namespace cellglass {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";

std::string_view npy_field(std::string_view header, std::string_view key, char open, char close) {
  const std::size_t at = header.find(key);
  const std::size_t start = at == std::string_view::npos ? at : header.find(open, at + key.size());
  if (start == std::string_view::npos) throw InputError(std::format("its header has no {}", key));
  return header.substr(start + 1, header.find(close, start + 1) - start - 1);
}

std::vector<std::size_t> npy_shape(const std::string& text) {
  constexpr std::size_t most_axes = 64;
  std::string spaced = text;
  std::ranges::replace(spaced, ',', ' ');
  std::vector<std::string_view> words;
  split_words(spaced, words);
  std::vector<std::size_t> shape;
  double numbers = 1;
  for (const std::string_view word : words) {
    const double size = parse_number(word).value_or(-1);
    numbers *= std::max(size, 1.0);
    if (size != std::floor(size) || size < 0 || numbers > 1e17 || words.size() > most_axes)
      throw InputError(std::format("its shape ({:.60}) is past the limits", text));
    shape.push_back(static_cast<std::size_t>(size));
  }
  return shape;
}

}  // namespace

NpyHeader read_npy_header(const std::function<std::string(std::size_t)>& take) {
  const auto take_all = [&](std::size_t size) {
    std::string bytes = take(size);
    if (bytes.size() != size) throw InputError(npy_is_cut_short);
    return bytes;
  };
  const std::string opening = take_all(8);
  if (!opening.starts_with(npy_magic)) throw InputError("it does not start as a NumPy array does");
  const std::string length = take_all(opening[6] == 1 ? 2 : 4);
  std::size_t size = 0;
  for (std::size_t k = 0; k < length.size(); ++k) size |= std::size_t{static_cast<unsigned char>(length[k])} << (8 * k);
  if (size > 1'000'000) throw InputError("its header is damaged");
  const std::string text = take_all(size);

  NpyHeader header;
  header.bytes = opening.size() + length.size() + size;
  if (trimmed(npy_field(text, "'descr'", ':', ',')).starts_with('[')) return header;
  header.type_text = npy_field(text, "'descr'", '\'', '\'');
  header.code = header.type_text.size() > 1 ? header.type_text.substr(1) : "?";
  header.big_endian = header.type_text.starts_with('>');
  header.shape_text = npy_field(text, "'shape'", '(', ')');
  header.shape = npy_shape(header.shape_text);
  header.by_column = npy_field(text, "'fortran_order'", ':', ',').find("True") != std::string_view::npos;
  return header;
}

/// Version 1.0, padded so that the data starts at a multiple of 64 bytes.
std::string npy_header(std::string_view code, std::span<const std::size_t> shape) {
  static_assert(std::endian::native == std::endian::little);
  std::string sizes;
  for (const std::size_t size : shape) sizes += std::format("{}{}", sizes.empty() ? "" : ", ", size);
  const std::string fields = std::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                                         code.substr(1) == "1" ? '|' : '<', code, sizes, shape.size() == 1 ? "," : "");
  const std::size_t length = (fields.size() + 11 + 63) / 64 * 64 - 10;
  return std::string(npy_magic) + std::string{1, 0, static_cast<char>(length), static_cast<char>(length >> 8)} +
         std::format("{:{}}\n", fields, length - 1);
}

}  // namespace cellglass
