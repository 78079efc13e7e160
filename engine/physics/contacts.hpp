// What a grain remembers of its contacts from one step to the next.
#pragma once

#include "engine/core/vector.hpp"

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

/// One grain's list while a step updates it. Lists lie far apart in memory, so each access is slow on a GPU. But a
/// grain meets its partners in much the same order in every step, so the list is kept in that order, and the entry that
/// should come next is loaded in advance.
class OpenContacts {
 public:
  CELLGLASS_HD explicit OpenContacts(Contacts& contacts) : list_(contacts.list) {}

  /// Reads the next entry. It comes before the rest, and may come again.
  CELLGLASS_HD void recall() { coming_ = entry(kept_); }

  /// Of a partner that this step has not met yet. A new partner's is the one after the last.
  CELLGLASS_HD int slot_of(std::uint32_t partner) const {
    int slot = kept_;
    for (std::uint32_t there = coming_.partner; there != partner && there != 0;) there = entry(++slot).partner;
    return slot;
  }

  CELLGLASS_HD Vec3 stretch_in(int slot) const {
    const Contacts::Contact contact = slot == kept_ ? coming_ : entry(slot);
    return contact.partner != 0 ? contact.stretch : Vec3();
  }

  /// It changes places with the entry that was expected. A new contact that finds the list full is not remembered.
  CELLGLASS_HD void keep(int slot, Contacts::Contact contact) {
    if (coming_.partner != contact.partner) {
      if (slot == Contacts::most) return;
      if (slot + 1 < Contacts::most && list_[slot].partner == 0) list_[slot + 1].partner = 0;
      list_[slot] = coming_;
    }
    coming_ = entry(kept_ + 1);
    list_[kept_++] = contact;
  }

  /// Ends the step. The contacts that have parted have been pushed to the end.
  CELLGLASS_HD void forget_the_rest() {
    if (coming_.partner != 0) list_[kept_].partner = 0;
  }

 private:
  CELLGLASS_HD Contacts::Contact entry(int slot) const {
    return slot < Contacts::most ? list_[slot] : Contacts::Contact{};
  }

  Contacts::Contact* list_;
  Contacts::Contact coming_{};
  int kept_ = 0;
};

}  // namespace cellglass
