// Launches kernels that the tests have exported, and prints each one's answer. It knows nothing of the lab, so that
// the two cannot share a mistake. Run it in the exported folder, with lines of a .launches file on standard input.
#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <string>
#include <vector>

static void check(CUresult result, const std::string& doing) {
  if (result == CUDA_SUCCESS) return;
  const char* name = "an unknown error";
  cuGetErrorName(result, &name);
  std::fprintf(stderr, "%s: %s\n", doing.c_str(), name);
  std::exit(1);
}

/// The first `kept` words, or else the FNV-1a hash of all of them.
static void print_answer(const std::string& kernel, const std::vector<std::uint32_t>& words, unsigned kept) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const std::uint32_t word : words) hash = (hash ^ word) * 0x100000001B3;
  std::printf("%s", kernel.c_str());
  if (kept == 0) std::printf(" %lx", hash);
  for (unsigned k = 0; k < kept; ++k) std::printf(" %x", words[k]);
  std::printf("\n");
}

int main() {
  std::vector<std::uint32_t> input;
  std::ifstream numbers("input.txt");
  for (std::uint32_t word; numbers >> word;) input.push_back(word);
  const std::size_t bytes = input.size() * sizeof input[0];

  CUcontext context;
  check(cuInit(0), "starting CUDA");
  check(cuDevicePrimaryCtxRetain(&context, 0), "making a context");
  check(cuCtxSetCurrent(context), "using the context");

  std::map<std::string, CUmodule> modules;
  std::string file, kernel, tool, entry;
  unsigned grid[3], block[3], shared, n, kept, is_unset;
  while (std::cin >> file >> kernel >> tool >> entry >> grid[0] >> grid[1] >> grid[2] >> block[0] >> block[1] >>
         block[2] >> shared >> n >> kept >> is_unset) {
    if (modules.count(file) == 0) check(cuModuleLoad(&modules[file], file.c_str()), file);
    CUfunction function;
    CUdeviceptr in, out;
    check(cuModuleGetFunction(&function, modules[file], entry.c_str()), kernel);
    check(cuMemAlloc(&in, bytes), kernel);
    check(cuMemAlloc(&out, bytes), kernel);
    check(cuMemcpyHtoD(in, input.data(), bytes), kernel);
    if (is_unset == 0) check(cuMemsetD8(out, 0, bytes), kernel);
    void* arguments[] = {&in, &out, &n};
    check(cuLaunchKernel(function, grid[0], grid[1], grid[2], block[0], block[1], block[2], shared, nullptr, arguments,
                         nullptr),
          kernel);
    check(cuCtxSynchronize(), kernel);
    std::vector<std::uint32_t> output(input.size());
    if (is_unset == 0) check(cuMemcpyDtoH(output.data(), out, bytes), kernel);
    print_answer(kernel, output, kept);
    std::ofstream(kernel + ".gpu", std::ios::binary).write(reinterpret_cast<const char*>(output.data()), bytes);
    check(cuMemFree(in), kernel);
    check(cuMemFree(out), kernel);
  }
}
