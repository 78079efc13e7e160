#include "engine/device/workspace.hpp"

#include <algorithm>

namespace cellglass {

void* Workspace::take(const char* label, std::size_t bytes) {
  constexpr std::size_t alignment = 256;  // what cudaMalloc gives, and CUB expects
  constexpr std::size_t smallest_chunk = std::size_t{1} << 18;
  const std::size_t padded = (std::max<std::size_t>(bytes, 1) + alignment - 1) / alignment * alignment;

  Level level = level_;
  while (level.chunk < chunks_.size() && level.used + padded > chunks_[level.chunk].get_deleter().bytes) {
    ++level.chunk;
    level.used = 0;
  }
  if (level.chunk == chunks_.size()) {
    chunks_.push_back(allocator_.allocate("workspace", std::max(padded, smallest_chunk), 1, Memory::device));
  }
  level_ = {level.chunk, level.used + padded, level.lent + bytes};

  MemoryUse& mark = entry_for(marks_, label);
  mark.bytes = std::max(mark.bytes, bytes);
  high_water_ = std::max(high_water_, level_.lent);
  return static_cast<std::byte*>(chunks_[level.chunk].get()) + level.used;
}

}  // namespace cellglass
