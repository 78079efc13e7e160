#include "engine/lab/compiler.hpp"

#include <gmock/gmock.h>

namespace cellglass::lab {

TEST(Compiler, NamesAKernelAndItsParameters) {
  const CompiledFile file =
      compile("__global__ void scale(const float* in, float* out, int n) { out[n] = in[n] * M_PI; }");
  ASSERT_TRUE(file.findings.empty()) << file.findings[0].message;
  EXPECT_EQ(file.kernel("scale").parameters[0].name, "in");
  EXPECT_EQ(file.kernel("scale").parameters[0].type, "float const*");
}

}  // namespace cellglass::lab
