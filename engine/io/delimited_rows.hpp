// The rows of delimited text, their fields, and the numbers in them.
#pragma once

#include "engine/io/line_reader.hpp"

namespace cellglass {

using Fields = std::vector<std::string_view>;

/// In the order in which they are tried. A space stands for any run of blanks.
inline constexpr std::string_view table_delimiters = ";\t|, ";

/// The next line, or several in `joined` if a quoted field holds line breaks. Such a field opens at the start of a line
/// or after one of `delimiters`. The row lasts until the next call.
std::optional<std::string_view> next_row(LineReader& lines, std::string_view delimiters, std::string& joined);

/// A delimiter in a quoted field is text. Quotes and blanks are taken off, and empty fields at the end are dropped.
void split_fields(std::string_view row, char delimiter, Fields& fields);
Fields fields_of(std::string_view row, char delimiter);

/// With a decimal point or a decimal comma.
std::optional<double> field_number(std::string_view field);
inline bool holds_number(std::string_view field) { return field_number(field).has_value(); }
/// Whether it is written as an id is: digits alone.
bool holds_digits(std::string_view field);
/// What spreadsheets and R put where a number is missing, such as #N/A, #DIV/0! and NA.
bool marks_missing(std::string_view field);

/// What follows the #, % or // of a comment; nothing if the row is no comment.
std::optional<std::string_view> comment_in(std::string_view row);

}  // namespace cellglass
