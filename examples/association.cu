// Groups the numbers below 100 by their last digit.
#include <cstdio>

#include "engine/containers/associate.hpp"

using namespace cellglass;

struct LastDigit {
  CELLGLASS_HD Index operator()(Index number) const { return number % 10; }
};

int main() {
  Device device;
  Association<> digits(device, 10, 16);  // too small on purpose: it grows, and is built again
  associate_and_grow(device, digits, 100, LastDigit{});

  const std::vector<std::uint32_t> offsets = digits.offsets().download();
  std::printf("%u numbers end in 7, from content[%u] on\n", offsets[8] - offsets[7], offsets[7]);
  return offsets[7] == 70 && offsets[8] == 80 ? 0 : 1;
}
