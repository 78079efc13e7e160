// Where NVRTC and NVIDIA's headers are: named by the user, installed beside the program, or where the build found them.
#pragma once

#include <filesystem>

namespace cellglass::lab {

/// CELLGLASS_NVRTC names another. If none is found, this is a bare name for the dynamic loader to look for.
std::filesystem::path find_nvrtc();

/// The folder of cuda_fp16.h. CELLGLASS_CUDA_HEADERS names another. Throws Error, with a remedy, if there is
/// none.
std::filesystem::path find_cuda_headers();

}  // namespace cellglass::lab
