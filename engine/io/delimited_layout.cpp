#include "engine/io/delimited_layout.hpp"

#include <algorithm>
#include <format>

#include "engine/core/text.hpp"
#include "engine/io/delimited_sample.hpp"

namespace cellglass {
namespace {

bool has_number_in(const Fields& fields, const Columns& columns) {
  return std::ranges::any_of(columns, [&](std::size_t k) { return k < fields.size() && holds_number(fields[k]); });
}

/// Whether a row is mostly numbers, and not a title that holds some.
bool is_row_of_numbers(const Fields& fields, char delimiter) {
  Fields words;
  for (const std::string_view field : fields) {
    split_words(field, words);
    if (words.size() > 1 && std::ranges::all_of(words, holds_number)) return false;  // "1,5 2,5" is split by its blanks
  }
  const auto numbers = std::ranges::count_if(fields, holds_number);
  if (numbers < 2) return false;
  if (delimiter != ' ') return 2 * numbers >= std::ssize(fields);
  const bool is_sentence = numbers < 3 && !std::ranges::is_partitioned(fields, holds_number) &&
                           !std::all_of(fields.begin() + 1, fields.end(), holds_number);
  return 2 * numbers > std::ssize(fields) && !is_sentence;
}

Fields headings_in(const SampleRow& row, char delimiter) {
  Fields headings = row.fields(delimiter);
  if (delimiter == ' ')
    std::erase_if(headings, [](auto word) { return word.starts_with('(') || word.starts_with('['); });
  if (row.is_comment && delimiter == ' ' && !headings.empty() && headings[0].ends_with(':'))
    headings.erase(headings.begin());
  return headings;
}

class LayoutFinder {
 public:
  LayoutFinder(LineReader& lines, std::span<const std::string> choices)
      : lines_(lines), sample_(lines), choices_(choices), numbered_(numbered_columns(choices)) {}

  TableLayout find() {
    // A header with no numbers under it stands only if there is no better one; its rows then show what is wrong.
    std::optional<Header> unproven;
    for (std::size_t k = 0; k < rows().size(); ++k) {
      if (rows()[k].text.size() > 4096) lines_.bytes().report();
      std::optional<Header> header = as_header(k);
      if (!header) continue;
      if (find_rows_under(*header)) return with_header(*header);
      if (!rows()[k].is_comment) unproven = header;
    }
    if (unproven) return with_header(*unproven);
    for (std::size_t k = 0; k < rows().size(); ++k) {
      for (const char delimiter : table_delimiters) {
        if (is_first_row(k, delimiter)) return without_header(k, delimiter);
      }
    }
    lines_.fail("found no header with x and y, and no row of two or more numbers; --columns or --format may help");
  }

 private:
  struct Header {
    std::size_t row = 0, first_row = 0;  ///< in the sample
    char delimiter = ',';                ///< of the rows under it
    Fields headings;
    NamedColumns named;
  };

  const std::deque<SampleRow>& rows() const { return sample_.rows; }

  [[noreturn]] void refuse(std::size_t row, std::string_view problem, const Fields& fields) const {
    lines_.go_to(rows()[row].end);
    lines_.fail(std::format("{}; choose the coordinates with --columns, from {}", problem, numbered_headings(fields)));
  }

  std::optional<Header> as_header(std::size_t row) const {
    for (const char delimiter : table_delimiters) {
      const Fields headings = headings_in(rows()[row], delimiter);
      if (headings.size() < 2 || is_row_of_numbers(headings, delimiter)) continue;
      const bool by_name = !choices_.empty() && !numbered_;
      const auto named = by_name ? chosen_columns(choices_, headings) : named_columns(headings);
      if (named && (by_name || delimiter != ' ' || !reads_as_prose(headings)))
        return Header{row, row + 1, delimiter, headings, *named};
    }
    return std::nullopt;
  }

  /// Passes over rows of units and the like. In a comment, the headings may be split otherwise than the rows.
  bool find_rows_under(Header& header) const {
    int rows_of_words = rows()[header.row].is_comment ? 0 : 5;
    for (std::size_t k = header.row + 1; k < rows().size(); ++k) {
      if (rows()[k].is_comment) continue;
      for (const char delimiter : header.delimiter + std::string(table_delimiters)) {
        const Fields fields = rows()[k].fields(delimiter);
        const bool fits =
            delimiter == header.delimiter && fields.size() > 1
                ? has_number_in(fields, header.named.columns) || std::ranges::any_of(fields, marks_missing)
                : is_row_of_numbers(fields, delimiter);
        if (!fits && !is_row_of_numbers(fields, delimiter)) continue;
        header.first_row = k;
        header.delimiter = delimiter;
        return true;
      }
      const bool has_number = std::ranges::any_of(rows()[k].fields(header.delimiter), holds_number);
      if (rows_of_words-- == 0 || has_number || as_header(k)) return false;
    }
    return false;
  }

  TableLayout with_header(Header header) const {
    const std::vector<Fields> body = sample_.rows_from(header.first_row, header.delimiter);
    if (!body.empty()) align_with_rows(header, body);
    const Fields& headings = header.headings;
    if (!numbered_ && !header.named.doubt.empty()) refuse(header.row, header.named.doubt, headings);
    TableLayout table{.delimiter = header.delimiter,
                      .columns = numbered_.value_or(header.named.columns),
                      .width = headings.size(),
                      .has_header = true,
                      .first_row = rows()[header.first_row - 1].end,
                      .headings = {headings.begin(), headings.end()}};
    const std::size_t last = std::ranges::max(table.columns);
    if (!body.empty() && last >= std::max(table.width, body[0].size()))
      refuse(header.row, std::format("there is no column {}", last + 1), headings);
    table.width = std::max(table.width, last + 1);
    const auto is_hashed = [](const SampleRow& row) {
      return row.text.starts_with('#') && !row.text.starts_with("# ");
    };
    table.hashes_rows = std::all_of(rows().begin() + std::ptrdiff_t(header.row) + 1, rows().end(), is_hashed);

    for (std::size_t k = 0; k < headings.size() && !body.empty(); ++k) {
      const std::string name = lower_case(headings[k]);
      table.has_ids |= name == "id";
      if ((name == "frame" || name == "timestep") && !table.frame_column && has_number_in(body[0], {k}) &&
          std::ranges::count(table.columns, k) == 0)
        table.frame_column = k;
    }
    if (choices_.empty() && table.columns.size() == 2 && last + 1 < headings.size() && !body.empty() &&
        has_number_in(body[0], {last + 1}) && lower_case(headings[last + 1]).find('x') == std::string::npos) {
      table.warnings.push_back(std::format(
          "no column is called z, so the points are 2D; if '{:.40}' is z, say so with --columns", headings[last + 1]));
    }
    check_rows_above(header, table);
    return table;
  }

  /// R writes no heading over its row names, and a heading may hold the blanks that split the rows.
  void align_with_rows(Header& header, const std::vector<Fields>& body) const {
    Fields& headings = header.headings;
    const Fields& first = body[0];
    const auto renumber = [&] {
      header.named = *(choices_.empty() || numbered_ ? named_columns(headings) : chosen_columns(choices_, headings));
    };
    if (rows()[header.row].is_comment && headings[0].empty() && headings.size() == first.size() + 1) {
      headings.erase(headings.begin());
      renumber();
    }
    if (first.size() == headings.size() + 1) {
      const std::string_view text = trimmed(rows()[header.first_row].text);
      const bool all_whole =
          std::ranges::all_of(body, [](const Fields& row) { return !row.empty() && holds_digits(row[0]); });
      bool counts = all_whole && body.size() > 2;
      for (std::size_t k = 1; counts && k < body.size(); ++k)
        counts = *field_number(body[k][0]) == *field_number(body[k - 1][0]) + 1;
      const bool starts_with_name = !holds_number(first[0]) || (text.starts_with('"') && !text.ends_with('"'));
      if (counts || (starts_with_name && (holds_number(first.back()) || !has_number_in(first, header.named.columns) ||
                                          text.starts_with('"')))) {
        headings.insert(headings.begin(), "");
        return renumber();
      }
      if (holds_number(first.back()) && (all_whole || header.named.columns[0] > 0) && !numbered_)
        refuse(header.first_row, "the rows have one column more than the header, at one end or the other", first);
    }
    if (header.delimiter == ' ' && first.size() < headings.size() && !numbered_ &&
        std::ranges::max(header.named.columns) >= header.named.columns.size()) {
      refuse(header.first_row,
             std::format("the header has {} words, but this row has {}", headings.size(), first.size()), first);
    }
  }

  /// Numbers above the header are a summary, such as a solver's count of particles, unless they look like its rows.
  void check_rows_above(const Header& header, TableLayout& table) const {
    std::size_t alike = 0;
    for (std::size_t k = 0; k < header.row; ++k) {
      const Fields fields = rows()[k].fields(table.delimiter);
      if (!rows()[k].is_comment && fields.size() == table.width && is_row_of_numbers(fields, table.delimiter)) ++alike;
    }
    if (alike == 0) return;
    lines_.go_to(rows()[header.row].end);
    if (alike > 2) lines_.fail(std::format("this header has {} rows of numbers above it; move it to the top", alike));
    table.warnings.push_back(std::format("the numbers above the header on line {} are left out", lines_.place().line));
  }

  bool is_first_row(std::size_t row, char delimiter) const {
    const Fields fields = rows()[row].fields(delimiter);
    const auto is_chosen_number = [&](std::size_t k) { return has_number_in(fields, {k}); };
    return !rows()[row].is_comment &&
           (is_row_of_numbers(fields, delimiter) || (numbered_ && std::ranges::all_of(*numbered_, is_chosen_number)));
  }

  TableLayout without_header(std::size_t row, char delimiter) const {
    const std::vector<Fields> body = sample_.rows_from(row, delimiter);
    const Fields& first = body[0];
    TableLayout table{.delimiter = delimiter, .width = first.size(), .first_row = rows()[row].start};
    const Fields above = row > 0 ? headings_in(rows()[row - 1], delimiter) : Fields();
    const bool is_headed = row > 0 && looks_like_header(row - 1, above, table);
    if (!choices_.empty() && !numbered_) {
      refuse(is_headed ? row - 1 : row, std::format("no row has all the headings {:.120}", joined(choices_)),
             is_headed ? above : first);
    }
    if (is_headed && !numbered_) refuse(row - 1, "the header names no x and y", above);

    if (is_headed && above.size() == first.size()) table.headings.assign(above.begin(), above.end());
    table.is_guessed = !numbered_;
    for (std::size_t k = 0; k < first.size() && table.columns.size() < 3; ++k) {
      const bool is_gap = (first[k].empty() || marks_missing(first[k])) && !table.columns.empty();  // to be reported
      if (holds_number(first[k]) || is_gap) table.columns.push_back(k);
    }
    table.columns = numbered_.value_or(table.columns);
    if (const std::size_t last = std::ranges::max(table.columns); last >= first.size())
      refuse(row, std::format("there is no column {}", last + 1), first);
    if (row > 0 && !rows()[row - 1].is_comment && !rows()[row - 1].text.starts_with("sep=")) {
      if (above.size() == first.size() && has_number_in(above, table.columns)) {
        table.first_row = rows()[row - 1].start;  // a damaged first row, to be reported
      } else if (!numbered_) {
        table.warnings.push_back(
            std::format("'{:.60}' names no x and y, so columns are read in order", rows()[row - 1].text));
      }
    }
    if (delimiter != ' ' && body.size() > 1) take_default_header(row, body, table);
    return table;
  }

  bool looks_like_header(std::size_t row, const Fields& words, const TableLayout& table) const {
    const bool over_row_names = words.size() + 1 == table.width && rows()[row + 1].text.starts_with('"');
    if (table.delimiter != ' ' && !rows()[row].is_comment)
      return words.size() >= std::min<std::size_t>(table.width, 3) || over_row_names;
    if ((words.size() != table.width && !over_row_names) || reads_as_prose(words)) return false;
    if (!rows()[row].is_comment || table.delimiter != ' ' || table.width > 3) return true;
    const std::string first = ' ' + lower_case(words[0]) + ' ';
    return std::string_view(" id index n t time step r lat lon latitude longitude ").find(first) != std::string::npos;
  }

  /// pandas heads unnamed columns 0, 1, 2, leaves its index unheaded, and gives every float a decimal point.
  void take_default_header(std::size_t row, const std::vector<Fields>& body, TableLayout& table) const {
    const Fields& first = body[0];
    const std::size_t index = first[0].empty() && !body[1].empty() && !body[1][0].empty() ? 1 : 0;
    for (std::size_t k = index; k < first.size(); ++k) {
      if (first[k] != std::to_string(k - index)) return;
    }
    const auto has_whole = [&](const Fields& fields) {
      return std::ranges::any_of(table.columns, [&](auto k) { return k < fields.size() && holds_digits(fields[k]); });
    };
    const bool is_header = index == 1 || std::none_of(body.begin() + 1, body.end(), has_whole);
    if (is_header) table.first_row = rows()[row].end;
    if (index == 1) {
      table.has_header = true;
      if (table.width == table.columns.size() + 1) table.is_guessed = false;
      return;
    }
    table.warnings.push_back(std::format("the first row, '{:.40}', is taken as {}", rows()[row].text,
                                         is_header ? "pandas's default header" : "a point, but may be a header"));
  }

  LineReader& lines_;
  TableSample sample_;
  std::span<const std::string> choices_;
  std::optional<Columns> numbered_;
};

}  // namespace

TableLayout find_layout(LineReader& lines, std::span<const std::string> choices) {
  return LayoutFinder(lines, choices).find();
}

}  // namespace cellglass
