// A move-only owner of an array in device memory, or in pinned host memory.
#pragma once

#include <cassert>
#include <span>
#include <vector>

#include "engine/device/device.hpp"

namespace cellglass {

/// Waits, and copies `count` elements out of device memory.
template <class T>
std::vector<std::remove_const_t<T>> download(Device& device, T* from, std::size_t count) {
  std::vector<std::remove_const_t<T>> values(count);
  device.copy_now(values.data(), from, count * sizeof(T));
  return values;
}

/// Waits, and copies one element out of device memory.
template <class T>
T read(Device& device, const T* from) {
  T value{};
  device.copy_now(&value, from, sizeof value);
  return value;
}

template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;

  /// Starts with every byte zero. The label names it in the memory panel.
  Buffer(Device& device, const char* label, std::size_t size, Memory where = Memory::device)
      : device_(&device), memory_(device.allocator().allocate(label, size, sizeof(T), where)), size_(size) {}

  Buffer(Device& device, const char* label, std::span<const T> values) : Buffer(device, label, values.size()) {
    upload(values);
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return memory_ ? size_ : 0; }
  std::size_t bytes() const { return size() * sizeof(T); }

  /// These wait for the queue.
  void upload(std::span<const T> values) {
    assert(values.size() <= size_);
    device_->copy_now(data(), values.data(), values.size_bytes());
  }
  void write(const T& first) { upload({&first, 1}); }
  std::vector<T> download() const { return cellglass::download(*device_, data(), size()); }
  T read(std::size_t index = 0) const { return cellglass::read(*device_, data() + index); }

  /// Empties it. The array lasts as long as the result does, whatever becomes of the device.
  std::shared_ptr<T> disown() {
    return memory_ ? std::static_pointer_cast<T>(device_->allocator().disown(std::move(memory_))) : nullptr;
  }

 private:
  Device* device_ = nullptr;
  Allocator::Allocation memory_;
  std::size_t size_ = 0;
};

}  // namespace cellglass
