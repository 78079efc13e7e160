#include "app/session/kernel_source.hpp"

#include <algorithm>

#include "engine/core/embedded.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_kernels();

namespace {

void part_comment_from_definition(KernelSource& source) {
  std::string_view& rest = source.definition = source.text;
  for (; rest.starts_with("///"); rest.remove_prefix(rest.find('\n') + 1))
    source.purpose += rest.substr(3, rest.find('\n') - 3);
  source.purpose = std::string(trimmed(source.purpose));
}

/// The body is the call operator of a struct, and the whole of a function.
void number_lines(KernelSource& source) {
  const std::string_view text = source.definition;
  const auto line_at = [&](std::size_t at) -> std::size_t {
    const std::size_t start = text.data() - source.whole_file.data();
    return 1 + std::ranges::count(source.whole_file.substr(0, start + std::min(at, text.size())), '\n');
  };
  source.first_line = source.first_body_line = line_at(0);
  source.last_body_line = line_at(text.size());
  const std::size_t call = text.find("operator()");
  if (call == std::string_view::npos) return;
  const bool is_one_line = text.substr(0, text.find('\n', call)).ends_with('}');
  source.first_body_line = line_at(call);
  source.last_body_line = is_one_line ? line_at(call) : line_at(text.find("\n  }", call)) + 1;
}

}  // namespace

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
  KernelSource source{
      .file = file->name, .text = text.substr(start, text.find('\n', close + 1) - start), .whole_file = text};
  part_comment_from_definition(source);
  number_lines(source);
  return source;
}

}  // namespace cellglass
