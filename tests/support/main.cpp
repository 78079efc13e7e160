#include <gtest/gtest.h>

#include <cstdlib>

int main(int argc, char** argv) {
  setenv("RC_PARAMS", "seed=20261 max_success=25", 0);  // seeded and quick, unless the caller asks for more
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
