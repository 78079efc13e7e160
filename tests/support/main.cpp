#include <gtest/gtest.h>

#include <cstdlib>

#include "engine/lab/compiler.hpp"

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string_view("lab-worker")) return cellglass::lab::serve_as_worker();
  setenv("RC_PARAMS", "seed=20261 max_success=25", 0);  // seeded and quick, unless the caller asks for more
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
