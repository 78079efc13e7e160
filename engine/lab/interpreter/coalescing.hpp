// What one request of a warp costs, from its lanes' addresses.
#pragma once

#include "engine/lab/ptx/arithmetic.hpp"

namespace cellglass::lab::detail {

/// The distinct 32-byte sectors. Each lane's access must be aligned to its width, of 32 bytes or less.
int sectors_of(const ptx::Lanes& addresses, std::uint32_t lanes);
/// The extra passes through the 32 banks of 4 bytes.
int bank_conflicts_of(const ptx::Lanes& addresses, std::uint32_t lanes, int width, bool loads);
/// The lanes that name the same address as a lower one.
int collisions_of(const ptx::Lanes& addresses, std::uint32_t lanes);

}  // namespace cellglass::lab::detail
