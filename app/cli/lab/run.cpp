// cellglass lab run: any kernel, with arguments from the command line.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/lab/gpu.hpp"
#include "app/cli/lab/report.hpp"
#include "app/cli/lab/values.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

struct GpuRun {
  lab::NativeReport report;
  std::vector<std::string> differing;  ///< the arrays that it left otherwise than the interpreter did
};

struct KernelRun {
  std::string warnings;
  lab::RunReport report;
  std::optional<GpuRun> gpu;
  std::vector<std::string> saved;
};

lab::Dim3 parse_dim3(std::string_view option, std::string_view text, std::uint32_t missing) {
  const std::vector<double> numbers = parse_numbers(option, text, ',');
  const auto is_size = [](double number) { return number >= 0 && number < 0x1p32 && number == std::floor(number); };
  if (numbers.empty() || numbers.size() > 3 || !std::ranges::all_of(numbers, is_size))
    throw InputError(std::format("{} takes one to three whole numbers, such as 16,16, not '{:.80}'", option, text));
  lab::Dim3 result{missing, missing, missing};
  for (int axis = 0; axis < std::ssize(numbers); ++axis) result[axis] = static_cast<std::uint32_t>(numbers[axis]);
  return result;
}

lab::RunOptions run_options(const LabArguments& given, lab::Dim3 grid) {
  lab::RunOptions options;
  options.most_instructions = given.most_instructions.value_or(options.most_instructions);
  options.most_seconds = given.most_seconds.value_or(options.most_seconds);
  if (given.traced_block.empty()) return options;
  const lab::Dim3 block = parse_dim3("--trace", given.traced_block, 0);
  if (block.x >= grid.x || block.y >= grid.y || block.z >= grid.z)
    throw InputError(std::format("--trace {} is outside the grid; blocks count from 0", given.traced_block));
  options.traced_block = block;
  return options;
}

Path saved_path(const Arguments& arguments, std::size_t position) {
  return Path(arguments.save) / std::format("arg{}.npy", position);
}

void prepare_saving(const Arguments& arguments, std::span<const KernelValue> values) {
  if (arguments.save == "-") throw InputError("--save needs a folder, and cannot write to standard output");
  std::vector<Path> inputs(arguments.lab.values.begin(), arguments.lab.values.end());
  inputs.emplace_back(arguments.subject);
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k].array) check_not_input(saved_path(arguments, k), inputs);
  }
  std::error_code error;
  std::filesystem::create_directories(arguments.save, error);
  if (error) throw InputError(std::format("cannot make the folder {}: {}", arguments.save, error.message()));
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (values[k].array) check_writable(saved_path(arguments, k), arguments.overwrite());
  }
}

/// Returns the causes of any failures, which spoil no other file.
std::vector<std::string> save_arrays(const Arguments& arguments, std::span<KernelValue> values, KernelRun& run) {
  std::vector<std::string> failures;
  for (std::size_t k = 0; k < values.size(); ++k) {
    KernelValue& value = values[k];
    if (!value.array) continue;
    try {
      const Path path = saved_path(arguments, k);
      write_file(path, lab::npy_contents({value.type, value.shape, std::move(value.array->bytes)}),
                 arguments.overwrite());
      run.saved.push_back(path.string());
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
  }
  return failures;
}

GpuRun run_on_gpu(std::string_view ptx, lab::KernelCall call, std::span<KernelValue> initial,
                  std::span<const KernelValue> interpreted, const LabArguments& given) {
  call.arguments = call_arguments(initial);
  lab::NativeOptions options;
  options.most_seconds = given.most_seconds.value_or(options.most_seconds);
  GpuRun run{lab::run_natively(ptx, {&call, 1}, options), {}};
  for (std::size_t k = 0; k < initial.size(); ++k) {
    if (initial[k].array && initial[k].array->bytes != interpreted[k].array->bytes)
      run.differing.push_back(initial[k].array->name);
  }
  return run;
}

Json run_json(const KernelRun& run, bool is_traced) {
  Json result{{"findings", findings_json(run.report.findings)},
              {"finished", run.report.finished},
              {"costs", costs_json(run.report.costs)},
              {"line_costs", line_costs_json(run.report.line_costs)},
              {"output", run.report.output},
              {"output_is_cut", run.report.output_is_cut},
              {"warnings", run.warnings},
              {"saved", run.saved},
              {"gpu", nullptr}};
  if (run.gpu) {
    result["gpu"] = {{"device", run.gpu->report.device},
                     {"microseconds", run.gpu->report.microseconds},
                     {"differing_arrays", run.gpu->differing}};
  }
  if (is_traced) result.update({{"trace", trace_json(run.report.trace)}, {"trace_is_cut", run.report.trace_is_cut}});
  return result;
}

void print_run(const Listing& listing, const KernelRun& run) {
  const lab::RunReport& report = run.report;
  print_quoted("The compiler warns", run.warnings);
  print_quoted(report.output_is_cut ? "The start of what the kernel printed" : "The kernel printed", report.output);
  if (!report.trace.empty()) print_trace(report.trace);
  if (report.trace_is_cut) std::cout << "The trace is cut short here.\n\n";
  listing.print_costs(report.costs, report.line_costs);
  listing.print_findings(report.findings);
  if (!run.saved.empty()) std::cout << "Saved " << printable(joined(run.saved)) << ".\n";
  if (run.gpu) {
    std::cout << std::format("On the {}: {}.\n", run.gpu->report.device, as_time(run.gpu->report.microseconds));
    if (!run.gpu->differing.empty()) {
      std::cout << "The GPU left other bits in " << printable(joined(run.gpu->differing))
                << ", as the order of atomics or the rounding of floats may cause.\n";
    }
  }
  const std::size_t count = report.findings.size();
  std::cout << (count == 0 ? "No findings" : count_of_findings(count))
            << (report.finished ? ".\n" : "; the kernel did not run to its end.\n");
}

}  // namespace

bool lab_run(const Arguments& arguments) {
  const LabArguments& given = arguments.lab;
  lab::KernelCall call{.grid = parse_dim3("--grid", given.grid, 1),
                       .block = parse_dim3("--block", given.block, 1),
                       .shared_bytes = given.shared_bytes};
  lab::check_launch_shape(call);
  const lab::RunOptions options = run_options(given, call.grid);
  const Listing listing(arguments.subject);
  const int gpu = lab_gpu(arguments.device.backend);

  lab::CompileOptions compiling;
  if (gpu > 0) compiling.architecture = std::min(compiling.architecture, gpu);
  if (given.kernel.find('<') != std::string::npos) compiling.instantiate = {given.kernel};
  const lab::CompiledFile file = lab::compile(listing.source(), compiling);
  KernelRun run{.warnings = file.warnings, .report = {.findings = file.findings, .finished = false}};
  std::vector<std::string> failures;
  if (file.findings.empty()) {
    const lab::KernelSignature& kernel = file.kernel(given.kernel);
    std::vector<KernelValue> values = kernel_values(kernel, given.values, listing.source());
    for (const KernelValue& value : values) {
      if (!value.warning.empty()) std::cerr << "warning: " << printable(value.warning) << '\n';
    }
    if (!arguments.save.empty()) prepare_saving(arguments, values);
    std::vector<KernelValue> initial = gpu > 0 ? values : std::vector<KernelValue>();
    call.entry = kernel.entry;
    call.arguments = call_arguments(values);
    run.report = lab::interpret(file.module, call, options);
    if (gpu > 0 && run.report.findings.empty()) {
      try {
        run.gpu = run_on_gpu(file.ptx, call, initial, values, given);
        run.report.findings = run.gpu->report.findings;
        if (!run.report.findings.empty()) run.gpu.reset();
      } catch (const DeviceError& error) {
        if (arguments.device.backend == BackendChoice::cuda) throw;
        std::cerr << "warning: it was only interpreted: " << printable(error.what()) << '\n';
      }
    }
    if (!arguments.save.empty()) failures = save_arrays(arguments, values, run);
  }
  arguments.json ? print_lab_json(arguments, run_json(run, options.traced_block.has_value())) : print_run(listing, run);
  if (!failures.empty()) throw Error(joined(failures));
  return run.report.findings.empty();
}

}  // namespace cellglass
