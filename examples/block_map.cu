// Adds up a mass and a momentum in two cells that are a million apart.
#include <cstdio>

#include "engine/containers/block_map_kernels.hpp"

using namespace cellglass;
using Map = BlockMap<float, float[3]>;

struct Deposit {
  Map::View map;

  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    const auto cell = map.insert({i % 2 == 0 ? 0 : 1'000'000, 0, 0}, alarm);
    cell.get<0>() = 1;
    cell.get<1>() = Vec3{0, 0, 2};
  }
};

struct LookUp {
  Map::View map;
  float* answer;
  CELLGLASS_HD void operator()(Index /*i*/) const { *answer = map[{1'000'000, 0, 0}].get<1>()[2]; }
};

int main() {
  Device device;
  Map map(device, 3, {.blocks = 2, .inserts = 100});
  launch(device, {"deposit"}, 100, Deposit{map.view()});
  flush(device, map, Combine::add);

  const Buffer<float> answer(device, "answer", 1);
  launch(device, {"look up"}, 1, LookUp{map.view(), answer.data()});
  std::printf("the far cell's momentum in z is %g\n", answer.read());
  return !device.take_fault() && answer.read() == 100 ? 0 : 1;
}
