// One arena that lends typed scratch memory, so that a running frame allocates nothing.
#pragma once

#include "engine/device/allocator.hpp"

namespace cellglass {

/// Loans are returned in the reverse of the order they were made in, which scopes see to. Work runs in queue order,
/// so a loan may end as soon as its kernels are queued. Memory is never moved or freed, so graphs may keep addresses.
class Workspace {
  struct Level {
    std::size_t chunk = 0, used = 0, lent = 0;
  };

 public:
  template <class T>
  class Loan {
   public:
    Loan(Workspace& workspace, const char* label, std::size_t count)
        : workspace_(workspace),
          before_(workspace.level_),
          data_(static_cast<T*>(workspace.take(label, count * sizeof(T)))),
          size_(count) {}
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { workspace_.level_ = before_; }

    T* data() const { return data_; }
    std::size_t size() const { return size_; }

   private:
    Workspace& workspace_;
    Level before_;
    T* data_;
    std::size_t size_;
  };

  explicit Workspace(Allocator& allocator) : allocator_(allocator) {}

  /// Device memory with whatever the last borrower left in it. A device scalar is a loan of one.
  template <class T>
  Loan<T> borrow(const char* label, std::size_t count = 1) {
    return {*this, label, count};
  }

  /// The largest loan made under each label.
  std::span<const MemoryUse> high_water_marks() const { return marks_; }
  /// The most that has been on loan at once.
  std::size_t high_water_mark() const { return high_water_; }

 private:
  void* take(const char* label, std::size_t bytes);

  Allocator& allocator_;
  std::vector<Allocator::Allocation> chunks_;
  Level level_;
  std::vector<MemoryUse> marks_;
  std::size_t high_water_ = 0;
};

}  // namespace cellglass
