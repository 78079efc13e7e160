// How many warps of a kernel fit on one streaming multiprocessor (SM), from a card's published limits.
#pragma once

#include <algorithm>
#include <span>

#include "engine/core/parameters.hpp"

namespace cellglass {

/// The limits of one SM, from the table of compute capabilities in NVIDIA's CUDA C++ Programming Guide.
struct Card {
  const char* name;
  int major, minor;
  int warps, blocks;
  int shared_kib;

  static constexpr int registers = 65536;
  /// Bytes of shared memory that the system takes for each block, and the unit in which a block is given them.
  int reserved_bytes() const { return major >= 8 ? 1024 : 0; }
  int shared_unit() const { return major >= 8 ? 128 : 256; }
};

inline std::span<const Card> cards() {
  static constexpr Card all[] = {{"H100", 9, 0, 64, 32, 228},
                                 {"A100", 8, 0, 64, 32, 164},
                                 {"RTX 4090", 8, 9, 48, 24, 100},
                                 {"RTX 3060", 8, 6, 48, 16, 100},
                                 {"T4", 7, 5, 32, 16, 64}};
  return all;
}

struct Occupancy {
  Card card;
  int warps_per_block;
  /// The blocks that each limit would allow by itself.
  int by_warps, by_registers, by_shared_memory;

  /// An SM has four parts, each with a quarter of the registers, and gives a warp its registers 256 at a time.
  Occupancy(const Card& of, int threads, int registers, int shared_bytes)
      : card(of), warps_per_block((threads + 31) / 32), by_warps(card.warps / warps_per_block) {
    const auto rounded_up = [](int number, int unit) { return (number + unit - 1) / unit * unit; };
    by_registers = Card::registers / 4 / rounded_up(32 * registers, 256) * 4 / warps_per_block;
    const int bytes = rounded_up(shared_bytes + card.reserved_bytes(), card.shared_unit());
    by_shared_memory = bytes > 0 ? 1024 * card.shared_kib / bytes : card.blocks;
  }

  /// As a study's settings say, or with another size of block.
  explicit Occupancy(const Settings& study, int threads = 0)
      : Occupancy(cards()[study.get<std::size_t>("card")], threads > 0 ? threads : study.get<int>("block_size"),
                  study.get<int>("registers"), 1024 * study.get<int>("shared_kib")) {}

  int blocks() const { return std::min({card.blocks, by_warps, by_registers, by_shared_memory}); }
  int warps() const { return blocks() * warps_per_block; }
  double percent() const { return 100.0 * warps() / card.warps; }
};

}  // namespace cellglass
