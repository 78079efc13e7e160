#include "engine/lab/interpreter/coalescing.hpp"

#include <algorithm>
#include <bit>

#include "engine/lab/interpreter/ordering.hpp"

namespace cellglass::lab::detail {
namespace {

/// Writes each different `address >> shift` once, and returns how many there are.
int list_distinct(const ptx::Lanes& addresses, std::uint32_t lanes, int shift, ptx::Lanes& distinct) {
  int count = 0;
  bool is_rising = true;
  for_each_lane(lanes, [&](int lane) {
    const std::uint64_t unit = addresses[lane] >> shift;
    if (count > 0 && unit == distinct[count - 1]) return;
    is_rising &= count == 0 || unit > distinct[count - 1];
    if (is_rising || std::find(distinct.begin(), distinct.begin() + count, unit) == distinct.begin() + count)
      distinct[count++] = unit;
  });
  return count;
}

bool lanes_pair_up(const ptx::Lanes& addresses, std::uint32_t lanes, int apart) {
  bool do_so = true;
  for_each_lane(lanes, [&](int lane) {
    do_so &= (lanes >> (lane ^ apart) & 1) == 0 || addresses[lane] == addresses[lane ^ apart];
  });
  return do_so;
}

}  // namespace

int sectors_of(const ptx::Lanes& addresses, std::uint32_t lanes) {
  ptx::Lanes distinct;
  return list_distinct(addresses, lanes, 5, distinct);
}

int collisions_of(const ptx::Lanes& addresses, std::uint32_t lanes) {
  ptx::Lanes distinct;
  return std::popcount(lanes) - list_distinct(addresses, lanes, 0, distinct);
}

// A pass moves 128 bytes, so wide accesses are served a half or a quarter of the warp at a time. A load serves twice
// as many lanes if they share their addresses in pairs. Only lanes that are served together can conflict.
int bank_conflicts_of(const ptx::Lanes& addresses, std::uint32_t lanes, int width, bool loads) {
  const int unit = std::max(width, 4);
  int together = 128 / unit;
  if (loads && unit > 4 && (lanes_pair_up(addresses, lanes, 1) || lanes_pair_up(addresses, lanes, 2))) together *= 2;
  int conflicts = 0;
  for (int first = 0; first < 32; first += together) {
    ptx::Lanes distinct;
    const auto served = static_cast<std::uint32_t>(((std::uint64_t{1} << together) - 1) << first);
    const int count = list_distinct(addresses, lanes & served, std::countr_zero(static_cast<unsigned>(unit)), distinct);
    std::array<std::uint8_t, 32> in_bank{};
    int passes = 1;
    for (int k = 0; k < count; ++k) passes = std::max<int>(passes, ++in_bank[distinct[k] & (128 / unit - 1)]);
    conflicts += passes - 1;
  }
  return conflicts;
}

}  // namespace cellglass::lab::detail
