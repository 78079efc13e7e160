// The lexer, the wrapping of lines and the colours of the code widget.
#include "app/panels/widgets/code.hpp"

#include <gmock/gmock.h>

#include "app/render/palette.hpp"
#include "engine/core/random.hpp"

namespace cellglass {
namespace {

/// Each token that is not plain, as the first letter of its kind (or f for a call), a colon and its text.
std::vector<std::string> coloured_in(std::string_view code) {
  std::vector<std::string> found;
  LexerState state;
  for (const std::string_view line : lines_of_code(code)) {
    for (const auto& [kind, begin, end] : lex_line(line, state)) {
      if (kind != CodeKind::plain)
        found.push_back(" ktbfnscp"[static_cast<int>(kind)] + (":" + std::string(line.substr(begin, end - begin))));
    }
  }
  return found;
}

std::vector<std::string> rows_of(std::string_view line, std::size_t columns) {
  std::vector<std::string> rows;
  for (const CodeRow& row : wrap_line(line, columns))
    rows.push_back(std::string(row.indent, ' ').append(line.substr(row.begin, row.end - row.begin)));
  return rows;
}

TEST(CodeLexer, TellsTheWordsOfAKernelApart) {
  EXPECT_THAT(
      coloured_in("__global__ void count(const float4* p, Index n) {\n"
                  "  if (threadIdx.x < n) atomicAdd(&iffy[0x1e+2], 1'000u * .5e-3f);  // \"one\"\r\n"),
      testing::ElementsAre("b:__global__", "t:void", "f:count", "k:const", "t:float4", "t:Index", "k:if", "b:threadIdx",
                           "b:atomicAdd", "n:0x1e", "n:2", "n:1'000u", "n:.5e-3f", "c:// \"one\""));
  EXPECT_THAT(coloured_in("  #  include <cub/cub.cuh>\n#define N 32\na < b # c"),
              testing::ElementsAre("p:#  include", "s:<cub/cub.cuh>", "p:#define", "n:32"));
}

TEST(CodeLexer, CarriesCommentsAndRawStringsAcrossLines) {
  EXPECT_THAT(coloured_in("a /*/ if\n\nint */ int // x \\\nint\nint"),
              testing::ElementsAre("c:/*/ if", "c:int */", "t:int", "c:// x \\", "c:int", "t:int"));
  EXPECT_THAT(coloured_in("R\"x(a)\"\n/*)x\" 1 \"\\\"//\" '\"' \"open\n2"),
              testing::ElementsAre("s:R\"x(a)\"", "s:/*)x\"", "n:1", "s:\"\\\"//\"", "s:'\"'", "s:\"open", "n:2"));
}

TEST(CodeLines, WrapAtSpacesWithAHangingIndent) {
  EXPECT_THAT(rows_of("  sum = first + second;", 16), testing::ElementsAre("  sum = first + ", "      second;"));
  EXPECT_THAT(rows_of("table.add(key,value)", 14), testing::ElementsAre("table.add(key,", "    value)"));
  EXPECT_THAT(rows_of("", 14), testing::ElementsAre(""));
  EXPECT_EQ(column_after("a\tσ中"), 7);
}

TEST(CodeLines, LoseNoByteAndFitTheirColumnWhateverTheyHold) {
  constexpr std::array pieces{"/", "*", "\"", "'",  "\\", "R\"", "(",    ")",
                              "#", " ", "\t", "1e", "if", "中",  "\xFF", "."};
  Random random(1, 0);
  LexerState state;
  for (int turn = 0; turn < 500; ++turn) {
    std::string line;
    for (auto length = random.bits() % 40; length > 0; --length) line += pieces[random.bits() % pieces.size()];
    if (turn % 3 == 0) state = {};
    std::string lexed, wrapped;
    for (const CodeToken& token : lex_line(line, state)) lexed += line.substr(token.begin, token.end - token.begin);
    for (const CodeRow& row : wrap_line(line, 12)) {
      const std::string part = line.substr(row.begin, row.end - row.begin);
      EXPECT_LE(column_after(part.substr(0, part.find_last_not_of(' ') + 1), row.indent), 12) << line;
      wrapped += part;
    }
    ASSERT_EQ(lexed, line);
    ASSERT_EQ(wrapped, line);
  }
}

TEST(CodeColours, HaveTheContrastThatWcagAsksOfTextInBothThemes) {
  const auto luminance = [](glm::vec4 colour) {
    const glm::vec3 linear = glm::pow((glm::vec3(colour) + 0.055F) / 1.055F, glm::vec3(2.4F));
    return glm::dot(linear, {0.2126F, 0.7152F, 0.0722F}) + 0.05F;
  };
  for (const bool dark : {false, true}) {
    for (int kind = 0; kind <= static_cast<int>(CodeKind::preprocessor); ++kind) {
      const float ratio =
          luminance(code_colour(static_cast<CodeKind>(kind), palette(dark))) / luminance(palette(dark).panel);
      EXPECT_GE(dark ? ratio : 1 / ratio, 4.5) << kind;
    }
  }
}

}  // namespace
}  // namespace cellglass
