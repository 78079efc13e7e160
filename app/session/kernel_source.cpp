#include "app/session/kernel_source.hpp"

#include <algorithm>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_kernels();

KernelSource kernel_source(const Stage& stage) {
  const auto file = std::ranges::find(embedded_kernels(), std::string_view(stage.source.file), &EmbeddedFile::name);
  if (file == embedded_kernels().end()) return {};
  const std::string_view text = file->bytes;
  std::size_t at = 0;
  for (auto line = stage.source.line; line > 1; --line) at = text.find('\n', at) + 1;

  // A definition follows a blank line, is not indented, and ends with a brace in the first column.
  std::size_t start = text.rfind("\n\n", at);
  while (start != std::string_view::npos && text[start + 2] == ' ') start = text.rfind("\n\n", start - 1);
  const std::size_t close = text.find("\n}", std::max<std::size_t>(at, 1) - 1);
  if (start == std::string_view::npos || close == std::string_view::npos) return {};
  start += 2;
  return {file->name, text.substr(start, text.find('\n', close + 1) - start)};
}

}  // namespace cellglass
