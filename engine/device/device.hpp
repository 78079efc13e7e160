// Where work runs: a back end with its queue, memory, workspace, alarm and timings.
#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "engine/device/stage.hpp"
#include "engine/device/workspace.hpp"

namespace cellglass {

enum class BackendChoice : std::uint8_t { automatic, cuda, cpu };

struct DeviceOptions {
  BackendChoice backend = BackendChoice::automatic;
  int threads = 0;             ///< on the CPU; 0 means one per core
  bool deterministic = false;  ///< sums do not depend on the order in which atomics ran
  Stream stream = nullptr;     ///< a CUDA stream of the caller's to queue on
  bool pooled = false;         ///< a GPU keeps up to 1 GiB of freed memory for reuse, which suits many short queries
};

/// It must outlive every buffer made on it. One thread uses it at a time.
class Device {
 public:
  /// Throws DeviceError if CUDA is demanded and cannot be used.
  explicit Device(DeviceOptions options = {});
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  bool is_gpu() const { return options_.backend == BackendChoice::cuda; }
  /// "cuda" or "cpu".
  const char* backend_name() const { return is_gpu() ? "cuda" : "cpu"; }
  /// Why an automatic choice fell to the CPU; empty otherwise.
  const std::string& fallback_reason() const { return fallback_reason_; }
  /// The options with every automatic choice settled.
  const DeviceOptions& options() const { return options_; }

  Backend& backend() { return *backend_; }
  Allocator& allocator() { return allocator_; }
  Workspace& workspace() { return workspace_; }
  Timings& timings() { return timings_; }

  /// Queues `work(gate)` under a label or, inside record(), keeps it as a stage. Only then is `describe()` called.
  template <class Work, class Describe>
  void submit(Label label, const Work& work, LaunchShape shape, Describe describe) {
    const Gate gate = next_gate();
    const char* own_name = label.name;
    label.condition = condition_.flag;
    if (shared_label_ != nullptr) label.name = shared_label_;
    if (recording_ != nullptr) {
      keep({.label = label, .enqueue = [work, gate] { work(gate); }, .id = own_name, .shape = shape}, describe());
    } else {
      const Bracket bracket(*this, label, false);
      work(gate);
      timings_.end();
    }
  }
  template <class Work>
  void submit(Label label, const Work& work) {
    submit(label, work, {}, [] { return KernelInfo(); });
  }

  /// The launches that `code` makes, as stages that have not run. They hold the addresses of the buffers they use.
  template <class Code>
  Stages record(Code code) {
    Stages stages;
    const Override scope(recording_, &stages);
    code();
    return stages;
  }

  /// The ids of the stages that `code` makes start with this name and a dot.
  template <class Code>
  void scoped(const char* name, Code code) {
    const Override scope(id_prefix_, recording_ != nullptr ? id_prefix_ + name + '.' : std::string());
    code();
  }

  /// The launches that `code` makes do their work only if `*flag`, in device memory, is not zero when they start.
  /// `words` completes "It runs if", and must outlive the stages.
  template <class Code>
  void only_if(const std::uint32_t* flag, std::string_view words, Code code) {
    const Override scope(condition_, Condition{flag, flag != nullptr ? words : ""});
    code();
  }
  template <class Code>
  void only_if(const std::uint32_t* flag, Code code) {
    only_if(flag, "a flag in device memory is set", code);
  }

  /// The launches that `code` makes are timed together, under one name.
  template <class Code>
  void labelled(const char* name, Code code) {
    const Override scope(shared_label_, name);
    code();
  }

  /// Whether a launch made now is sure to run, and only once.
  bool launches_directly() const { return recording_ == nullptr && condition_.flag == nullptr; }

  /// Whether it would be inside only_if().
  bool is_conditional() const { return condition_.flag != nullptr; }

  void run(std::span<const Stage> stages);
  /// A function that queues the stages untimed, as one CUDA graph. They must have run once, to size the workspace.
  std::function<void()> capture(const Stages& stages);

  /// Waits for the queue, and returns any fault that a kernel raised. Later kernels run again.
  Fault take_fault();
  /// In device memory, for those who copy it back without waiting.
  const Fault* fault_address() const { return static_cast<const Fault*>(fault_.get()); }

  /// Copies and waits.
  void copy_now(void* to, const void* from, std::size_t bytes);

 private:
  /// The profiler range around a launch, and the start of its timing.
  class Bracket {
   public:
    Bracket(Device& device, Label label, bool follows);
    Bracket(const Bracket&) = delete;
    Bracket& operator=(const Bracket&) = delete;
    ~Bracket() { backend_.leave_range(); }

   private:
    Backend& backend_;
  };

  template <class T>
  class Override {
   public:
    Override(T& variable, T value) : variable_(variable), old_(std::exchange(variable, std::move(value))) {}
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { variable_ = std::move(old_); }

   private:
    T& variable_;
    T old_;
  };

  struct Condition {
    const std::uint32_t* flag = nullptr;
    std::string_view words;
  };

  void keep(Stage stage, KernelInfo info);
  std::unique_ptr<Backend> choose_backend();
  Gate next_gate();
  void clear_fault();

  DeviceOptions options_;
  std::string fallback_reason_;
  std::unique_ptr<Backend> backend_;
  Allocator allocator_;
  Workspace workspace_;
  Timings timings_;
  Allocator::Allocation fault_;
  Stages* recording_ = nullptr;
  Condition condition_;
  std::string id_prefix_;
  const char* shared_label_ = nullptr;
  std::uint32_t launches_ = 0;
};

/// The rate of a large copy within the device's memory, counting bytes read and written, in GB/s.
double measure_copy_bandwidth(const DeviceOptions& options);

/// The rate of float multiply-adds that touch no memory, each counted as two operations, in GFLOP/s. On a CPU it is
/// that of plain compiled code, which the widest vector instructions can exceed.
double measure_flop_rate(const DeviceOptions& options);

}  // namespace cellglass
