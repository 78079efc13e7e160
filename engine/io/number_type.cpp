#include "engine/io/number_type.hpp"

#include <cstdint>

#include "engine/core/text.hpp"

namespace cellglass {

double NumberType::load(const char* stored, std::endian order) const {
  std::uint64_t bits = 0;
  for (std::size_t k = 0; k < bytes; ++k)
    bits = bits << 8 | static_cast<unsigned char>(stored[order == std::endian::big ? k : bytes - 1 - k]);
  if (kind == 'f')
    return bytes == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
  const std::size_t spare = 64 - 8 * bytes;
  return kind == 'u' ? static_cast<double>(bits)
                     : static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

std::optional<NumberType> number_type_named(std::string_view name) {
  constexpr std::pair<NumberType, std::string_view> types[] = {{{'i', 1}, " char int8 signed_char "},
                                                               {{'u', 1}, " uchar uint8 unsigned_char "},
                                                               {{'i', 2}, " short int16 "},
                                                               {{'u', 2}, " ushort uint16 unsigned_short "},
                                                               {{'i', 4}, " int int32 vtkidtype vtktypeint32 "},
                                                               {{'u', 4}, " uint uint32 unsigned_int vtktypeuint32 "},
                                                               {{'i', 8}, " long int64 vtktypeint64 "},
                                                               {{'u', 8}, " uint64 unsigned_long vtktypeuint64 "},
                                                               {{'f', 4}, " float float32 "},
                                                               {{'f', 8}, " double float64 "}};
  for (const auto& [type, names] : types) {
    if (name.find(' ') == std::string_view::npos && names.find(' ' + lower_case(name) + ' ') != std::string_view::npos)
      return type;
  }
  return std::nullopt;
}

}  // namespace cellglass
