// Inputs made to break the parsers. Each stands for a kind of fault.
#include "engine/io/scene.hpp"
#include "tests/support/support.hpp"

namespace cellglass {
namespace {

TEST(MalformedToml, WithEndlesslyNestedKeysIsRefused) {
  const auto nested = [](int depth) {
    std::string text = "version = 1\n";
    for (int k = 0; k < depth; ++k) text += "a.";
    return parse_scene(text + "a = 1\n", "a.toml");
  };
  EXPECT_THAT([&] { return nested(400'000); }, refused_with("a.toml: it is over the limit of 20,000 dots"));
  EXPECT_THAT([&] { return nested(20'000); }, refused_with("line 2: unknown key 'a'"));
}

TEST(MalformedToml, WithAStrayCharacterIsRefusedAtItsLine) {
  for (const std::string line : {"[=]", "[[.a]]", "é = 1", "a = 1 μm", "title = 「a」"}) {
    EXPECT_THAT([&] { return parse_scene("version = 1\n" + line, "a.toml"); }, refused_with("a.toml, line 2")) << line;
  }
}

}  // namespace
}  // namespace cellglass
