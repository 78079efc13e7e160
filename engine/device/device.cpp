#include "engine/device/device.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

#include <algorithm>

#include "engine/core/errors.hpp"

namespace cellglass {

Device::Device(DeviceOptions options)
    : options_(options),
      backend_(choose_backend()),
      allocator_(*backend_),
      workspace_(allocator_),
      timings_(*backend_),
      fault_(allocator_.allocate("flags", 1, sizeof(Fault), Memory::device)) {
  clear_fault();
}

std::unique_ptr<Backend> Device::choose_backend() {
#ifdef _OPENMP
  if (options_.threads <= 0) options_.threads = omp_get_max_threads();
#else
  options_.threads = 1;
#endif
  if (options_.backend != BackendChoice::cpu) {
    try {
      auto cuda = make_cuda_backend(options_.stream, options_.pooled);
      options_.backend = BackendChoice::cuda;
      return cuda;
    } catch (const DeviceError& error) {
      if (options_.backend == BackendChoice::cuda) throw;
      fallback_reason_ = error.what();
    }
  }
  options_.backend = BackendChoice::cpu;
  return make_cpu_backend(options_.threads);
}

Device::Bracket::Bracket(Device& device, Label label, bool follows) : backend_(*device.backend_) {
  device.timings_.begin(label, follows);
  backend_.enter_range(label.name);
}

Gate Device::next_gate() {
  launches_ = launches_ % (Gate::latched - 1) + 1;
  return {static_cast<Fault*>(fault_.get()), condition_.flag, launches_};
}

void Device::keep(Stage stage, KernelInfo info) {
  std::string id = id_prefix_ + (info.name_ != nullptr ? info.name_ : stage.id);
  std::ranges::replace(id, ' ', '_');
  stage.id = id;
  for (int repeat = 2; std::ranges::count(*recording_, stage.id, &Stage::id) > 0; ++repeat)
    stage.id = id + '_' + std::to_string(repeat);
  stage.role = info.role_;
  stage.condition = condition_.words;
  stage.source = info.source_;
  stage.arguments = std::move(info.arguments_);
  for (StageArgument& argument : stage.arguments) {
    const MemoryUse rest = allocator_.rest_of_allocation(argument.array.data);
    argument.array.name = rest.label;
    argument.array.size = std::min(argument.array.size, rest.bytes / argument.array.width);
  }
  recording_->push_back(std::move(stage));
}

void Device::run(std::span<const Stage> stages) {
  for (const Stage& stage : stages) {
    const Bracket bracket(*this, stage.label, &stage != stages.data());
    stage.enqueue();
    timings_.end();
  }
}

std::function<void()> Device::capture(const Stages& stages) {
  return backend_->capture([stages] {
    for (const Stage& stage : stages) stage.enqueue();
  });
}

Fault Device::take_fault() {
  Fault fault;
  copy_now(&fault, fault_.get(), sizeof fault);
  if (fault) clear_fault();
  return fault;
}

void Device::clear_fault() {
  const Fault none;
  copy_now(fault_.get(), &none, sizeof none);
}

void Device::copy_now(void* to, const void* from, std::size_t bytes) {
  backend_->copy(to, from, bytes);
  backend_->wait();
}

}  // namespace cellglass
