// The kernel lab's fuzz targets. Each throws InputError for an input that it refuses.
#pragma once

#include <string_view>

namespace cellglass::lab {

/// Reads the module, and runs its first kernels under small limits.
void fuzz_ptx(std::string_view text);
/// Reads an exercise.toml, and sets up its first cases.
void fuzz_exercise(std::string_view text);

}  // namespace cellglass::lab
