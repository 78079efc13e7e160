// Splits lines of CUDA C++ into tokens to colour, and into rows that fit a column. It draws nothing.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cellglass {

enum class CodeKind : std::uint8_t { plain, keyword, type, built_in, call, number, string, comment, preprocessor };

struct CodeToken {
  CodeKind kind;
  std::size_t begin, end;  ///< in bytes of its line
};

/// What one line leaves open for the next. An editor need only lex on until this is as it was before the edit.
struct LexerState {
  bool in_block_comment = false;
  bool in_line_comment = false;  ///< which a backslash has continued
  std::string raw_string_end;    ///< such as `)"`; empty outside a raw string

  bool operator==(const LexerState&) const = default;
};

/// The tokens cover the whole line, in order. Any bytes will do: what is left unclosed ends with the line.
std::vector<CodeToken> lex_line(std::string_view line, LexerState& state);

/// Without their endings, which may be LF or CRLF.
std::vector<std::string_view> lines_of_code(std::string_view text);

/// The column after `text`, if it starts at `column`. Tabs stop at every fourth, and an ideograph takes two.
std::size_t column_after(std::string_view text, std::size_t column = 0);

/// The part of a line that is drawn in one row.
struct CodeRow {
  std::size_t begin, end;  ///< in bytes of its line
  std::size_t indent;      ///< in columns; zero for the first row
};

/// At least one row. A line breaks after a space or punctuation where it can, and never inside a character.
std::vector<CodeRow> wrap_line(std::string_view line, std::size_t columns);

}  // namespace cellglass
