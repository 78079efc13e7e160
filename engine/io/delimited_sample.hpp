// The first rows of delimited text, held so that its layout can be judged from them.
#pragma once

#include <deque>

#include "engine/io/delimited_rows.hpp"

namespace cellglass {

struct SampleRow {
  std::string text;  ///< not blank
  LineReader::Place start, end;
  bool is_comment = false;

  /// Of a comment, those after its mark.
  Fields fields(char delimiter) const { return fields_of(is_comment ? *comment_in(text) : text, delimiter); }
};

struct TableSample {
  static constexpr std::size_t most_title_rows = 200;

  /// Reads from the start of the file. Of a long run of comments, it keeps the last ones.
  explicit TableSample(LineReader& lines);

  /// The fields of up to twenty rows, from this one on, that are no comments.
  std::vector<Fields> rows_from(std::size_t first, char delimiter) const;

  std::deque<SampleRow> rows;
};

/// Whether the words are those of a sentence, such as "positions of x and y", and not a list of headings.
bool reads_as_prose(const Fields& words);
/// "1 'id', 2 'a', 3 'b'", for a message.
std::string numbered_headings(const Fields& headings);

}  // namespace cellglass
