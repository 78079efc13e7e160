// What a kernel asks of a GPU, counted from its PTX. A request is one instruction of one warp.
#pragma once

#include <array>
#include <cstdint>

namespace cellglass::lab {

struct Costs {
  std::uint64_t global_load_requests = 0, global_load_sectors = 0;  ///< a sector is 32 bytes
  std::uint64_t global_store_requests = 0, global_store_sectors = 0;
  std::uint64_t shared_load_requests = 0, shared_load_conflicts = 0;  ///< a conflict is one extra pass
  std::uint64_t shared_store_requests = 0, shared_store_conflicts = 0;
  /// For each lane. A collision is a lane that names the same address as a lower lane of its request.
  std::uint64_t global_atomics = 0, global_atomic_collisions = 0;
  std::uint64_t shared_atomics = 0, shared_atomic_collisions = 0;
  std::uint64_t warp_instructions = 0;
  std::uint64_t thread_instructions = 0;  ///< the active lanes of all those

  /// Of 32, in the average instruction.
  double lanes_active() const {
    return warp_instructions > 0 ? static_cast<double>(thread_instructions) / static_cast<double>(warp_instructions)
                                 : 0;
  }
  Costs& operator+=(const Costs& other);
};

struct CostCounter {
  const char* name;
  std::uint64_t Costs::* count;
};

inline constexpr std::array<CostCounter, 14> cost_counters{{
    {"global_load_requests", &Costs::global_load_requests},
    {"global_load_sectors", &Costs::global_load_sectors},
    {"global_store_requests", &Costs::global_store_requests},
    {"global_store_sectors", &Costs::global_store_sectors},
    {"shared_load_requests", &Costs::shared_load_requests},
    {"shared_load_conflicts", &Costs::shared_load_conflicts},
    {"shared_store_requests", &Costs::shared_store_requests},
    {"shared_store_conflicts", &Costs::shared_store_conflicts},
    {"global_atomics", &Costs::global_atomics},
    {"global_atomic_collisions", &Costs::global_atomic_collisions},
    {"shared_atomics", &Costs::shared_atomics},
    {"shared_atomic_collisions", &Costs::shared_atomic_collisions},
    {"warp_instructions", &Costs::warp_instructions},
    {"thread_instructions", &Costs::thread_instructions},
}};

inline Costs& Costs::operator+=(const Costs& other) {
  for (const CostCounter& counter : cost_counters) this->*counter.count += other.*counter.count;
  return *this;
}

}  // namespace cellglass::lab
