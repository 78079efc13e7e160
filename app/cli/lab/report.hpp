// The parts of the lab's reports, as JSON and as text for a student.
#pragma once

#include "app/cli/output.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass {

/// With whatever could steer a terminal, or is not UTF-8, spelt out as \x1b. Tabs and new lines stay.
std::string printable(std::string_view text);
/// In ASCII, whatever bytes the strings hold, and on one line under --watch.
void print_lab_json(const Arguments& arguments, const Json& report);

Json findings_json(std::span<const lab::Finding> findings);
Json costs_json(const lab::Costs& costs);
Json line_costs_json(const std::map<int, lab::Costs>& lines);
Json trace_json(std::span<const lab::TraceEvent> trace);

/// A student's file, for quoting.
class Listing {
 public:
  /// Throws InputError if the file cannot be read, or is far too long to be a kernel.
  explicit Listing(const Path& path);

  const std::string& source() const { return source_; }
  /// Each under the lines that it is about.
  void print_findings(std::span<const lab::Finding> findings) const;
  /// A row for each line that touches memory, with only the columns that are used.
  void print_costs(const lab::Costs& total, const std::map<int, lab::Costs>& lines) const;

 private:
  /// Printable and trimmed, and empty if there is no such line.
  std::string line(int number, std::size_t most_bytes) const;

  std::string name_, source_;
};

/// "1 finding".
std::string count_of_findings(std::size_t count);
/// Wrapped, with its later lines indented as far as the label reaches.
void print_item(std::string_view label, const std::string& text);
void print_trace(std::span<const lab::TraceEvent> trace);
/// Under a heading, and indented so that it cannot pass for part of the report. Nothing if the text is empty.
void print_quoted(std::string_view heading, std::string_view text);

}  // namespace cellglass
