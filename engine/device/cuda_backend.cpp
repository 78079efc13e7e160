// The CUDA back end: one stream, events for clocks, graphs for replay, and NVTX ranges for profilers.
#include <nvtx3/nvToolsExt.h>

#include <utility>

#include "engine/core/text.hpp"
#include "engine/device/backend.hpp"
#include "engine/device/cub_algorithms.hpp"
#include "engine/device/cub_short_scan.hpp"
#include "engine/device/cuda_check.hpp"
#include "engine/device/shared_memory.hpp"

namespace cellglass {
namespace {

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};

template <class Handle, auto destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<destroy>>;

class CudaMarker final : public Marker {
 public:
  explicit CudaMarker(Stream stream) : stream_(stream) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "create event");
    event_.reset(event);
  }

  void place() override { check_cuda(cudaEventRecord(event_.get(), stream_), "record event"); }

  bool passed() const override {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status != cudaErrorNotReady) check_cuda(status, "query event");
    return status == cudaSuccess;
  }

  void wait() const override { check_cuda(cudaEventSynchronize(event_.get()), "wait for event"); }

  double microseconds_since(const Marker& earlier) const override {
    float milliseconds = 0;
    cudaEvent_t start = dynamic_cast<const CudaMarker&>(earlier).event_.get();
    check_cuda(cudaEventElapsedTime(&milliseconds, start, event_.get()), "read event");
    return milliseconds * 1e3;
  }

 private:
  Stream stream_;
  Owned<cudaEvent_t, cudaEventDestroy> event_;
};

/// The name of the current GPU, or the reason that it cannot be used.
std::string find_usable_gpu() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw DeviceError("no NVIDIA driver is installed; CUDA needs an NVIDIA GPU and driver 580 or later");
  int device = 0;
  const cudaError_t status = cudaGetDevice(&device);
  cudaGetLastError();
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError(concatenated("the NVIDIA driver supports only CUDA ", driver / 1000, ".", driver % 1000 / 10,
                                   "; install driver 580 or later"));
  }
  if (status != cudaSuccess) {
    throw DeviceError(concatenated(cudaGetErrorString(status),
                                   "; see whether nvidia-smi lists a GPU, and CUDA_VISIBLE_DEVICES hides it"));
  }
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, device), "read GPU properties");
  std::string name = static_cast<const char*>(properties.name);
  const int architecture = properties.major * 10 + properties.minor;
  if (architecture < 75) throw DeviceError(name + " is too old; CUDA 13 needs a Turing card (2018) or later");
  check_cuda(cudaSetDevice(device), "start the GPU");
  if (!has_code_for_this_gpu()) {
    throw DeviceError(concatenated("this build has no code for ", name, "; rebuild with CUDAARCHS=", architecture));
  }
  return name;
}

int attribute_of_gpu(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check_cuda(cudaGetDevice(&device), "read GPU properties");
  check_cuda(cudaDeviceGetAttribute(&value, attribute, device), "read GPU properties");
  return value;
}

/// Memory that is freed to it is handed out again in microseconds, with no wait. Null if the GPU has no pools.
Owned<cudaMemPool_t, cudaMemPoolDestroy> make_pool() {
  if (attribute_of_gpu(cudaDevAttrMemoryPoolsSupported) == 0) return nullptr;
  cudaMemPoolProps properties{.allocType = cudaMemAllocationTypePinned, .location = {cudaMemLocationTypeDevice}};
  check_cuda(cudaGetDevice(&properties.location.id), "create memory pool");
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties), "create memory pool");
  Owned<cudaMemPool_t, cudaMemPoolDestroy> owned(pool);
  std::uint64_t most_kept = 1 << 30;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &most_kept), "create memory pool");
  return owned;
}

class CudaBackend final : public Backend {
 public:
  CudaBackend(Stream stream, bool pooled) : name_(find_usable_gpu()), first_stream_(stream), stream_(stream) {
    if (pooled) pool_ = make_pool();
    if (stream_ == nullptr) {
      check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "create stream");
      own_stream_.reset(first_stream_ = stream_);
    }
    void* board = nullptr;
    check_cuda(cudaMalloc(&board, sizeof(ScanBoard)), "allocate");
    scan_board_.reset(static_cast<ScanBoard*>(board));
    check_cuda(cudaMemsetAsync(board, 0, sizeof(ScanBoard), stream_), "clear new memory");
  }

  std::string name() const override { return name_; }
  Hardware hardware() const override { return hardware_; }
  Stream stream() const override { return stream_; }
  void use_stream(Stream stream) override {
    check_cuda(cudaStreamSynchronize(std::exchange(stream_, stream != nullptr ? stream : first_stream_)),
               "wait for the GPU");
  }

  void* allocate(std::size_t bytes, Memory where) override {
    void* memory = nullptr;
    const cudaError_t status = where == Memory::pinned ? cudaMallocHost(&memory, bytes)
                               : pool_                 ? cudaMallocFromPoolAsync(&memory, bytes, pool_.get(), stream_)
                                                       : cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      return nullptr;
    }
    check_cuda(status, "allocate");
    if (where != Memory::uncleared) check_cuda(cudaMemsetAsync(memory, 0, bytes, stream_), "clear new memory");
    if (where == Memory::pinned) wait();
    return memory;
  }

  void release(void* memory, std::size_t /*bytes*/, Memory where) noexcept override {
    if (pool_ && where != Memory::pinned) {
      cudaFreeAsync(memory, stream_);
    } else {
      cudaStreamSynchronize(stream_);
      where == Memory::pinned ? cudaFreeHost(memory) : cudaFree(memory);
    }
  }

  // Any stream may be using it by then, and cudaFree does not wait for memory from a pool.
  std::function<void(void*)> disown(std::size_t /*bytes*/) override {
    int gpu = 0;
    check_cuda(cudaGetDevice(&gpu), "read GPU properties");
    return [gpu](void* memory) {
      const CurrentGpu current(gpu);
      cudaDeviceSynchronize();
      cudaFree(memory);
    };
  }

  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "read free memory");
    std::uint64_t reserved = 0;
    std::uint64_t used = 0;
    if (pool_) {
      check_cuda(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &reserved),
                 "read free memory");
      check_cuda(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrUsedMemCurrent, &used), "read free memory");
    }
    return free + reserved - used;
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_), "copy");
  }

  void wait() override { check_cuda(cudaStreamSynchronize(stream_), "wait for the GPU"); }
  std::unique_ptr<Marker> make_marker() override { return std::make_unique<CudaMarker>(stream_); }

  std::function<void()> capture(std::function<void()> enqueue) override {
    check_cuda(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed), "begin graph");
    cudaGraph_t graph = nullptr;
    try {
      enqueue();
    } catch (...) {
      if (cudaStreamEndCapture(stream_, &graph) == cudaSuccess) cudaGraphDestroy(graph);
      throw;
    }
    check_cuda(cudaStreamEndCapture(stream_, &graph), "end graph");
    const Owned<cudaGraph_t, cudaGraphDestroy> owned_graph(graph);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph), "instantiate graph");
    return [owned = std::shared_ptr<CUgraphExec_st>(executable, cudaGraphExecDestroy), stream = stream_] {
      check_cuda(cudaGraphLaunch(owned.get(), stream), "launch graph");
    };
  }

  void enter_range(const char* label) override { nvtxRangePushA(label); }
  void leave_range() override { nvtxRangePop(); }

  void scan(Workspace& workspace, Gate gate, const ScanArrays<std::uint32_t>& arrays) override {
    if (!try_short_scan(stream_, gate, arrays, scan_board_.get())) cub_scan(workspace, stream_, gate, arrays);
  }
  void scan(Workspace& workspace, Gate gate, const ScanArrays<std::uint64_t>& arrays) override {
    cub_scan(workspace, stream_, gate, arrays);
  }
  void sort(Workspace& workspace, const SortArrays<std::uint32_t>& arrays) override {
    cub_sort(workspace, stream_, arrays);
  }
  void sort(Workspace& workspace, const SortArrays<std::uint64_t>& arrays) override {
    cub_sort(workspace, stream_, arrays);
  }

 private:
  std::string name_;
  Hardware hardware_{attribute_of_gpu(cudaDevAttrMultiProcessorCount),
                     attribute_of_gpu(cudaDevAttrMaxThreadsPerMultiProcessor),
                     static_cast<std::size_t>(attribute_of_gpu(cudaDevAttrL2CacheSize))};
  Stream first_stream_, stream_;
  Owned<cudaStream_t, cudaStreamDestroy> own_stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
  Owned<ScanBoard*, cudaFree> scan_board_;
};

}  // namespace

void leave_room_for_cache(const void* kernel, int blocks) {
  cudaFuncAttributes attributes{};
  check_cuda(cudaFuncGetAttributes(&attributes, kernel), "size shared memory");
  if (attributes.sharedSizeBytes == 0) return;
  const int percent = carve_out_for(
      static_cast<int>(attributes.sharedSizeBytes) + attribute_of_gpu(cudaDevAttrReservedSharedMemoryPerBlock),
      attribute_of_gpu(cudaDevAttrMaxSharedMemoryPerMultiprocessor), blocks);
  check_cuda(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, percent),
             "size shared memory");
}

std::unique_ptr<Backend> make_cuda_backend(Stream stream, bool pooled) {
  return std::make_unique<CudaBackend>(stream, pooled);
}

}  // namespace cellglass
