// What a grain remembers of its contacts from one step to the next.
#pragma once

#include "engine/core/vector.hpp"
#include "engine/device/cache_hints.hpp"

namespace cellglass {

/// How far each contact's tangential spring has stretched. Equal spheres can touch twelve others.
struct Contacts {
  static constexpr int most = 12;
  struct alignas(16) Contact {
    Vec3 stretch;
    std::uint32_t partner;  ///< a grain's id plus one, or a wall counted down from the top; zero ends the list
  };
  Contact list[most];
};

/// One grain's list while a step updates it. Lists lie far apart in memory, so each access is slow on a GPU: the
/// first partners are searched in registers, and a contact that lasts is rewritten where it is.
class OpenContacts {
 public:
  CELLGLASS_HD explicit OpenContacts(Contacts& contacts) : list_(contacts.list) {
    prefetch(list_);
    prefetch(list_ + in_registers - 1);
  }

  /// Reads the partners. It comes before the rest, and may come again.
  CELLGLASS_HD void recall() {
    count_ = 0;
    CELLGLASS_UNROLL
    for (int k = 0; k < in_registers; ++k) {
      const std::uint32_t partner = list_[k].partner;
      partners_[k] = count_ == k ? partner : 0;
      count_ += partners_[k] != 0 ? 1 : 0;
    }
    while (count_ >= in_registers && count_ < Contacts::most && list_[count_].partner != 0) ++count_;
  }

  /// A new partner's is the one after the last.
  CELLGLASS_HD int slot_of(std::uint32_t partner) const {
    int slot = min(count_, in_registers);
    CELLGLASS_UNROLL
    for (int k = 0; k < in_registers; ++k) slot = partners_[k] == partner ? k : slot;
    while (slot >= in_registers && slot < count_ && list_[slot].partner != partner) ++slot;
    return slot;
  }

  CELLGLASS_HD Vec3 stretch_in(int slot) const {
    if (slot == count_) return {};
    const Contacts::Contact contact = list_[slot];
    return contact.stretch;
  }

  /// A new contact that finds the list full is not remembered.
  CELLGLASS_HD void keep(int slot, Contacts::Contact contact) {
    if (slot == Contacts::most) return;
    list_[slot] = contact;
    kept_ |= 1U << slot;
    if (slot < count_) return;
    ++count_;
    if (count_ < Contacts::most) list_[count_].partner = 0;
  }

  /// Ends the step. The last entries move down into the places of the contacts that have parted.
  CELLGLASS_HD void forget_the_rest() {
    for (std::uint32_t parted = ~kept_ & ((1U << count_) - 1); parted != 0;) {
      const int slot = highest_bit(parted);
      parted ^= 1U << slot;
      list_[slot] = list_[--count_];
      list_[count_].partner = 0;
    }
  }

 private:
  static constexpr int in_registers = 8;  ///< few grains have more contacts

  Contacts::Contact* list_;
  std::uint32_t partners_[in_registers] = {};
  std::uint32_t kept_ = 0;  ///< a bit for each slot
  int count_ = 0;
};

}  // namespace cellglass
