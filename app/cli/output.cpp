#include "app/cli/output.hpp"

#include <unistd.h>

#include <algorithm>
#include <format>
#include <iostream>

#include "app/session/session.hpp"

namespace cellglass {
namespace {

std::string as_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_structured()) {
    std::string line;
    for (const auto& [name, part] : value.items()) {
      line += (line.empty() ? "" : ", ") + (value.is_object() ? name + " " : "");
      line += part.is_structured() ? "(" + as_text(part) + ")" : as_text(part);
    }
    return line;
  }
  return value.is_number_float() ? std::format("{:.8g}", value.get<double>()) : value.dump();
}

std::size_t letters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xC0) != 0x80; });
}

void write_table(std::ostream& out, const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t k = 0; k < row.size(); ++k) widths[k] = std::max(widths[k], letters_in(row[k]));
  }
  for (const auto& row : rows) {
    for (std::size_t k = 0; k < row.size(); ++k)
      out << row[k] << (k + 1 < row.size() ? std::string(widths[k] - letters_in(row[k]) + 2, ' ') : "\n");
  }
}

}  // namespace

void print_result(const Arguments& arguments, const Json& result) {
  std::ostream& out = standard_output_is_taken(arguments) ? std::cerr : std::cout;
  if (arguments.json) {
    out << result.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
    return;
  }
  std::vector<std::vector<std::string>> rows;
  for (const auto& [key, value] : result.items()) {
    if (value.is_object() && value.empty()) continue;
    rows.push_back({key, as_text(value)});
  }
  write_table(out, rows);
}

void print_table(const std::vector<std::vector<std::string>>& rows) { write_table(std::cout, rows); }

void tell_of_fallback(const std::string& reason) {
  if (!reason.empty()) std::cerr << "Running on the CPU: " << reason << ".\n";
}

void tell_of_resolution(const Box& box, double cutoff) {
  if (const auto warning = resolution_warning(box, cutoff)) std::cerr << "warning: " << *warning << '\n';
}

ProgressLine::~ProgressLine() {
  if (line_is_open_) std::cerr << "\r\033[K";
}

Progress ProgressLine::of(std::string doing) {
  return [this, doing = std::move(doing)](double share, const std::string& /*next*/) {
    show(std::format("{}: {:.0f}%", doing, 100 * share));
  };
}

void ProgressLine::show(const std::string& text) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ < std::chrono::milliseconds(on_terminal ? 200 : 10'000)) return;
  last_ = now;
  line_is_open_ = on_terminal;
  std::cerr << (on_terminal ? "\r\033[K" + text : text + "\n");
}

}  // namespace cellglass
