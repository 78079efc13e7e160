// The lab's reports as a student reads them.
#include <utf8proc.h>

#include <algorithm>
#include <format>
#include <iostream>
#include <ranges>

#include "app/cli/lab/report.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/source.hpp"

namespace cellglass {
namespace {

constexpr std::size_t most_listing_bytes = 1 << 20;

bool steers_a_terminal(utf8proc_int32_t code) {
  const bool changes_direction = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return changes_direction || (utf8proc_category(code) == UTF8PROC_CATEGORY_CC && code != '\n' && code != '\t');
}

void print_hanging(std::string label, std::string_view text) {
  for (const auto line : std::views::split(text.substr(0, text.find_last_not_of('\n') + 1), '\n')) {
    std::cout << (line.empty() ? "" : label) << printable({line.begin(), line.end()}) << '\n';
    label.assign(label.size(), ' ');
  }
}

/// Breaks long lines at spaces.
std::string wrapped(std::string text, std::size_t width) {
  for (std::size_t start = 0; start + width < text.size();) {
    std::size_t end = text.find('\n', start);
    if (end > start + width) end = text.rfind(' ', start + width);
    if (end == std::string::npos || end < start) end = text.find_first_of(" \n", start);
    if (end == std::string::npos) break;
    text[end] = '\n';
    start = end + 1;
  }
  return text;
}

/// A number of events, and what they cost.
struct CostColumn {
  const char *heading, *units;
  std::uint64_t lab::Costs::*events, lab::Costs::*price;
};

constexpr std::array<CostColumn, 6> cost_columns{{
    {"global loads", "requests/sectors", &lab::Costs::global_load_requests, &lab::Costs::global_load_sectors},
    {"global stores", "requests/sectors", &lab::Costs::global_store_requests, &lab::Costs::global_store_sectors},
    {"shared loads", "requests/conflicts", &lab::Costs::shared_load_requests, &lab::Costs::shared_load_conflicts},
    {"shared stores", "requests/conflicts", &lab::Costs::shared_store_requests, &lab::Costs::shared_store_conflicts},
    {"global atomics", "all/collisions", &lab::Costs::global_atomics, &lab::Costs::global_atomic_collisions},
    {"shared atomics", "all/collisions", &lab::Costs::shared_atomics, &lab::Costs::shared_atomic_collisions},
}};

/// "x+0 +4 +8 y+0": the array is named again only when it changes.
std::string addresses_text(const lab::TraceEvent& event) {
  std::string text;
  std::string_view array;
  for (const lab::TraceEvent::Address& address : event.addresses) {
    text +=
        std::format("{}{}{:+}", text.empty() ? "" : " ", address.array == array ? "" : address.array, address.offset);
    array = address.array;
  }
  return printable(text);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    const std::string_view letter = text.substr(0, std::max<std::ptrdiff_t>(length, 1));
    if (length > 0 && !steers_a_terminal(code)) {
      shown += letter;
    } else {
      for (const char byte : letter) shown += std::format("\\x{:02x}", static_cast<unsigned char>(byte));
    }
    text.remove_prefix(letter.size());
  }
  return shown;
}

Listing::Listing(const Path& path)
    : name_(printable(path.string())), source_(lab::normalised_source(read_file(path, most_listing_bytes))) {}

std::string Listing::line(int number, std::size_t most_bytes) const {
  std::string_view rest = source_;
  for (int k = 1; k < number && !rest.empty(); ++k) rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  if (number < 1) return "";
  std::string text(trimmed(rest.substr(0, rest.find('\n'))));
  std::ranges::replace(text, '\t', ' ');
  if (text.size() <= most_bytes) return printable(text);
  while (most_bytes > 0 && (text[most_bytes] & 0xC0) == 0x80) --most_bytes;
  return printable(text.substr(0, most_bytes)) + "…";
}

void Listing::print_findings(std::span<const lab::Finding> findings) const {
  for (const lab::Finding& finding : findings) {
    std::cout << std::format("{}{}: {}{}\n", name_, finding.line > 0 ? std::format(":{}", finding.line) : "",
                             name_of(finding.kind),
                             finding.times > 1 ? std::format(" ({} times)", with_commas(finding.times)) : "");
    const auto [first, last] = std::minmax(finding.line, finding.other_line);
    for (const int number : {first < last ? first : 0, last}) {
      if (number > 0) std::cout << std::format("{:5} | {}\n", number, line(number, 160));
    }
    print_item("        ", finding.message);
    std::cout << '\n';
  }
}

void Listing::print_costs(const lab::Costs& total, const std::map<int, lab::Costs>& lines) const {
  if (total.warp_instructions == 0) return;
  std::vector<CostColumn> columns;
  std::vector<std::vector<std::string>> table{{"", "warp", "lanes"}, {"line", "instructions", "active"}};
  for (const CostColumn& column : cost_columns) {
    if (total.*column.events == 0) continue;
    columns.push_back(column);
    table[0].emplace_back(column.heading);
    table[1].emplace_back(column.units);
  }
  const auto add_row = [&](const std::string& label, const lab::Costs& costs, const std::string& text) {
    auto& row = table.emplace_back(std::vector{label, with_commas(costs.warp_instructions)});
    row.push_back(std::format("{:.1f}", costs.lanes_active()));
    for (const CostColumn& column : columns) {
      const std::uint64_t events = costs.*column.events;
      row.push_back(events == 0 ? no_figure : with_commas(events) + "/" + with_commas(costs.*column.price));
    }
    if (!text.empty()) row.push_back(text);
  };
  for (const auto& [number, costs] : lines) {
    const bool is_busy = 10 * costs.warp_instructions >= total.warp_instructions;
    if (is_busy || std::ranges::any_of(columns, [&](const CostColumn& column) { return costs.*column.events > 0; }))
      add_row(number > 0 ? std::to_string(number) : no_figure, costs, line(number, 44));
  }
  add_row("all", total, "");
  print_table(table);
  std::cout << '\n';
}

std::string count_of_findings(std::size_t count) { return std::format("{} finding{}", count, count == 1 ? "" : "s"); }

void print_item(std::string_view label, const std::string& text) {
  constexpr std::size_t columns = 100;
  print_hanging(printable(label), label.empty() ? text : wrapped(text, columns - std::min(label.size(), columns / 2)));
}

void print_trace(std::span<const lab::TraceEvent> trace) {
  std::vector<std::vector<std::string>> table{{"line", "warp", "lanes", "operation", "addresses, in bytes"}};
  for (const lab::TraceEvent& event : trace) {
    table.push_back({event.line > 0 ? std::to_string(event.line) : no_figure, std::to_string(event.warp),
                     std::format("{:08x}", event.lanes), printable(event.operation)});
    if (!event.addresses.empty()) table.back().push_back(addresses_text(event));
  }
  print_table(table);
  std::cout << '\n';
}

void print_quoted(std::string_view heading, std::string_view text) {
  if (text.empty()) return;
  std::cout << heading << ":\n";
  print_hanging("    ", text);
  std::cout << '\n';
}

}  // namespace cellglass
