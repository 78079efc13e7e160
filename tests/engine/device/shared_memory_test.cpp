#include "engine/device/shared_memory.hpp"

#include <gmock/gmock.h>

#ifdef CELLGLASS_CUDA
#include <cuda_occupancy.h>
#endif

namespace cellglass {
namespace {

TEST(SharedMemory, LeavesEveryCardItsBlocksAndSixtyKibOfCacheByCudasOccupancyCalculator) {
#ifdef CELLGLASS_CUDA
  struct Card {
    int capability, store_kib, most_shared_kib, threads, blocks;
  };
  // From the CUDA programming guide's tables of compute capabilities.
  for (const Card card : {Card{75, 96, 64, 1024, 2}, Card{80, 192, 164, 2048, 4}, Card{86, 128, 100, 1536, 3},
                          Card{89, 128, 100, 1536, 3}, Card{90, 256, 228, 2048, 4}, Card{100, 256, 228, 2048, 4},
                          Card{120, 128, 100, 1536, 3}}) {
    const int reserved = card.capability >= 80 ? 1024 : 0;
    cudaOccDeviceProp device;
    device.computeMajor = card.capability / 10;
    device.computeMinor = card.capability % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = card.threads;
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.numSms = 1;
    device.sharedMemPerBlock = 48 << 10;
    device.sharedMemPerMultiprocessor = card.most_shared_kib << 10;
    device.sharedMemPerBlockOptin = device.sharedMemPerMultiprocessor - reserved;
    device.reservedSharedMemPerBlock = reserved;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 256;
    kernel.numRegs = 64;
    kernel.sharedSizeBytes = sifting_bytes_for(card.capability);
    cudaOccDeviceState state;
    state.carveoutConfig = carve_out_for(sifting_bytes_for(card.capability) + reserved, card.most_shared_kib << 10);

    cudaOccResult occupancy{};
    std::size_t shared = 0;
    ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&occupancy, &device, &kernel, &state, 256, 0), CUDA_OCC_SUCCESS);
    ASSERT_EQ(cudaOccSMemPerMultiprocessor(&shared, &device, &state), CUDA_OCC_SUCCESS);
    EXPECT_EQ(occupancy.activeBlocksPerMultiprocessor, card.blocks) << card.capability;
    EXPECT_GE(card.store_kib - static_cast<int>(shared >> 10), 60) << card.capability;
  }
#else
  GTEST_SKIP() << "the occupancy calculator comes with CUDA";
#endif
}

}  // namespace
}  // namespace cellglass
