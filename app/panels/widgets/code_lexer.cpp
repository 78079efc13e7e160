#include "app/panels/widgets/code_lexer.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <ranges>

namespace cellglass {
namespace {

// Each word has a space on either side.
constexpr std::string_view cpp_keywords =
    " alignas alignof asm break case catch class concept const const_cast consteval constexpr constinit continue "
    "decltype default delete do else enum explicit extern false for friend goto if inline mutable namespace new "
    "noexcept nullptr operator private protected public register reinterpret_cast requires return sizeof static "
    "static_assert static_cast struct switch template this throw true try typedef typename union using virtual "
    "volatile while ";
constexpr std::string_view cpp_types = " auto bool char dim3 double float half int long short signed unsigned void ";
constexpr std::string_view vector_elements =
    " char uchar short ushort int uint long ulong longlong ulonglong float "
    "double half ";
constexpr std::string_view cuda_built_ins =
    " threadIdx blockIdx blockDim gridDim warpSize atomicAdd atomicSub atomicExch atomicMin atomicMax atomicInc "
    "atomicDec atomicCAS atomicAnd atomicOr atomicXor CELLGLASS_HD warp_aggregated_add ";

bool is_decimal(char c) { return c >= '0' && c <= '9'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_of_a_name(char c) { return is_decimal(c) || is_capital(c) || is_small_letter(c) || c == '_'; }

bool lists_word(std::string_view list, std::string_view word) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

CodeKind kind_of_name(std::string_view name, bool is_called) {
  if (lists_word(cpp_keywords, name)) return CodeKind::keyword;
  if (name.starts_with("__") || name.starts_with("atomic_") || lists_word(cuda_built_ins, name))
    return CodeKind::built_in;
  const bool is_vector =
      name.back() >= '1' && name.back() <= '4' && lists_word(vector_elements, name.substr(0, name.size() - 1));
  const bool is_pascal_case = is_capital(name[0]) && std::ranges::any_of(name, is_small_letter);
  if (is_vector || is_pascal_case || name.ends_with("_t") || lists_word(cpp_types, name)) return CodeKind::type;
  return is_called ? CodeKind::call : CodeKind::plain;
}

/// Takes one token after another from the front of a line.
class LineLexer {
 public:
  LineLexer(std::string_view line, LexerState& state) : line_(line), state_(&state) {}

  bool is_done() const { return at_ == line_.size(); }
  CodeToken next() {
    const std::size_t begin = at_;
    const CodeKind kind = take();
    return {kind, begin, at_};
  }

 private:
  std::string_view rest() const { return line_.substr(at_); }
  char ahead(std::size_t count) const { return at_ + count < line_.size() ? line_[at_ + count] : '\0'; }

  /// Goes past `end` or, returning false, to the end of the line.
  bool pass(std::string_view end) {
    const std::size_t found = line_.find(end, at_);
    at_ = found == std::string_view::npos ? line_.size() : found + end.size();
    return found != std::string_view::npos;
  }

  CodeKind take() {
    if (!state_->raw_string_end.empty()) return take_raw_string();
    if (state_->in_block_comment) return take_block_comment();
    if (state_->in_line_comment || rest().starts_with("//")) {
      state_->in_line_comment = true;
      at_ = line_.size();
      return CodeKind::comment;
    }
    const char first = ahead(0);
    if (rest().starts_with("/*")) {
      at_ += 2;
      return take_block_comment();
    }
    if (first == '"' || first == '\'') return take_quoted(first);
    if (first == '<' && is_include_) return take_quoted('>');
    if (first == '#' && line_.find_first_not_of(" \t") == at_) return take_directive();
    if (is_decimal(first) || (first == '.' && is_decimal(ahead(1)))) return take_number();
    if (is_of_a_name(first)) return take_name();
    ++at_;
    return CodeKind::plain;
  }

  CodeKind take_block_comment() {
    state_->in_block_comment = !pass("*/");
    return CodeKind::comment;
  }

  CodeKind take_raw_string() {
    if (pass(state_->raw_string_end)) state_->raw_string_end.clear();
    return CodeKind::string;
  }

  CodeKind take_quoted(char close) {
    for (++at_; at_ < line_.size() && line_[at_] != close;) at_ += line_[at_] == '\\' ? 2 : 1;
    at_ = std::min(at_ + 1, line_.size());
    return CodeKind::string;
  }

  CodeKind take_directive() {
    at_ = std::min(line_.find_first_not_of(" \t", at_ + 1), line_.size());
    is_include_ = rest().starts_with("include");
    while (is_of_a_name(ahead(0))) ++at_;
    return CodeKind::preprocessor;
  }

  CodeKind take_number() {
    const std::string_view exponents = rest().starts_with("0x") || rest().starts_with("0X") ? "pP" : "eE";
    for (++at_;; ++at_) {
      const char c = ahead(0);
      const bool is_sign = (c == '+' || c == '-') && exponents.find(line_[at_ - 1]) != std::string_view::npos;
      if (!is_of_a_name(c) && c != '.' && !is_sign && (c != '\'' || !is_of_a_name(ahead(1)))) return CodeKind::number;
    }
  }

  CodeKind take_name() {
    const std::size_t begin = at_;
    while (is_of_a_name(ahead(0))) ++at_;
    const std::string_view name = line_.substr(begin, at_ - begin);
    const std::size_t open = line_.find('(', at_);
    if (name != "R" || ahead(0) != '"' || open == std::string_view::npos) return kind_of_name(name, ahead(0) == '(');
    state_->raw_string_end = ")" + std::string(line_.substr(at_ + 1, open - at_ - 1)) + "\"";
    at_ = open + 1;
    return take_raw_string();
  }

  std::string_view line_;
  LexerState* state_;
  std::size_t at_ = 0;
  bool is_include_ = false;
};

/// Moves past the character at `at`, or past one byte that is not UTF-8.
void pass_character(std::string_view text, std::size_t& at, std::size_t& column) {
  constexpr std::size_t tab_width = 4;
  utf8proc_int32_t character = 0;
  const utf8proc_ssize_t bytes = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                                                  static_cast<utf8proc_ssize_t>(text.size() - at), &character);
  at += bytes > 0 ? bytes : 1;
  column += character == '\t' ? tab_width - column % tab_width : bytes > 0 ? utf8proc_charwidth(character) : 1;
}

}  // namespace

std::vector<CodeToken> lex_line(std::string_view line, LexerState& state) {
  std::vector<CodeToken> tokens;
  for (LineLexer lexer(line, state); !lexer.is_done();) {
    const CodeToken token = lexer.next();
    if (!tokens.empty() && tokens.back().kind == token.kind) {
      tokens.back().end = token.end;
    } else {
      tokens.push_back(token);
    }
  }
  state.in_line_comment &= line.ends_with('\\');
  return tokens;
}

std::vector<std::string_view> lines_of_code(std::string_view text) {
  std::vector<std::string_view> lines;
  for (const auto part : std::views::split(text, '\n')) {
    std::string_view& line = lines.emplace_back(part.begin(), part.end());
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return lines;
}

std::size_t column_after(std::string_view text, std::size_t column) {
  for (std::size_t at = 0; at < text.size();) pass_character(text, at, column);
  return column;
}

std::vector<CodeRow> wrap_line(std::string_view line, std::size_t columns) {
  const std::size_t margin = std::min(line.find_first_not_of(" \t"), line.size());
  const std::size_t hanging = std::min(column_after(line.substr(0, margin)) + 4, columns / 2);
  std::vector<CodeRow> rows{{0, line.size(), 0}};
  std::size_t after_space = 0, after_mark = 0;
  for (std::size_t at = 0, column = 0; at < line.size();) {
    const std::size_t start = at;
    const std::size_t begin = rows.back().begin;
    pass_character(line, at, column);
    if (column > columns && start > begin && line[start] != ' ') {
      at = after_space > begin ? after_space : after_mark > begin ? after_mark : start;
      rows.back().end = at;
      rows.push_back({at, line.size(), column = hanging});
      after_space = after_mark = 0;
    } else if (start > margin && line[start] == ' ') {
      after_space = at;
    } else if (std::string_view("(,.[<").find(line[start]) != std::string_view::npos) {
      after_mark = at;
    }
  }
  return rows;
}

}  // namespace cellglass
