#include "engine/lab/native.hpp"

#include <algorithm>
#include <bit>
#include <format>

#include "engine/core/text.hpp"
#include "engine/lab/compile/diagnostics.hpp"
#include "engine/lab/worker/message.hpp"
#include "engine/lab/worker/process.hpp"

namespace cellglass::lab {
namespace {

/// Starting the driver takes seconds on a GPU that is idle.
constexpr double driver_seconds = 30;
constexpr std::size_t driver_bytes = std::size_t{4} << 30;

std::string_view as_characters(const std::vector<std::byte>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// The driver reads as many bytes as each parameter has, whatever it was given.
void check_native_arguments(const ptx::Module& module, const KernelCall& call) {
  const auto kernel = std::ranges::find(module.functions, call.entry, &ptx::Function::name);
  if (kernel == module.functions.end() || !kernel->is_kernel) throw InputError("there is no kernel " + call.entry);
  if (kernel->parameters.size() != call.arguments.size()) {
    throw InputError(std::format("the kernel takes {} arguments, but was given {}", kernel->parameters.size(),
                                 call.arguments.size()));
  }
  for (std::size_t k = 0; k < call.arguments.size(); ++k) {
    const std::size_t wanted = module.variables[kernel->parameters[k]].bytes;
    const std::size_t given = call.arguments[k].array != nullptr ? sizeof(void*) : call.arguments[k].value.size();
    if (given != wanted)
      throw InputError(std::format("argument {} has {} bytes, but its parameter has {}", k, given, wanted));
  }
}

std::vector<HostArray*> distinct_arrays(std::span<const KernelCall> calls) {
  std::vector<HostArray*> arrays;
  for (const KernelCall& call : calls) {
    for (const CallArgument& argument : call.arguments) {
      if (argument.array != nullptr && std::ranges::count(arrays, argument.array) == 0)
        arrays.push_back(argument.array);
    }
  }
  return arrays;
}

std::vector<std::string> global_variables_of(const ptx::Module& module) {
  std::vector<std::string> names;
  for (const ptx::Variable& variable : module.variables) {
    // Names with a dollar are the compiler's own, for string literals.
    if (variable.space == ptx::StateSpace::global && !variable.name.starts_with('$')) names.push_back(variable.name);
  }
  return names;
}

MessageWriter native_request(std::string_view ptx, const ptx::Module& module, std::span<const KernelCall> calls,
                             const std::vector<HostArray*>& arrays, int repeats) {
  MessageWriter request;
  request.number(WorkerJob::run_on_gpu).text(ptx).texts(global_variables_of(module)).number(arrays.size());
  for (const HostArray* array : arrays) request.text(as_characters(array->bytes));
  request.number(calls.size());
  for (const KernelCall& call : calls) {
    request.text(call.entry);
    for (const Dim3& size : {call.grid, call.block}) request.number(size.x).number(size.y).number(size.z);
    request.number(call.shared_bytes).number(call.arguments.size());
    for (const CallArgument& argument : call.arguments) {
      request.number(argument.array != nullptr);
      if (argument.array != nullptr) {
        request.number(std::ranges::find(arrays, argument.array) - arrays.begin());
      } else {
        request.text(as_characters(argument.value));
      }
    }
  }
  request.number(std::max(repeats, 0));
  return request;
}

Finding finding_for_driver_error(std::string_view error) {
  using Kind = Finding::Kind;
  constexpr std::pair<std::string_view, Kind> kinds[] = {
      {"CUDA_ERROR_ILLEGAL_ADDRESS", Kind::out_of_bounds}, {"CUDA_ERROR_INVALID_ADDRESS_SPACE", Kind::out_of_bounds},
      {"CUDA_ERROR_MISALIGNED_ADDRESS", Kind::misaligned}, {"CUDA_ERROR_ASSERT", Kind::failed_assert},
      {"CUDA_ERROR_LAUNCH_TIMEOUT", Kind::too_long},       {"CUDA_ERROR_INVALID_PTX", Kind::compile_error}};
  const auto* known =
      std::ranges::find_if(kinds, [&](const auto& pair) { return error.find(pair.first) != error.npos; });
  return {.kind = known != std::end(kinds) ? known->second : Kind::unsupported,
          .message = "On the GPU: " + std::string(trimmed(error)) + "."};
}

Finding finding_for_stopped_run(const WorkerOutcome& outcome, const NativeOptions& options) {
  using End = WorkerOutcome::End;
  if (outcome.end == End::out_of_time) {
    return {.kind = Finding::Kind::too_long,
            .message = std::format("The run on the GPU passed the limit of {} s. Look for a loop that never ends.",
                                   options.most_seconds)};
  }
  if (outcome.end == End::crashed)
    return {.message = "The process that ran the kernel on the GPU crashed (" + outcome.crash + ")."};
  return {.kind = Finding::Kind::too_long,
          .message = "The process that ran the kernel on the GPU passed its limit of memory or output."};
}

}  // namespace

int native_architecture(const WorkerProgram& worker) {
  const WorkerOutcome outcome = run_worker(worker, MessageWriter().number(WorkerJob::describe_gpu).bytes(),
                                           {driver_seconds, driver_bytes, 1 << 16});
  if (outcome.end != WorkerOutcome::End::replied) return 0;
  MessageReader reply(outcome.reply);
  return reply.number<ReplyStatus>() == ReplyStatus::done ? reply.number<int>() : 0;
}

NativeReport run_natively(std::string_view ptx, std::span<const KernelCall> calls, const NativeOptions& options) {
  const ptx::Module module = ptx::parse_module(ptx, submission_name);
  for (const KernelCall& call : calls) {
    check_launch_shape(call);
    check_native_arguments(module, call);
  }
  const std::vector<HostArray*> arrays = distinct_arrays(calls);
  const MessageWriter request = native_request(ptx, module, calls, arrays, options.timed_repeats);
  const std::size_t size = request.bytes().size();
  WorkerOutcome outcome =
      run_worker(options.worker, request.bytes(),
                 {options.most_seconds, driver_bytes + 5 * size, size + (1 << 16), options.most_output});

  NativeReport report{.output = std::move(outcome.output), .output_is_cut = outcome.output_is_cut};
  if (outcome.end != WorkerOutcome::End::replied) {
    report.findings = {finding_for_stopped_run(outcome, options)};
    return report;
  }
  MessageReader reply(outcome.reply);
  const auto status = reply.number<ReplyStatus>();
  const std::string text(reply.text());
  if (status == ReplyStatus::unavailable) throw DeviceError("there is no GPU that the lab can use: " + text);
  if (status != ReplyStatus::done) {
    report.findings = {finding_for_driver_error(text)};
    return report;
  }
  report.device = text;
  for (HostArray* array : arrays) reply.text().copy(reinterpret_cast<char*>(array->bytes.data()), array->bytes.size());
  report.microseconds = std::bit_cast<double>(reply.number());
  return report;
}

}  // namespace cellglass::lab
