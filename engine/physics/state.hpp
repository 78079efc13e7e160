// A simulation's whole state on the host, as a checkpoint holds it.
#pragma once

#include <string>
#include <vector>

#include "engine/physics/clock.hpp"
#include "engine/space/box.hpp"

namespace cellglass {

struct State {
  struct Attribute {
    std::string name;
    std::vector<std::byte> values;  ///< in id order
  };

  Box box;
  Clock clock;
  std::vector<Attribute> attributes;
  std::string model;  ///< empty if it is not known
};

}  // namespace cellglass
