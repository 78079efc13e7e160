#include "engine/lab/compile/toolkit.hpp"

#include <cstdlib>
#include <vector>

#include "engine/core/errors.hpp"

#ifndef CELLGLASS_BUILT_NVRTC
#define CELLGLASS_BUILT_NVRTC ""
#define CELLGLASS_BUILT_CUDA_HEADERS ""
#endif

namespace cellglass::lab {
namespace {

std::filesystem::path installed_prefix() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path();
}

std::filesystem::path path_named_by(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

bool is_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

}  // namespace

std::filesystem::path find_nvrtc() {
  if (auto named = path_named_by("CELLGLASS_NVRTC"); !named.empty()) return named;
  const std::filesystem::path places[] = {installed_prefix() / "lib/libnvrtc.so.13", CELLGLASS_BUILT_NVRTC,
                                          "/usr/local/cuda/lib64/libnvrtc.so.13"};
  for (const auto& place : places) {
    if (is_file(place)) return place;
  }
  return "libnvrtc.so.13";
}

std::filesystem::path find_cuda_headers() {
  std::vector<std::filesystem::path> places{installed_prefix() / "share/cellglass/cuda/include",
                                            CELLGLASS_BUILT_CUDA_HEADERS, "/usr/local/cuda/include"};
  if (auto named = path_named_by("CELLGLASS_CUDA_HEADERS"); !named.empty()) places = {named};
  for (const auto& place : places) {
    if (!place.empty() && is_file(place / "cuda_fp16.h")) return place;
  }
  throw Error("this file needs NVIDIA's headers, which are not in " + places.front().string() +
              ". Install conda-forge's cuda-cudart-dev_linux-64 and cuda-cccl, or CUDA 13, and set "
              "CELLGLASS_CUDA_HEADERS to the folder of cuda_fp16.h");
}

}  // namespace cellglass::lab
