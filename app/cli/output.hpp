// Results go to standard output, as JSON or as lines to read. Messages go to standard error.
#pragma once

#include <chrono>
#include <nlohmann/json.hpp>

#include "app/cli/destinations.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

using Json = nlohmann::ordered_json;

/// It goes to standard error if an output that is named - has taken standard output.
void print_result(const Arguments& arguments, const Json& result);
/// With its columns lined up.
void print_table(const std::vector<std::vector<std::string>>& rows);

/// Says why the CPU is in use, if that was not asked for.
void tell_of_fallback(const std::string& reason);
/// Warns if positions are too coarse for the cutoff.
void tell_of_resolution(const Box& box, double cutoff);

/// One line on a terminal, which each call overwrites; elsewhere, a new line every few seconds.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(const std::string& text);
  /// Shows "doing: 40%".
  Progress of(std::string doing);

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  bool line_is_open_ = false;
};

}  // namespace cellglass
