#include "engine/physics/contacts.hpp"

#include <gtest/gtest.h>

#include <map>

#include "engine/core/random.hpp"

namespace cellglass {
namespace {

/// Each partner's stretch along x.
using Stretches = std::map<std::uint32_t, float>;

Stretches stretches_in(const Contacts& contacts) {
  Stretches found;
  for (const Contacts::Contact& contact : contacts.list) {
    if (contact.partner == 0) break;
    EXPECT_TRUE(found.emplace(contact.partner, contact.stretch.x).second) << "listed twice";
  }
  return found;
}

/// One step, which adds 1 to the stretch of each.
void touch_each(Contacts& contacts, const std::vector<std::uint32_t>& partners) {
  OpenContacts open(contacts);
  open.recall();
  for (const std::uint32_t partner : partners) {
    if (partner == 7) open.recall();
    const int slot = open.slot_of(partner);
    open.keep(slot, {open.stretch_in(slot) + Vec3{1, 0, 0}, partner});
  }
  open.forget_the_rest();
}

TEST(ContactLists, RememberEachPartnerForAsLongAsItTouches) {
  Contacts contacts{};
  for (std::uint32_t k = 1; k < Contacts::most; ++k) contacts.list[k] = {{99, 0, 0}, k};  // beyond the end, so ignored
  Stretches expected;
  Random random(1, 0);
  for (int step = 0; step < 2000; ++step) {
    const float share = random.uniform();
    const auto first = static_cast<std::uint32_t>(random.bits() % Contacts::most);
    std::vector<std::uint32_t> partners;
    Stretches next;
    for (std::uint32_t k = 0; k < Contacts::most; ++k) {
      if (random.uniform() > share) continue;
      partners.push_back((first + k) % Contacts::most + 1);
      next[partners.back()] = expected[partners.back()] + 1;
    }
    expected = next;
    touch_each(contacts, partners);
    ASSERT_EQ(stretches_in(contacts), expected) << step;
  }
}

TEST(ContactLists, KeepTheOldestWhenTooManyTouch) {
  Contacts contacts{};
  touch_each(contacts, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  touch_each(contacts, {20, 21, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
  Stretches expected{{20, 1}};
  for (std::uint32_t partner = 1; partner <= 11; ++partner) expected[partner] = 2;
  EXPECT_EQ(stretches_in(contacts), expected);
}

}  // namespace
}  // namespace cellglass
