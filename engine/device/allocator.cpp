#include "engine/device/allocator.hpp"

#include <algorithm>
#include <string_view>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

MemoryUse& entry_for(std::vector<MemoryUse>& uses, const char* label) {
  const auto found = std::ranges::find(uses, std::string_view(label), &MemoryUse::label);
  return found != uses.end() ? *found : uses.emplace_back(MemoryUse{label, 0});
}

void Allocator::Release::operator()(void* memory) const noexcept {
  allocator->live_.erase(memory);
  allocator->backend_.release(memory, bytes, where);
  if (where != Memory::pinned) entry_for(allocator->uses_, label).bytes -= bytes;
}

Allocator::Allocation Allocator::allocate(const char* label, std::size_t count, std::size_t element_bytes,
                                          Memory where) {
  const double wanted = static_cast<double>(count) * static_cast<double>(element_bytes);
  const std::size_t bytes = std::max<std::size_t>(count, 1) * element_bytes;
  void* memory = wanted < 0x1p62 ? backend_.allocate(bytes, where) : nullptr;
  if (memory == nullptr) {
    throw CapacityError(concatenated("out of memory: '", label, "' needs ", as_bytes(wanted), ", and ",
                                     as_bytes(static_cast<double>(backend_.free_bytes())), " is free (",
                                     backend_.name(), ")"));
  }
  ++allocations_;
  live_[memory] = {label, count * element_bytes};
  if (where != Memory::pinned) entry_for(uses_, label).bytes += bytes;
  return {memory, Release{this, label, bytes, where}};
}

std::shared_ptr<void> Allocator::disown(Allocation allocation) {
  const Release& release = allocation.get_deleter();
  live_.erase(allocation.get());
  entry_for(uses_, release.label).bytes -= release.bytes;
  return {allocation.release(), backend_.disown(release.bytes)};
}

MemoryUse Allocator::rest_of_allocation(const void* address) const {
  const auto after = live_.upper_bound(address);
  if (after == live_.begin()) return {"", 0};
  const auto& [start, use] = *std::prev(after);
  const std::size_t skipped = reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start);
  return skipped == 0 || skipped < use.bytes ? MemoryUse{use.label, use.bytes - skipped} : MemoryUse{"", 0};
}

std::size_t Allocator::bytes_in_use() const {
  std::size_t total = 0;
  for (const MemoryUse& use : uses_) total += use.bytes;
  return total;
}

}  // namespace cellglass
