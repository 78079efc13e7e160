// The layout of a GSD file, which its reader and its writer share. All numbers are little-endian.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/io/number_type.hpp"

namespace cellglass::gsd {

inline constexpr std::uint64_t magic = 0x65DF65DF65DF65DF;
inline constexpr std::size_t name_size = 64;

struct Header {
  std::uint64_t magic, index_location, index_entries, names_location, name_entries;
  std::uint32_t schema_version, gsd_version;  ///< the major number in the upper 16 bits
  std::array<char, name_size> application, schema;
  std::array<char, 80> reserved;
};

/// An entry of the index: where one array of one frame is.
struct Chunk {
  std::uint64_t frame, rows;
  std::int64_t location;
  std::uint32_t columns;
  std::uint16_t name;
  std::uint8_t type;  ///< 1 and on, in `types`
  std::uint8_t flags;
};
static_assert(sizeof(Header) == 256 && sizeof(Chunk) == 32);

inline constexpr auto types = std::to_array<NumberType>(
    {{'u', 1}, {'u', 2}, {'u', 4}, {'u', 8}, {'i', 1}, {'i', 2}, {'i', 4}, {'i', 8}, {'f', 4}, {'f', 8}, {'i', 1}});

/// The schema has a box round the origin, periodic on every axis, and positions in 32 bits. So our files also log the
/// positions as they were, and this: the box's lengths, tilt factors, origin and boundaries, and a checksum of the
/// schema's box and positions, by which a file that has been edited since is known.
inline constexpr const char* exact_box = "log/cellglass/box";
inline constexpr const char* exact_positions = "log/cellglass/position";
inline constexpr std::size_t exact_box_size = 13;
double checksum(std::span<const double> box, std::span<const double> positions);

}  // namespace cellglass::gsd
