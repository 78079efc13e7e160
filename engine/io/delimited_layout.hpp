// How a table is laid out, judged from its first rows: the delimiter, the header and the columns to read.
#pragma once

#include "engine/io/columns.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {

struct TableLayout {
  char delimiter = ',';
  Columns columns;
  std::size_t width = 0;  ///< fields in the header, or in the first row if there is none
  bool has_header = false;
  bool is_guessed = false;   ///< neither a header nor a person chose the columns
  bool hashes_rows = false;  ///< its rows start with a label such as #1, which is then no comment
  bool has_ids = false;
  std::optional<std::size_t> frame_column;
  LineReader::Place first_row;
  std::vector<std::string> warnings;
  std::vector<std::string> headings;  ///< empty if there is no header
};

/// `choices` are those of --columns, if any. Throws InputError, naming that option, if the columns are in doubt.
TableLayout find_layout(LineReader& lines, std::span<const std::string> choices);

}  // namespace cellglass
