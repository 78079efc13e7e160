// Sorts the cells of an 8 x 8 grid along a Hilbert curve, in scratch memory borrowed from the workspace.
#include <cstdio>

#include "engine/device/launch.hpp"
#include "engine/space/curves.hpp"

using namespace cellglass;

struct KeyOfCell {
  Curve curve;
  std::uint64_t* keys;
  Index* cells;

  CELLGLASS_HD void operator()(Index i) const {
    keys[i] = curve.key_of({static_cast<int>(i % 8), static_cast<int>(i / 8), 0});
    cells[i] = i;
  }
};

int main() {
  Device device;
  const Curve curve(CurveKind::hilbert, 2, {8, 8, 1});
  const auto keys = device.workspace().borrow<std::uint64_t>("keys", 128);
  const auto cells = device.workspace().borrow<Index>("cells", 128);
  launch(device, {"keys"}, 64, KeyOfCell{curve, keys.data(), cells.data()});
  sort(device, "sort", {keys.data(), cells.data(), keys.data() + 64, cells.data() + 64, 64, curve.bits()});

  Index last = 0;
  device.copy_now(&last, cells.data() + 127, sizeof last);
  std::printf("the curve ends in cell %u; at most %zu bytes were on loan\n", last,
              device.workspace().high_water_mark());
  return last == 7 || last == 56 ? 0 : 1;  // a corner next to the one it started in
}
