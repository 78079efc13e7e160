// Deals 52 cards into 4 hands, in a table that starts with too few slots.
#include "engine/containers/slot_table.hpp"

#include <cstdio>

#include "engine/device/launch.hpp"

using namespace cellglass;

struct Deal {
  SlotTableView<Index, SlotLayout::slot_major> hands;
  CELLGLASS_HD void operator()(Index card, Alarm alarm) const { hands.add(card % 4, card, alarm); }
};

int main() {
  Device device;
  SlotTable<> hands(device, 4, 5);
  do {
    fill(device, "zero", hands.counts().data(), hands.cells(), 0);
    launch(device, {"deal"}, 52, Deal{hands.view<SlotLayout::slot_major>()});
  } while (hands.grow(device.take_fault()));

  std::printf("each hand has %u cards in %u slots\n", hands.counts().read(), hands.slots());
  return hands.counts().read() == 13 && hands.slots() >= 13 ? 0 : 1;
}
