#include "engine/io/delimited_sample.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "engine/core/text.hpp"

namespace cellglass {

TableSample::TableSample(LineReader& lines) {
  constexpr std::size_t most_comments = 200;
  constexpr std::size_t most_bytes = 4 * LineReader::longest_line;
  std::size_t comments = 0;
  std::size_t bytes = 0;
  std::string joined;
  lines.go_to({});
  while (rows.size() - comments < most_title_rows + 20 && bytes < most_bytes) {
    const LineReader::Place start = lines.place();
    const auto text = next_row(lines, ";\t|,", joined);
    if (!text) return;
    if (text->find_first_not_of(";\t|, \"") == std::string_view::npos) continue;
    rows.push_back({std::string(*text), start, lines.place(), comment_in(*text).has_value()});
    bytes += text->size();
    if (!rows.back().is_comment || (++comments <= most_comments && bytes < most_bytes)) continue;
    const auto oldest = std::ranges::find(rows, true, &SampleRow::is_comment);
    bytes -= oldest->text.size();
    rows.erase(oldest);
    --comments;
  }
}

std::vector<Fields> TableSample::rows_from(std::size_t first, char delimiter) const {
  std::vector<Fields> found;
  for (std::size_t k = first; k < rows.size() && found.size() < 20; ++k) {
    if (!rows[k].is_comment) found.push_back(rows[k].fields(delimiter));
  }
  return found;
}

bool reads_as_prose(const Fields& words) {
  const std::set<std::string_view> signs{"and", "of",        "the",         "for",    "from", "by",   "with",  "are",
                                         "is",  "positions", "coordinates", "points", "data", "file", "values"};
  return std::ranges::any_of(words, [&](std::string_view word) { return signs.contains(lower_case(word)); });
}

std::string numbered_headings(const Fields& headings) {
  constexpr std::size_t most = 12;
  std::vector<std::string> names;
  for (std::size_t k = 0; k < std::min(headings.size(), most); ++k)
    names.push_back(std::format("{} '{:.30}'", k + 1, headings[k]));
  return joined(names) + (headings.size() > most ? std::format(" and {} more", headings.size() - most) : "");
}

}  // namespace cellglass
