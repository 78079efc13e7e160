#include <bit>
#include <cstring>

#include "engine/lab/ptx/module.hpp"
#include "tests/support/support.hpp"

namespace cellglass::lab::ptx::parser_tests {
namespace {

using testing::ElementsAre;
using Kind = Operand::Kind;

Module parsed(const std::string& text) { return parse_module(text, "mine.cu"); }
std::string in_kernel(const std::string& body) { return ".entry k() {\n" + body + "\n}\n"; }
std::vector<Instruction> instructions_of(const std::string& body) {
  return parsed(in_kernel(body)).functions.at(0).instructions;
}

std::string repeated(const std::string& text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(PtxParser, ReadsAnInstructionsGuardModifiersAndOperands) {
  const Instruction load =
      instructions_of(
          ".reg .pred p; .reg .b64 %rd<3>; /* a\nb */ @!p ld.global.L1::evict_last.v2.u64 {%rd0, _}, [%rd2+-8]; // c")
          .at(0);
  EXPECT_EQ(load.name(), "ld.global.L1::evict_last.v2.u64");
  EXPECT_TRUE(load.has("L1::evict_last"));
  EXPECT_FALSE(load.has("ld"));
  EXPECT_TRUE(load.guard->negated);
  EXPECT_EQ(load.operands.at(0).kind, Kind::vector);
  EXPECT_EQ(load.operands[0].parts.at(0).index, 1U);
  EXPECT_EQ(load.operands[0].parts.at(1).kind, Kind::sink);
  EXPECT_EQ(load.operands.at(1).kind, Kind::address);
  EXPECT_EQ(load.operands[1].parts.at(0).index, 3U);
  EXPECT_EQ(static_cast<std::int64_t>(load.operands[1].bits), -8);
}

TEST(PtxParser, ReadsEveryKindOfNumber) {
  const std::tuple<std::string, Kind, std::uint64_t> numbers[] = {
      {"0", Kind::integer, 0},
      {"-1", Kind::integer, UINT64_MAX},
      {"0x1eU", Kind::integer, 30},
      {"0x1e+1", Kind::integer, 31},
      {"017", Kind::integer, 15},
      {"0b101", Kind::integer, 5},
      {"WARP_SZ", Kind::integer, 32},
      {"18446744073709551615", Kind::integer, UINT64_MAX},
      {"0f3F800000", Kind::f32, 0x3F800000},
      {"-0F3f800000", Kind::f32, 0xBF800000},
      {"0d4000000000000000", Kind::f64, std::bit_cast<std::uint64_t>(2.0)},
      {"-2.5e-1", Kind::f64, std::bit_cast<std::uint64_t>(-0.25)}};
  for (const auto& [text, kind, bits] : numbers) {
    const Operand number = instructions_of("use " + text + ";").at(0).operands.at(0);
    EXPECT_EQ(number.kind, kind) << text;
    EXPECT_EQ(number.bits, bits) << text;
  }
}

TEST(PtxParser, GivesANameItsInnermostMeaning) {
  const Function kernel = parsed(in_kernel(R"(.reg .b32 %r<2>, t;
    again: use %r1, t, again, end;
    { .reg .b32 t, %r1; use %r1, t, again, end; again: }
    { .reg .b32 t; again: use %r1, t, again, %tid.x; }
    end:)"))
                              .functions.at(0);
  std::vector<std::uint32_t> indices;
  for (const Instruction& instruction : kernel.instructions)
    for (const Operand& operand : instruction.operands) indices.push_back(operand.index);
  EXPECT_THAT(indices, ElementsAre(1, 2, 0, 3, 4, 3, 2, 3, 1, 5, 2, 0));
  EXPECT_EQ(kernel.registers, 6U);
  EXPECT_EQ(kernel.instructions[2].operands[3].name, "%tid.x");
}

TEST(PtxParser, FollowsInlinedCodeBackToTheStudentsLine) {
  const Module module = parsed(in_kernel(R"(none;
    .loc 2 7 1
    own;
    .loc 1 300 9, function_name $L__a, inlined_at 2 7 1
    .loc 3 400 9, function_name $L__b+4, inlined_at 1 300 9
    header;
    .loc 2 3 5, function_name $L__c, inlined_at 3 400 9
    lambda;
    .loc 2 0 5
    moved;
    .loc 3 50 1
    foreign;)") + ".file 1 \"/cub/not_mine.cu\"\n.file 2 \"/a b/mine.cu\", 1, 2\n.file 3 \"x.h\"\n.section .debug_str "
                  "{ $L__a: .b8 95,0 }");
  std::vector<int> lines;
  for (const Instruction& instruction : module.functions.at(0).instructions) lines.push_back(instruction.line);
  EXPECT_THAT(lines, ElementsAre(0, 7, 7, 3, 3, 0));
}

TEST(PtxParser, LaysOutVariablesAndTheirInitialisers) {
  const Module module = parsed(R"(.func f();
    .const .align 16 .f32 c[2][2] = {0f3F800000, -2.5};
    .visible .global .attribute(.managed) .u64 p[] = {7, generic(c)+4, f};
    .global .u8 packed[9] = {1, 0XFF(p), 0xFF00(p)};
    .extern .shared .align 8 .b8 dynamic[];)");
  const Variable& constant = module.variables.at(0);
  EXPECT_EQ(std::tuple(constant.space, constant.bytes, constant.alignment, constant.function),
            std::tuple(StateSpace::constant, 16U, 16U, std::nullopt));
  std::array<float, 2> values{};
  ASSERT_EQ(constant.initial.size(), sizeof values);
  std::memcpy(values.data(), constant.initial.data(), sizeof values);
  EXPECT_THAT(values, ElementsAre(1.0F, -2.5F));
  const auto described = [&](int variable, int k) {
    const Variable::Relocation& one = module.variables.at(variable).relocations.at(k);
    return std::tuple(one.at, one.target.kind, one.target.index, one.target.bits, one.is_generic);
  };
  EXPECT_EQ(module.variables.at(1).bytes, 24U);
  EXPECT_EQ(described(1, 0), std::tuple(8U, Kind::variable, 0U, 4U, true));
  EXPECT_EQ(described(1, 1), std::tuple(16U, Kind::function, 0U, 0U, false));
  EXPECT_EQ(described(2, 0), std::tuple(1U, Kind::variable, 1U, 0U, false));
  EXPECT_EQ(module.variables[2].relocations.size(), 1U);
  EXPECT_EQ(module.variables.at(3).bytes, 0U);
}

TEST(PtxParser, JoinsAFunctionToItsEarlierDeclaration) {
  const Module module = parsed(R"(.func (.param .b32 r) f(.param .b64 x); .extern .func g() .noreturn;
    .entry k(.param .u64 .ptr .global .align 1 a, .param .align 4 .b8 s[12]) .maxntid 32, 4, 1 .minnctapersm 2 {
      .pragma "nounroll";
      { .param .b64 x; .param .b32 r; call.uni (r), f, (x); }
      type: .callprototype _ (); ways: .branchtargets last, type2;
      type2: call %r, (), type;
      last: brx.idx 0, ways;
    }
    .func (.param .b32 r) f(.param .b64 y) { ld.param.b64 _, [y+4]; })");
  ASSERT_EQ(module.functions.size(), 3U);
  const Function& f = module.functions[0];
  const Function& k = module.functions[2];
  EXPECT_EQ(std::tuple(f.is_defined, f.is_kernel, module.functions[1].is_defined, k.is_kernel, k.most_threads),
            std::tuple(true, false, false, true, 128U));
  EXPECT_EQ(f.instructions.at(0).operands.at(1).parts.at(0).index, f.parameters.at(0));
  EXPECT_EQ(module.variables[k.parameters.at(0)].alignment, 8U);
  EXPECT_EQ(module.variables[k.parameters.at(1)].bytes, 12U);
  std::vector<std::uint32_t> owners;
  owners.reserve(module.variables.size());
  for (const Variable& variable : module.variables) owners.push_back(variable.function.value());
  EXPECT_THAT(owners, ElementsAre(0, 0, 2, 2, 2, 2));
  EXPECT_EQ(k.instructions.at(0).operands.at(1).kind, Kind::function);
  EXPECT_EQ(k.instructions.at(1).operands.at(2).kind, Kind::prototype);
  EXPECT_THAT(k.instructions.at(2).operands.at(1).parts,
              ElementsAre(testing::Field(&Operand::index, 2), testing::Field(&Operand::index, 1)));
}

TEST(PtxParser, RefusesWhatItCannotReadWithTheLineAndTheCause) {
  const std::pair<std::string, std::string> faults[] = {
      {in_kernel("ret;\nadd 1 2;"), "line 3 of the PTX: expected ';', not '2'"},
      {in_kernel("{ inner: } bra inner;"), "'inner' is not declared"},
      {in_kernel("@%tid.x ret;"), "a guard must be a register"},
      {in_kernel(".reg .b32 a, a;"), "'a' is declared twice"},
      {in_kernel("use 18446744073709551616;"), "expected a number"},
      {in_kernel("use {{1}};"), "expected an operand"},
      {in_kernel("a: .branchtargets a; brx.idx 0, a;"), "'a' marks no instruction"},
      {in_kernel("") + in_kernel(""), "'k' is defined twice"},
      {".func k(); .entry k() {}", "the declarations of 'k' differ"},
      {".entry k() { ret;", "but the text ends"},
      {".global .u8 a[1] = {1, 2};", "the initialiser of 'a' is too long"},
      {".global .u8 a[4] = {0xFF(a)};", "the initialiser of 'a' is too long"},
      {".param .u8 a;", "belong in a function"},
      {".address_size 32", "expected '64'"},
      {".file 1 \"a", "a string never ends"},
      {"/* a", "a comment never ends"}};
  for (const auto& fault : faults) EXPECT_THAT([&] { parsed(fault.first); }, refused_with(fault.second)) << fault.first;
}

TEST(PtxParser, KeepsToItsLimits) {
  const auto nested = [](std::size_t depth) { return in_kernel(repeated("{", depth - 1) + repeated("}", depth - 1)); };
  EXPECT_NO_THROW(parsed(nested(most_nested_scopes)));
  EXPECT_THAT([&] { parsed(nested(most_nested_scopes + 1)); }, refused_with("nested over 64 deep"));
  EXPECT_THAT([] { parsed(in_kernel(".reg .b32 a<1048576>, b;")); }, refused_with("over 1048576 registers"));
  EXPECT_THAT([] { parsed(".global .u64 a[4294967296][4294967296];"); }, refused_with("over the limit"));
  EXPECT_THAT([] { parsed(std::string(most_text_bytes + 1, ' ')); }, refused_with("longer than"));
  const std::string long_labels =
      "ways: .branchtargets " + repeated("a", 1 << 20) + ";" + repeated("brx.idx 0, ways;", 400);
  EXPECT_THAT([&] { parsed(in_kernel(long_labels)); }, refused_with("names, instructions, modifiers and operands"));
}

}  // namespace
}  // namespace cellglass::lab::ptx::parser_tests
