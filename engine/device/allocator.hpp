// Hands out a back end's memory, and keeps account of it by label.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "engine/device/backend.hpp"

namespace cellglass {

struct MemoryUse {
  const char* label;
  std::size_t bytes;
};

/// The entry for `label`, added at the end if it is new.
MemoryUse& entry_for(std::vector<MemoryUse>& uses, const char* label);

class Allocator {
 public:
  struct Release {
    Allocator* allocator = nullptr;
    const char* label = nullptr;
    std::size_t bytes = 0;
    Memory where = Memory::device;

    void operator()(void* memory) const noexcept;
  };
  using Allocation = std::unique_ptr<void, Release>;

  explicit Allocator(Backend& backend) : backend_(backend) {}

  /// Zeroed memory with an address of its own, even for no elements. Throws CapacityError if it does not fit.
  Allocation allocate(const char* label, std::size_t count, std::size_t element_bytes, Memory where);

  /// Hands over device memory, to an owner that may outlive the allocator and be dropped on any thread.
  std::shared_ptr<void> disown(Allocation allocation);

  /// Device memory now held. A label whose buffers have all gone stays, with no bytes.
  std::span<const MemoryUse> uses() const { return uses_; }
  std::size_t bytes_in_use() const;
  /// The label of the allocation that holds an address, and the bytes from there to its end; none if it is not ours.
  MemoryUse rest_of_allocation(const void* address) const;
  /// How many allocations have ever been made. A running frame must not raise it.
  std::uint64_t allocations() const { return allocations_; }

 private:
  Backend& backend_;
  std::vector<MemoryUse> uses_;
  std::map<const void*, MemoryUse> live_;
  std::uint64_t allocations_ = 0;
};

}  // namespace cellglass
