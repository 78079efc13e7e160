#include "engine/lab/compile/diagnostics.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include "engine/core/text.hpp"
#include "engine/lab/compile/headers.hpp"
#include "engine/lab/compile/source.hpp"

namespace cellglass::lab {
namespace {

constexpr std::size_t most_errors = 20, most_host_errors = 3, most_message_bytes = 600;
constexpr std::string_view only_device_code =
    " The lab compiles device code only, and allocates the arrays and launches the kernel itself. Keep the __global__ "
    "and "
    "__device__ functions, and remove the host code.";

/// One "FILE(LINE): error: TEXT" or "FILE(LINE): warning #N: TEXT" of the log.
struct Diagnostic {
  std::string_view file, text;
  int line = 0;  ///< in the student's file; for an error in a header, the line that instantiated it
  bool is_error = false;
};

bool has_text(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

int leading_number(std::string_view text) {
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::optional<Diagnostic> read_diagnostic(std::string_view line) {
  const std::size_t close = line.find("): "), open = line.rfind('(', close);
  if (line.starts_with(' ') || close == line.npos || open == line.npos) return {};
  const std::size_t colon = line.find(": ", close + 3);
  if (colon == line.npos) return {};
  const std::string_view severity = line.substr(close + 3, colon - close - 3);
  if (!has_text(severity, "error") && !has_text(severity, "warning")) return {};
  const std::string_view file = line.substr(0, open);
  return Diagnostic{file, line.substr(colon + 2), file == submission_name ? leading_number(line.substr(open + 1)) : 0,
                    has_text(severity, "error")};
}

std::vector<Diagnostic> diagnostics_in(std::string_view log) {
  std::vector<Diagnostic> found;
  const std::string in_submission = std::string(" of ") + submission_name;
  for (const std::string_view line : lines_of(log)) {
    if (const auto diagnostic = read_diagnostic(line)) {
      found.push_back(*diagnostic);
    } else if (!found.empty() && found.back().line == 0 && line.ends_with(in_submission) &&
               has_text(line, " at line ")) {
      found.back().line = leading_number(line.substr(line.rfind(" at line ") + 9));
    }
  }
  return found;
}

/// Cut between characters, and with no control character that a terminal would obey.
std::string fit_to_show(std::string_view text) {
  std::size_t end = std::min(text.size(), most_message_bytes);
  while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end;
  std::string shown = normalised_source(text.substr(0, end));
  std::ranges::replace_if(shown, [](char c) { return (c >= 0 && c < ' ') || c == '\x7F'; }, ' ');
  return std::string(trimmed(shown)) + (end < text.size() ? "..." : "");
}

std::string_view first_quoted(std::string_view text) {
  const std::size_t open = text.find('"');
  return open == text.npos ? "" : text.substr(open + 1, text.find('"', open + 1) - open - 1);
}

bool has_word(std::string_view code, std::string_view word) {
  for (std::size_t at = 0; (at = code.find(word, at)) != code.npos; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_character(code[at - 1])) && (end == code.size() || !is_word_character(code[end])))
      return true;
  }
  return false;
}

std::string explain_refused_include(std::string_view name) {
  constexpr std::string_view host_headers[] = {"algorithm", "chrono",  "fstream",    "iomanip", "iostream", "map",
                                               "memory",    "numeric", "random",     "sstream", "string",   "vector",
                                               "ctime",     "time.h",  "sys/time.h", "unistd.h"};
  const bool is_for_host =
      std::ranges::count(host_headers, name) > 0 || name.starts_with("thrust/") || name.starts_with("cub/device/");
  const std::string cause = is_for_host
                                ? " is a header for host code." + std::string(only_device_code)
                                : " cannot be included, because a submission is one file and can read no other.";
  return "<" + fit_to_show(name) + ">" + cause + " The headers allowed are " + allowed_headers();
}

/// `code` is the line at fault.
bool is_mistaken_for_host(const Diagnostic& error, std::string_view code) {
  const bool has_generic_lambda = has_text(code, "]") && (has_word(code, "auto") || has_text(code, "]<"));
  return has_text(error.text, "considered a host function") && !has_word(code, "main") &&
         (has_generic_lambda || has_word(code, "constexpr"));
}

/// Empty if there is no such line.
std::string_view line_at(const std::vector<std::string_view>& lines, int number) {
  return number >= 1 && static_cast<std::size_t>(number) <= lines.size() ? lines[number - 1] : "";
}

/// Empty unless host code is the cause. `code` is the line at fault.
std::string host_code_cause(const Diagnostic& error, std::string_view code) {
  const std::string rest(only_device_code), name = fit_to_show(first_quoted(error.text));
  if (has_text(error.text, "host function") || has_text(error.text, "__host__ function is not allowed")) {
    if (has_word(code, "main")) return "main() is host code." + rest;
    return "This function is host code, since it is marked neither __device__ nor __global__. If a kernel calls it, "
           "add "
           "__device__; otherwise remove it.";
  }
  if (has_text(error.text, "considered a host variable")) {
    return "This variable is host code, since it is outside any function and has no memory space. Mark it __device__, "
           "__constant__ or constexpr, or remove it.";
  }
  if (has_text(code, "<<<")) return "A launch with <<<...>>> is host code." + rest;
  const bool is_runtime_name = name.size() > 4 && name.starts_with("cuda") && name[4] >= 'A' && name[4] <= 'Z';
  if (is_runtime_name && has_text(error.text, "undefined")) return name + " is for host code." + rest;
  if (has_word(code, "cout") || has_word(code, "cerr"))
    return "std::cout and std::cerr are for host code. In a kernel, use printf.";
  return "";
}

std::string explain_error(const Diagnostic& error) {
  if (error.text.starts_with("could not open source file")) return explain_refused_include(first_quoted(error.text));
  if (error.file == submission_name) return fit_to_show(error.text);
  if (error.file == "__nv_name_map") return "The kernel template cannot be instantiated: " + fit_to_show(error.text);
  return "In " + fit_to_show(error.file) + ": " + fit_to_show(error.text);
}

/// For the compiler's later stages, whose errors have no line.
Finding error_without_line(std::string_view log) {
  const std::vector<std::string_view> lines = lines_of(log);
  const auto line =
      std::ranges::find_if(lines, [](std::string_view text) { return has_text(lower_case(text), "error"); });
  return {.kind = Finding::Kind::compile_error,
          .message = "The compiler refused the file: " + fit_to_show(line != lines.end() ? *line : log)};
}

}  // namespace

std::vector<Finding> errors_in(std::string_view log, std::string_view source) {
  const std::string code = code_only(source);
  const std::vector<std::string_view> lines = lines_of(code);
  std::vector<Finding> errors, host_errors;
  for (const Diagnostic& error : diagnostics_in(log)) {
    if (!error.is_error || is_mistaken_for_host(error, line_at(lines, error.line))) continue;
    const std::string cause = host_code_cause(error, line_at(lines, error.line));
    std::vector<Finding>& list = cause.empty() ? errors : host_errors;
    // Later errors on a line mostly follow from its first.
    if (!list.empty() && list.back().line == error.line) continue;
    if (list.size() == (cause.empty() ? most_errors : most_host_errors)) continue;
    list.push_back({.kind = Finding::Kind::compile_error,
                    .line = error.line,
                    .message = cause.empty() ? explain_error(error) : cause});
  }
  // Host code brings a train of errors, which go when it does.
  if (!host_errors.empty()) return host_errors;
  if (errors.empty()) errors.push_back(error_without_line(log));
  return errors;
}

bool mistakes_device_code_for_host(std::string_view log, std::string_view source) {
  const std::string code = code_only(source);
  const std::vector<std::string_view> lines = lines_of(code);
  bool is_mistaken = false;
  for (const Diagnostic& error : diagnostics_in(log)) {
    const std::string_view line = line_at(lines, error.line);
    if (is_mistaken_for_host(error, line)) {
      is_mistaken = true;
    } else if (error.is_error && !host_code_cause(error, line).empty()) {
      return false;
    }
  }
  return is_mistaken;
}

std::string warnings_in(std::string_view log) {
  std::string text;
  std::size_t count = 0;
  for (const Diagnostic& warning : diagnostics_in(log)) {
    if (warning.file != submission_name || ++count > most_errors) continue;
    text.append("line ")
        .append(std::to_string(warning.line))
        .append(": ")
        .append(fit_to_show(warning.text))
        .push_back('\n');
  }
  return text;
}

}  // namespace cellglass::lab
