// Kernels of seeded random arithmetic on edge values, which have no undefined behaviour and one exact answer.
#pragma once

#include <string>

namespace cellglass::lab {

/// A file of specimens, in which every operation that the generator knows occurs several times.
std::string random_kernels();

}  // namespace cellglass::lab
