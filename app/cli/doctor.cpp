// cellglass doctor: checks what Cellglass depends on, and gives a remedy for each thing that fails.
#include <format>
#include <fstream>

#include "app/capture/process.hpp"
#include "app/capture/video.hpp"
#include "app/cli/output.hpp"
#include "app/render/shared_buffers.hpp"
#include "app/window/headless.hpp"
#include "app/window/window.hpp"
#include "engine/lab/compiler.hpp"

namespace cellglass {
namespace {

std::string check_driver() {
  std::string line;
  if (std::getline(std::ifstream("/proc/driver/nvidia/version"), line)) return line.substr(0, line.find("  Release"));
  if (std::filesystem::exists("/usr/lib/wsl/lib/libcuda.so.1")) return "Windows's, through WSL2";
  if (is_wsl(kernel_release()))
    throw Error("WSL2 sees no NVIDIA driver; install driver 580 or later in Windows, not in Linux. The CPU needs none");
  throw Error("no NVIDIA driver is loaded; with an NVIDIA card, install driver 580 or later. The CPU needs none");
}

std::string describe_gl() { return std::format("{}, OpenGL {}", gl_renderer(), gl_version()); }

std::string check_interop(const DeviceOptions& options) {
  const SharedBuffers buffers(options, true);
  if (!buffers.device().is_gpu())
    throw Error("it needs the CUDA back end; the CPU's results are copied to OpenGL instead");
  if (buffers.fallback_reason().empty()) return "kernels write straight into OpenGL's buffers";
  throw Error(buffers.fallback_reason() + "; pictures go through the host. " + interop_remedy(kernel_release()));
}

std::string check_encoder() {
  try {
    const VideoCodec codec = choose_mp4_codec({640, 360});
    const std::string version = Process({ffmpeg_program(), "-version"}).finish().output;
    return version.substr(0, version.find(" Copyright")) +
           (codec.caveat.empty() ? ", with " + codec.name() : ". " + codec.caveat);
  } catch (const Error& error) {
    throw Error(error.what() + std::string("; ./run installs ffmpeg, or CELLGLASS_FFMPEG can name another"));
  }
}

std::string check_nvrtc() {
  const lab::CompiledFile file = lab::compile("__global__ void nothing() {}");
  if (!file.findings.empty()) throw Error("it cannot compile an empty kernel: " + file.findings.front().message);
  const std::size_t release = file.ptx.find("release ");
  if (release == std::string::npos) return "it compiles the lab's kernels";
  return file.ptx.substr(release, file.ptx.find_first_of(",\n", release) - release) + " compiles the lab's kernels";
}

}  // namespace

void doctor(const Arguments& arguments) {
  Json result;
  std::vector<std::vector<std::string>> table;
  const auto check = [&](const char* name, const std::function<std::string()>& test) {
    bool passed = false;
    std::string detail;
    try {
      detail = test();
      passed = true;
    } catch (const Error& error) {
      detail = error.what();
    }
    result[name] = {{"ok", passed}, {"detail", detail}};
    table.push_back({name, passed ? "ok" : "no", detail});
  };

  check("driver", check_driver);
  check("gpu", [] { return Device({.backend = BackendChoice::cuda}).backend().name(); });
  // Interop is tried where the viewer would use it, or else where `record` would.
  std::unique_ptr<Window> window;
  std::unique_ptr<HeadlessContext> headless;
  check("headless", [&] { return headless = std::make_unique<HeadlessContext>(), describe_gl(); });
  headless.reset();
  check("window", [&] { return window = std::make_unique<Window>(Size{640, 400}, false), describe_gl(); });
  check("interop", [&] {
    if (!window) headless = std::make_unique<HeadlessContext>();
    return check_interop(arguments.device);
  });
  check("encoder", check_encoder);
  check("nvrtc", check_nvrtc);
  arguments.json ? print_result(arguments, result) : print_table(table);
}

}  // namespace cellglass
