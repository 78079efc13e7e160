#include <format>

#include "engine/core/text.hpp"
#include "engine/lab/compile/diagnostics.hpp"
#include "engine/lab/compile/headers.hpp"
#include "engine/lab/compile/signatures.hpp"
#include "engine/lab/compile/source.hpp"
#include "engine/lab/compile/toolkit.hpp"
#include "engine/lab/worker/message.hpp"
#include "engine/lab/worker/process.hpp"

namespace cellglass::lab {
namespace {

struct NvrtcResult {
  std::vector<Finding> findings;
  std::string log, ptx;
  std::vector<std::string> mangled;  ///< for each name expression
};

std::string compile_request(const std::string& source, const std::vector<std::string>& expressions, int architecture,
                            bool all_is_device_code) {
  std::vector<std::string> names, texts;
  for (auto& [name, text] : headers_for(source)) {
    names.push_back(name);
    texts.push_back(std::move(text));
  }
  std::vector<std::string> flags{"--gpu-architecture=compute_" + std::to_string(architecture),
                                 "--std=c++20",
                                 "--generate-line-info",
                                 "--no-source-include",
                                 "--no-cache",
                                 "--device-int128",
                                 std::string("--pre-include=") + prelude_name};
  if (all_is_device_code) flags.emplace_back("--device-as-default-execution-space");
  MessageWriter request;
  request.number(WorkerJob::compile).text(find_nvrtc().string()).text(submission_name).text(source);
  return request.texts(names).texts(texts).texts(flags).texts(expressions).bytes();
}

Finding finding_for_stopped_compiler(const WorkerOutcome& outcome, const CompileOptions& options) {
  using End = WorkerOutcome::End;
  if (outcome.end == End::crashed) {
    return {.kind = Finding::Kind::compile_error,
            .message = "The compiler crashed on this file (" + outcome.crash + ")."};
  }
  std::string limit = std::format("{} s", options.most_seconds);
  if (outcome.end == End::out_of_memory) limit = as_bytes(static_cast<double>(options.most_memory)) + " of memory";
  if (outcome.end == End::reply_too_long) limit = as_bytes(static_cast<double>(options.most_output)) + " of output";
  return {
      .kind = Finding::Kind::too_long,
      .message =
          "Compiling this file passed the limit of " + limit +
          ". Look for a macro or a template that expands without end, a huge table, or a long loop that is unrolled."};
}

NvrtcResult run_nvrtc(const std::string& source, const std::vector<std::string>& expressions,
                      const CompileOptions& options, bool all_is_device_code = false) {
  const WorkerOutcome outcome =
      run_worker(options.worker, compile_request(source, expressions, options.architecture, all_is_device_code),
                 {options.most_seconds, options.most_memory, options.most_output});
  if (outcome.end != WorkerOutcome::End::replied) return {{finding_for_stopped_compiler(outcome, options)}};
  MessageReader reply(outcome.reply);
  const auto status = reply.number<ReplyStatus>();
  const std::string log(reply.text());
  if (status == ReplyStatus::unavailable) {
    throw Error("the kernel lab cannot use NVRTC: " + std::string(trimmed(log)) +
                ". It needs conda-forge's cuda-nvrtc 13, which ./run installs, or CUDA 13; set CELLGLASS_NVRTC to the "
                "path of libnvrtc.so.13");
  }
  if (status == ReplyStatus::done) return {{}, log, std::string(reply.text()), reply.texts()};
  // This is not the default, since it would accept a function that lacks __device__.
  if (!all_is_device_code && mistakes_device_code_for_host(log, source))
    return run_nvrtc(source, expressions, options, true);
  return {errors_in(log, source)};
}

/// The name of an `extern "C"` kernel holds no types, so this compiles again to mangle a variable template of each
/// one's type. One in a namespace finds only a decoy, and keeps its types as the source spells them.
void resolve_unmangled_types(std::vector<KernelSignature>& kernels, const std::string& source,
                             const CompileOptions& options) {
  std::vector<KernelSignature*> unmangled;
  std::vector<std::string> expressions;
  std::string probe = "\ntemplate <class> __device__ char cellglass_type_of;\nnamespace cellglass_decoys {\n";
  for (KernelSignature& kernel : kernels) {
    if (kernel.entry.starts_with("_Z") || kernel.parameters.empty()) continue;
    unmangled.push_back(&kernel);
    expressions.push_back("&cellglass_type_of<decltype(::" + kernel.entry + ")>");
    probe += "__device__ void " + kernel.entry + "();\n";
  }
  if (unmangled.empty()) return;
  const NvrtcResult result = run_nvrtc(source + probe + "}\nusing namespace cellglass_decoys;\n", expressions, options);
  for (std::size_t k = 0; k < std::min(result.mangled.size(), unmangled.size()); ++k) {
    const std::string name = demangled(result.mangled[k]);
    const std::size_t open = name.find('('), close = name.rfind(')');
    if (open < close && close != name.npos) set_parameter_types(*unmangled[k], name.substr(open + 1, close - open - 1));
  }
}

CompiledFile refused_file(Finding::Kind kind, std::string message) {
  return {.findings = {{.kind = kind, .message = std::move(message)}}};
}

}  // namespace

CompiledFile compile(std::string_view source, const CompileOptions& options) {
  if (source.size() > options.most_source) {
    return refused_file(Finding::Kind::too_long, "The file is larger than the limit of " +
                                                     as_bytes(static_cast<double>(options.most_source)) + ".");
  }
  const std::string text = normalised_source(source);
  if (text.find('\0') != text.npos) {
    return refused_file(Finding::Kind::compile_error,
                        "The file has zero bytes in it, so it is not plain text. Save the source as UTF-8.");
  }
  NvrtcResult result = run_nvrtc(text, options.instantiate, options);
  if (!result.findings.empty()) return {.findings = std::move(result.findings)};

  CompiledFile file{.warnings = warnings_in(result.log), .ptx = std::move(result.ptx)};
  try {
    file.module = ptx::parse_module(file.ptx, submission_name);
  } catch (const InputError& error) {
    return refused_file(Finding::Kind::unsupported,
                        std::string("The lab cannot read the PTX of this file: ") + error.what());
  }
  file.kernels = signatures_of(file.module, text);
  resolve_unmangled_types(file.kernels, text, options);
  // A template answers to the name that it was asked for by, whatever defaults or typedefs that leaves out.
  for (std::size_t k = 0; k < std::min(result.mangled.size(), options.instantiate.size()); ++k) {
    for (KernelSignature& kernel : file.kernels) {
      if (kernel.entry == result.mangled[k]) kernel.name = options.instantiate[k];
    }
  }
  return file;
}

}  // namespace cellglass::lab
