// The worker's side of compile().
#include <cxxabi.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <set>

#include "engine/lab/worker/jobs.hpp"

namespace cellglass::lab {
namespace {

std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers(texts.size());
  for (std::size_t k = 0; k < texts.size(); ++k) pointers[k] = texts[k].c_str();
  return pointers;
}

/// NVRTC opens its library of built-in functions as it first compiles, which would be too late.
void load_builtins(const SharedLibrary& nvrtc) {
  int major = 0, minor = 0;
  nvrtc.call("nvrtcVersion", &major, &minor);
  const std::string name = "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor);
  Dl_info found{};
  dladdr(nvrtc.address_of("nvrtcVersion"), &found);
  const std::filesystem::path beside = std::filesystem::path(found.dli_fname).replace_filename(name);
  const SharedLibrary builtins(exists(beside) ? beside.string() : name);
}

/// `what` is "ProgramLog" or "PTX".
std::string result_of(const SharedLibrary& nvrtc, void* program, const std::string& what) {
  std::size_t size = 0;
  if (nvrtc.call(("nvrtcGet" + what + "Size").c_str(), program, &size) != 0 || size == 0) return "";
  std::string text(size, '\0');
  nvrtc.call(("nvrtcGet" + what).c_str(), program, text.data());
  text.pop_back();
  return text;
}

/// A short mangled name can stand for an exponentially long one. Trying each here, under the worker's limits, makes it
/// safe for the lab to demangle them.
void check_mangled_names(std::string_view text) {
  constexpr std::string_view characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  std::set<std::string_view> names;
  for (std::size_t at = 0; (at = text.find("_Z", at)) != text.npos;) {
    at += names.insert(text.substr(at, text.find_first_not_of(characters, at) - at)).first->size();
  }
  for (const std::string_view name : names) {
    char* plain = abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr);
    const bool is_too_long = plain != nullptr && std::strlen(plain) > 1 << 16;
    std::free(plain);
    if (is_too_long) throw Error("the templates in a name are nested too deeply");
  }
}

}  // namespace

MessageWriter serve_compile(MessageReader& request) {
  const SharedLibrary nvrtc{std::string(request.text())};
  load_builtins(nvrtc);
  clearenv();
  std::filesystem::current_path("/");
  give_up_system_calls();

  const std::string name(request.text()), source(request.text());
  const auto header_names = request.texts(), headers = request.texts();
  const auto flags = request.texts(), expressions = request.texts();
  void* program = nullptr;
  if (nvrtc.call("nvrtcCreateProgram", &program, source.c_str(), name.c_str(), static_cast<int>(headers.size()),
                 c_strings(headers).data(), c_strings(header_names).data()) != 0) {
    throw Unavailable("NVRTC could not create a program");
  }
  for (const std::string& expression : expressions) nvrtc.call("nvrtcAddNameExpression", program, expression.c_str());
  const int status =
      nvrtc.call("nvrtcCompileProgram", program, static_cast<int>(flags.size()), c_strings(flags).data());
  const std::string log = result_of(nvrtc, program, "ProgramLog");
  constexpr int invalid_option = 5, builtins_failed = 7;
  if (status == invalid_option || status == builtins_failed) throw Unavailable(log);
  if (status != 0) throw Error(log);

  std::vector<std::string> mangled;
  for (const std::string& expression : expressions) {
    const char* lowered = "";
    nvrtc.call("nvrtcGetLoweredName", program, expression.c_str(), &lowered);
    check_mangled_names(mangled.emplace_back(lowered));
  }
  const std::string ptx = result_of(nvrtc, program, "PTX");
  check_mangled_names(ptx);
  return MessageWriter().number(ReplyStatus::done).text(log).text(ptx).texts(mangled);
}

}  // namespace cellglass::lab
