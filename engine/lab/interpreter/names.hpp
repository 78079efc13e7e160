// Names as a student wrote them.
#pragma once

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string>

namespace cellglass::lab::detail {

/// "tile", for the variable that the PTX calls "_ZZ4scanPiE4tile".
inline std::string source_name_of(const std::string& mangled) {
  const std::unique_ptr<char, void (*)(void*)> demangled(
      mangled.starts_with("_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
  const std::string name = demangled ? demangled.get() : mangled;
  const std::size_t scope = name.rfind("::");
  return name.substr(scope == std::string::npos || name.back() == ')' ? 0 : scope + 2, 80);
}

}  // namespace cellglass::lab::detail
