#include "engine/io/delimited_rows.hpp"

#include <algorithm>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Text pasted from a web page may be padded with no-break spaces.
std::string_view unpadded(std::string_view field) {
  constexpr std::string_view no_break_space = "\u00A0";
  field = trimmed(field);
  while (field.starts_with(no_break_space)) field = trimmed(field.substr(no_break_space.size()));
  while (field.ends_with(no_break_space)) field = trimmed(field.substr(0, field.size() - no_break_space.size()));
  return field;
}

std::string_view unquoted(std::string_view field) {
  field = unpadded(field);
  const bool is_quoted = field.size() > 1 && field.front() == '"' && field.back() == '"';
  return is_quoted ? unpadded(field.substr(1, field.size() - 2)) : field;
}

/// A doubled quote stands for one, and closes nothing.
std::size_t closing_quote(std::string_view text, std::size_t from) {
  std::size_t at = text.find('"', from);
  while (at != nowhere && text.substr(at).starts_with("\"\"")) at = text.find('"', at + 2);
  return at;
}

/// A quote in the middle of a field, as in 5" pipe, opens nothing.
bool ends_inside_quotes(std::string_view line, std::string_view delimiters, bool starts_inside) {
  std::size_t at = starts_inside ? closing_quote(line, 0) : 0;
  if (at == nowhere) return true;
  for (at = line.find('"', starts_inside ? at + 1 : 0); at != nowhere; at = line.find('"', at + 1)) {
    const std::size_t before = at == 0 ? nowhere : line.find_last_not_of(delimiters == " " ? "" : " ", at - 1);
    if (before != nowhere && delimiters.find(line[before]) == nowhere) continue;
    at = closing_quote(line, at + 1);
    if (at == nowhere) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string_view> next_row(LineReader& lines, std::string_view delimiters, std::string& joined) {
  const auto first = lines.next();
  if (!first || !ends_inside_quotes(*first, delimiters, false) || comment_in(*first)) return first;
  const LineReader::Place opened = lines.place();
  joined = *first;
  for (auto line = lines.next(); line && joined.size() < LineReader::longest_line; line = lines.next()) {
    joined.append(" ").append(*line);
    if (!ends_inside_quotes(*line, delimiters, true)) return joined;
  }
  lines.go_to(opened);
  lines.fail("a quote opens here, and is not closed within the limit of 1 MiB");
}

void split_fields(std::string_view row, char delimiter, Fields& fields) {
  fields.clear();
  const auto is_delimiter = [&](char letter) { return letter == delimiter || (delimiter == ' ' && letter == '\t'); };
  for (std::size_t start = 0, end = 0; start < row.size(); start = ++end) {
    while (end < row.size() && row[end] == ' ' && delimiter != ' ') ++end;
    if (end < row.size() && row[end] == '"') end = std::min(closing_quote(row, end + 1), row.size());
    while (end < row.size() && !is_delimiter(row[end])) ++end;
    if (delimiter != ' ' || end > start) fields.push_back(unquoted(row.substr(start, end - start)));
  }
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
}

Fields fields_of(std::string_view row, char delimiter) {
  Fields fields;
  split_fields(row, delimiter, fields);
  return fields;
}

std::optional<double> field_number(std::string_view field) {
  if (field.find(',') == nowhere) return parse_number(field);
  std::string copy(field);
  std::ranges::replace(copy, ',', '.');
  return parse_number(copy);
}

bool holds_digits(std::string_view field) { return !field.empty() && field.find_first_not_of("0123456789") == nowhere; }

bool marks_missing(std::string_view field) {
  const std::string word = lower_case(field);
  if (word == "na" || word == "n/a" || word == "#n/a" || word == "null" || word == "none") return true;
  return word.starts_with('#') && word.find(' ') == nowhere &&
         (word.ends_with('!') || word.ends_with('?') || word.starts_with("###"));
}

std::optional<std::string_view> comment_in(std::string_view row) {
  row = trimmed(row);
  if (row.starts_with("//")) return row.substr(2);
  if (!row.starts_with('#') && !row.starts_with('%')) return std::nullopt;
  // A spreadsheet's errors start as a comment does, but stand among numbers.
  const std::size_t end = row.find_first_of(table_delimiters);
  if (end != nowhere && marks_missing(row.substr(0, end)) &&
      std::ranges::any_of(fields_of(row, row[end]), holds_number))
    return std::nullopt;
  return row.substr(1);
}

}  // namespace cellglass
