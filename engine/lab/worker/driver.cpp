// The worker's side of run_natively(). It names the driver's functions itself, so that it builds with no CUDA header.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <deque>

#include "engine/lab/worker/jobs.hpp"

namespace cellglass::lab {
namespace {

using Handle = void*;  ///< of a context, a module, a function, a stream or an event
using DeviceAddress = unsigned long long;
constexpr Handle default_stream = nullptr;

/// The first GPU, with its context current. The worker's end frees all that is made on it.
class Driver {
 public:
  Driver() {
    try {
      call("cuInit", 0U);
      call("cuDeviceGet", &device_, 0);
    } catch (const Error& error) {
      throw Unavailable(error.what());
    }
  }

  void open_context() const {
    try {
      Handle context = nullptr;
      call("cuDevicePrimaryCtxRetain", &context, device_);
      call("cuCtxSetCurrent", context);
    } catch (const Error& error) {
      throw Unavailable(error.what());
    }
  }

  template <class... Arguments>
  bool succeeds(const char* function, Arguments... arguments) const {
    return library_.call(function, arguments...) == 0;
  }

  /// Throws Error, with the driver's name and words for the failure.
  template <class... Arguments>
  void call(const char* function, Arguments... arguments) const {
    const int status = library_.call(function, arguments...);
    if (status == 0) return;
    const char *name = nullptr, *words = nullptr;
    library_.call("cuGetErrorName", status, &name);
    library_.call("cuGetErrorString", status, &words);
    if (name == nullptr || words == nullptr) throw Error("error " + std::to_string(status) + " in " + function);
    throw Error(std::string(words) + " (" + name + " in " + function + ")");
  }

  int architecture() const {
    constexpr int major_attribute = 75, minor_attribute = 76;
    int major = 0, minor = 0;
    call("cuDeviceGetAttribute", &major, major_attribute, device_);
    call("cuDeviceGetAttribute", &minor, minor_attribute, device_);
    return 10 * major + minor;
  }

  std::string name() const {
    std::array<char, 256> text{};
    call("cuDeviceGetName", text.data(), static_cast<int>(text.size() - 1), device_);
    return text.data();
  }

 private:
  SharedLibrary library_{"libcuda.so.1"};
  int device_ = 0;
};

struct DeviceArray {
  std::string_view given;
  DeviceAddress address = 0;
};

struct DeviceLaunch {
  Handle function = nullptr;
  std::array<unsigned, 6> shape{};  ///< the grid, then the block
  unsigned shared_bytes = 0;
  std::vector<std::string> arguments;
};

Handle load_module(const Driver& driver, const std::string& ptx) {
  std::array<char, 1024> log{};
  std::array<int, 2> options{5, 6};  // the buffer for errors, and its size
  std::array<std::uintptr_t, 2> values{reinterpret_cast<std::uintptr_t>(log.data()), log.size() - 1};
  Handle module = nullptr;
  try {
    driver.call("cuModuleLoadDataEx", &module, ptx.c_str(), 2U, options.data(), values.data());
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + ": " + log.data());
  }
  return module;
}

std::vector<DeviceArray> allocate_arrays(const Driver& driver, MessageReader& request) {
  std::vector<DeviceArray> arrays(request.number());
  for (DeviceArray& array : arrays) {
    array.given = request.text();
    // The driver refuses to allocate nothing.
    driver.call("cuMemAlloc_v2", &array.address, std::max<std::size_t>(array.given.size(), 1));
  }
  return arrays;
}

/// The __device__ variables, with the values that they have now. `values` keeps those alive.
std::vector<DeviceArray> module_variables(const Driver& driver, Handle module, const std::vector<std::string>& names,
                                          std::deque<std::string>& values) {
  std::vector<DeviceArray> variables;
  for (const std::string& name : names) {
    DeviceAddress address = 0;
    std::size_t size = 0;
    // The driver drops a variable that no kernel uses.
    if (!driver.succeeds("cuModuleGetGlobal_v2", &address, &size, module, name.c_str()) || size == 0) continue;
    std::string& value = values.emplace_back(size, '\0');
    driver.call("cuMemcpyDtoH_v2", value.data(), address, size);
    variables.push_back({value, address});
  }
  return variables;
}

DeviceLaunch read_launch(const Driver& driver, Handle module, const std::vector<DeviceArray>& arrays,
                         MessageReader& request) {
  DeviceLaunch launch;
  driver.call("cuModuleGetFunction", &launch.function, module, std::string(request.text()).c_str());
  for (unsigned& extent : launch.shape) extent = request.number<unsigned>();
  launch.shared_bytes = request.number<unsigned>();
  // Static and dynamic shared memory together may pass 48 KiB only by asking.
  constexpr int most_dynamic_shared_bytes = 8;
  if (launch.shared_bytes > 0) {
    int allowed = 0;
    driver.call("cuFuncGetAttribute", &allowed, most_dynamic_shared_bytes, launch.function);
    const auto wanted = static_cast<int>(launch.shared_bytes);
    if (wanted > allowed) driver.call("cuFuncSetAttribute", launch.function, most_dynamic_shared_bytes, wanted);
  }
  launch.arguments.resize(request.number());
  for (std::string& argument : launch.arguments) {
    if (request.number<bool>()) {
      const DeviceAddress address = arrays.at(request.number()).address;
      argument.assign(reinterpret_cast<const char*>(&address), sizeof address);
    } else {
      argument = request.text();
    }
  }
  return launch;
}

/// Restores the arrays, makes every launch, and returns the microseconds that the launches took.
double launch_all(const Driver& driver, const std::vector<DeviceArray>& arrays, std::vector<DeviceLaunch>& launches) {
  for (const DeviceArray& array : arrays) {
    if (!array.given.empty()) driver.call("cuMemcpyHtoD_v2", array.address, array.given.data(), array.given.size());
  }
  Handle start = nullptr, stop = nullptr;
  driver.call("cuEventCreate", &start, 0U);
  driver.call("cuEventCreate", &stop, 0U);
  driver.call("cuCtxSynchronize");
  driver.call("cuEventRecord", start, default_stream);
  for (DeviceLaunch& launch : launches) {
    std::vector<void*> pointers(launch.arguments.size());
    for (std::size_t k = 0; k < pointers.size(); ++k) pointers[k] = launch.arguments[k].data();
    const auto& shape = launch.shape;
    driver.call("cuLaunchKernel", launch.function, shape[0], shape[1], shape[2], shape[3], shape[4], shape[5],
                launch.shared_bytes, default_stream, pointers.data(), static_cast<void**>(nullptr));
  }
  driver.call("cuEventRecord", stop, default_stream);
  driver.call("cuCtxSynchronize");
  float milliseconds = 0;
  driver.call("cuEventElapsedTime", &milliseconds, start, stop);
  return 1000.0 * milliseconds;
}

}  // namespace

MessageWriter serve_describe_gpu() { return MessageWriter().number(ReplyStatus::done).number(Driver().architecture()); }

MessageWriter serve_run_on_gpu(MessageReader& request) {
  // What a kernel printed is not lost if a later one fails.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const Driver driver;
  driver.open_context();
  Handle module = load_module(driver, std::string(request.text()));
  std::deque<std::string> declared_values;
  std::vector<DeviceArray> state = module_variables(driver, module, request.texts(), declared_values);
  const std::vector<DeviceArray> arrays = allocate_arrays(driver, request);
  state.insert(state.end(), arrays.begin(), arrays.end());
  std::vector<DeviceLaunch> launches(request.number());
  for (DeviceLaunch& launch : launches) launch = read_launch(driver, module, arrays, request);

  // The first run gives the answers and the output, and warms the GPU up.
  const double first_time = launch_all(driver, state, launches);
  MessageWriter reply;
  reply.number(ReplyStatus::done).text(driver.name());
  for (const DeviceArray& array : arrays) {
    std::string bytes(array.given.size(), '\0');
    if (!bytes.empty()) driver.call("cuMemcpyDtoH_v2", bytes.data(), array.address, bytes.size());
    reply.text(bytes);
  }
  if (std::freopen("/dev/null", "w", stdout) == nullptr) throw Unavailable("/dev/null cannot be opened");

  std::vector<double> times(request.number());
  for (double& time : times) time = launch_all(driver, state, launches);
  if (times.empty()) times.push_back(first_time);
  std::ranges::sort(times);
  reply.number(std::bit_cast<std::uint64_t>((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2));
  return reply;
}

}  // namespace cellglass::lab
