#include "engine/lab/ptx/arithmetic.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <format>

#include "tests/lab/hard_numbers.hpp"

namespace cellglass::lab::ptx::arithmetic_tests {
namespace {

using Bits = std::uint64_t;
using Wide = __int128_t;
#ifdef __x86_64__
using Quad = __float128;
#else
using Quad = long double;
#endif

constexpr Bits all_ones = ~Bits{0};
constexpr int trials = 2000;

std::vector<Instruction> statements(const std::string& text) {
  return parse_module(".entry k() { .reg .b64 a, b, c, e, d, q; " + text + "; }", "").functions.at(0).instructions;
}

/// Statements that read the registers a, b, c and e, and write d and perhaps q.
class Snippet {
 public:
  enum Register : std::uint8_t { a, b, c, e, d, q, carry, sink };

  explicit Snippet(const std::string& text) {
    for (const Instruction& instruction : statements(text)) steps_.push_back(decode_arithmetic(instruction).value());
  }

  void run(std::uint32_t mask) {
    for (const Arithmetic& step : steps_) {
      std::array<Lanes, Arithmetic::most_inputs> immediates;
      std::array<const Lanes*, Arithmetic::most_inputs> inputs{};
      std::array<Lanes*, Arithmetic::most_outputs> outputs{};
      for (std::size_t k = 0; k < step.inputs.size(); ++k) {
        if (step.inputs[k].kind == Operand::Kind::integer) immediates[k].fill(step.inputs[k].bits);
        inputs[k] = step.inputs[k].kind == Operand::Kind::integer ? &immediates[k] : &lanes_of(step.inputs[k]);
      }
      for (std::size_t k = 0; k < step.outputs.size(); ++k) outputs[k] = &lanes_of(step.outputs[k]);
      step.run(outputs.data(), inputs.data(), mask, step.mode);
    }
  }

  template <class... Inputs>
  Bits operator()(Inputs... inputs) {
    std::size_t k = 0;
    ((registers[k++][0] = static_cast<Bits>(inputs)), ...);
    run(1);
    return registers[d][0];
  }

  std::array<Lanes, 8> registers{};

 private:
  Lanes& lanes_of(const Operand& operand) {
    return registers[operand.kind == Operand::Kind::reg ? operand.index
                                                        : Bits{operand.kind == Operand::Kind::sink ? sink : carry}];
  }

  std::vector<Arithmetic> steps_;
};

template <class Float>
Bits bits_of(Float value) {
  return std::bit_cast<std::conditional_t<sizeof value == 4, std::uint32_t, Bits>>(value);
}

template <class Float>
Float float_of(Bits bits) {
  return std::bit_cast<Float>(static_cast<std::conditional_t<sizeof(Float) == 4, std::uint32_t, Bits>>(bits));
}

/// With rubbish above its own bits, which no instruction may read.
template <class T>
Bits input_for(std::mt19937_64& random) {
  constexpr int bits = std::max<int>(8 * sizeof(T), 16);
  const Bits rubbish = random() << (bits - 1) << 1;
  return rubbish | hard_number(random, bits);
}

template <class T>
std::string name_of() {
  return std::format("{}{}", std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 's' : 'u', 8 * sizeof(T));
}

template <class T>
void check_integers() {
  constexpr int bits = 8 * sizeof(T);
  using Unsigned = __uint128_t;
  const std::pair<std::string, Wide (*)(Wide, Wide, Wide)> rules[] = {
      {"add.{} d, a, b", [](Wide a, Wide b, Wide) { return a + b; }},
      {"sub.{} d, a, b", [](Wide a, Wide b, Wide) { return a - b; }},
      {"min.{} d, a, b", [](Wide a, Wide b, Wide) { return std::min(a, b); }},
      {"max.{} d, a, b", [](Wide a, Wide b, Wide) { return std::max(a, b); }},
      {"div.{} d, a, b", [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a / b; }},
      {"rem.{} d, a, b", [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a % b; }},
      {"sad.{} d, a, b, c", [](Wide a, Wide b, Wide c) { return c + (a < b ? b - a : a - b); }},
      {"mad.lo.{} d, a, b, c",
       [](Wide a, Wide b, Wide c) { return static_cast<Wide>(static_cast<Unsigned>(a) * b + c); }},
      {"mad.hi.{} d, a, b, c",
       [](Wide a, Wide b, Wide c) { return (static_cast<Wide>(static_cast<Unsigned>(a) * b) >> bits) + c; }},
      {"and.b32 b, b, 127; shr.{} d, a, b", [](Wide a, Wide b, Wide) { return a >> (b & 127); }},
      {"and.b32 b, b, 127; shl.{} d, a, b", [](Wide a, Wide b, Wide) { return a << (b & 127); }},
      {"setp.lt.{} d, a, b", [](Wide a, Wide b, Wide) { return Wide{a < b}; }},
      {"setp.ge.xor.{} _|d, a, b, !c", [](Wide a, Wide b, Wide c) { return Wide{(a < b) != ((c & 1) == 0)}; }},
      {"selp.{} d, a, b, c", [](Wide a, Wide b, Wide c) { return (c & 1) != 0 ? a : b; }}};
  auto random = repeatable_bits(bits);
  for (const auto& [pattern, rule] : rules) {
    const std::string text = std::string(pattern).replace(pattern.find("{}"), 2, name_of<T>());
    Snippet snippet(text);
    for (int trial = 0; trial < trials; ++trial) {
      const std::array x{input_for<T>(random), input_for<T>(random), input_for<T>(random)};
      const auto expected = static_cast<T>(rule(static_cast<T>(x[0]), static_cast<T>(x[1]), static_cast<T>(x[2])));
      ASSERT_EQ(snippet(x[0], x[1], x[2]), static_cast<Bits>(expected))
          << std::format("{} of {:x} {:x} {:x}", text, x[0], x[1], x[2]);
    }
  }
}

TEST(PtxArithmetic, IntegersAgreeWithWiderArithmetic) {
  check_integers<std::int16_t>();
  check_integers<std::uint16_t>();
  check_integers<std::int32_t>();
  check_integers<std::uint32_t>();
  check_integers<std::int64_t>();
  check_integers<std::uint64_t>();
}

TEST(PtxArithmetic, CarriesJoinWordsIntoLongerNumbers) {
  const auto on_words = [](const std::string& text) {
    return Snippet("mov.b64 {a, c}, a; mov.b64 {b, e}, b; " + text + "; mov.b64 d, {d, q}");
  };
  Snippet sum = on_words("add.cc.u32 d, a, b; addc.u32 q, c, e");
  Snippet difference = on_words("sub.cc.s32 d, a, b; subc.s32 q, c, e");
  Snippet product = on_words("mad.lo.cc.u32 d, a, b, c; madc.hi.u32 q, a, b, e");
  auto random = repeatable_bits(1);
  for (int trial = 0; trial < trials; ++trial) {
    const Bits a = hard_number(random, 64);
    const Bits b = hard_number(random, 64);
    ASSERT_EQ(sum(a, b), a + b);
    ASSERT_EQ(difference(a, b), a - b);
    ASSERT_EQ(product(a, b), (a & UINT32_MAX) * (b & UINT32_MAX) + (a >> 32) + (b >> 32 << 32));
  }
}

TEST(PtxArithmetic, BitFieldsAgreeWithMovingOneBitAtATime) {
  Snippet extract("bfe.s32 d, a, b, c");
  Snippet insert("bfi.b32 d, a, b, c, e");
  auto random = repeatable_bits(2);
  for (Bits start = 0; start < 70; ++start) {
    for (Bits length = 0; length < 70; ++length) {
      const Bits a = random();
      const Bits b = random();
      Bits extracted = 0;
      Bits inserted = 0;
      for (Bits k = 0; k < 64 && length > 0; ++k)
        extracted |= (a >> std::min<Bits>(start + std::min(k, length - 1), 31) & 1) << k;
      for (Bits k = 0; k < 32; ++k)
        inserted |= (k >= start && k < start + length ? a >> (k - start) & 1 : b >> k & 1) << k;
      ASSERT_EQ(extract(a, start, length), extracted) << start << ' ' << length;
      ASSERT_EQ(insert(a, b, start, length), inserted) << start << ' ' << length;
    }
  }
}

/// Rounds by looking at the neighbours of the nearest, so it never changes the processor's mode.
template <class Float>
Float rounded_from(Quad exact, std::string_view rounding) {
  const auto nearest = static_cast<Float>(exact);
  const bool is_down = rounding == "rm" || (rounding == "rz" && exact > 0);
  if (rounding == "rn" || (is_down ? nearest <= exact : nearest >= exact)) return nearest;
  return std::nextafter(nearest, static_cast<Float>(is_down ? -INFINITY : INFINITY));
}

template <class Float>
void check_rounding(const std::string& rounding) {
  const std::string suffix = std::format(".{}.{}", rounding, name_of<Float>());
  const std::pair<std::string, Quad (*)(Quad, Quad, Quad)> rules[] = {
      {"add" + suffix + " d, a, b", [](Quad a, Quad b, Quad) { return a + b; }},
      {"mul" + suffix + " d, a, b", [](Quad a, Quad b, Quad) { return a * b; }},
      {"div" + suffix + " d, a, b", [](Quad a, Quad b, Quad) { return a / b; }},
      {"rcp" + suffix + " d, a", [](Quad a, Quad, Quad) { return 1 / a; }},
      {"fma" + suffix + " d, a, b, c", [](Quad a, Quad b, Quad c) { return a * b + c; }}};
  auto random = repeatable_bits(3);
  // Within this range the sums and products are exact in 113 bits.
  const auto number = [&] {
    return static_cast<Float>(std::uniform_real_distribution(1.0, 8.0)(random) * (random() % 2 == 0 ? 1 : -1));
  };
  for (const auto& [text, rule] : rules) {
    Snippet snippet(text);
    for (int trial = 0; trial < trials; ++trial) {
      const std::array x{number(), number(), number()};
      ASSERT_EQ(float_of<Float>(snippet(bits_of(x[0]), bits_of(x[1]), bits_of(x[2]))),
                rounded_from<Float>(rule(x[0], x[1], x[2]), rounding))
          << text;
    }
  }
  Snippet from_signed("cvt" + suffix + ".s64 d, a");
  Snippet from_unsigned("cvt" + suffix + ".u64 d, a");
  for (int trial = 0; trial < trials; ++trial) {
    const Bits a = hard_number(random, 64);
    ASSERT_EQ(from_signed(a), bits_of(rounded_from<Float>(static_cast<std::int64_t>(a), rounding)))
        << suffix << ' ' << a;
    ASSERT_EQ(from_unsigned(a), bits_of(rounded_from<Float>(a, rounding))) << suffix << ' ' << a;
  }
}

TEST(PtxArithmetic, FloatsRoundAsQuadruplePrecisionSays) {
  for (const char* rounding : {"rn", "rz", "rm", "rp"}) {
    check_rounding<float>(rounding);
    check_rounding<double>(rounding);
  }
}

template <class T>
void check_conversions_to() {
  Snippet floor(std::format("cvt.rmi.{}.f64 d, a", name_of<T>()));
  Snippet clamp(std::format("cvt.sat.{}.s64 d, a", name_of<T>()));
  const auto clamped = [](long double value) {
    return static_cast<Bits>(
        static_cast<T>(std::clamp<long double>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max())));
  };
  auto random = repeatable_bits(4);
  for (int trial = 0; trial < trials; ++trial) {
    const Bits a = hard_number(random, 64);
    ASSERT_EQ(clamp(a), clamped(static_cast<std::int64_t>(a))) << name_of<T>() << ' ' << a;
    if (std::isnan(float_of<double>(a))) continue;
    ASSERT_EQ(floor(a), clamped(std::floor(float_of<double>(a)))) << name_of<T>() << ' ' << a;
  }
}

TEST(PtxArithmetic, ConversionsToIntegersClamp) {
  check_conversions_to<std::uint8_t>();
  check_conversions_to<std::int16_t>();
  check_conversions_to<std::int32_t>();
  check_conversions_to<std::uint32_t>();
  check_conversions_to<std::int64_t>();
  check_conversions_to<std::uint64_t>();
}

TEST(PtxArithmetic, EveryHalfConvertsBothWaysAndTiesGoToEven) {
  Snippet widen("cvt.f64.f16 d, a");
  Snippet nearest("cvt.rn.f16.f64 d, a");
  Snippet down("cvt.rm.f16.f64 d, a");
  double value = 0;
  double gap = 0x1p-24;
  for (Bits half = 0; half < 0x7C00; ++half, value += gap) {
    if (half >= 0x800 && half % 0x400 == 0) gap *= 2;
    ASSERT_EQ(widen(half), bits_of(value));
    ASSERT_EQ(nearest(bits_of(value + gap / 2)), half + half % 2);
    ASSERT_EQ(down(bits_of(value + gap * 0.75)), half);
    ASSERT_EQ(down(bits_of(-value - gap * 0.25)), 0x8000 + half + 1);
  }
  EXPECT_EQ(value, 65536);
}

TEST(PtxArithmetic, FloatComparisonsAgreeWithCpp) {
  const std::pair<std::string, bool (*)(float, float)> rules[] = {
      {"eq", [](float a, float b) { return a == b; }}, {"ne", [](float a, float b) { return a < b || a > b; }},
      {"lt", [](float a, float b) { return a < b; }},  {"le", [](float a, float b) { return a <= b; }},
      {"gt", [](float a, float b) { return a > b; }},  {"ge", [](float a, float b) { return a >= b; }}};
  const float values[] = {-INFINITY, -1, -0.0F, 0, 1e-42F, 1, NAN};
  for (const auto& [name, rule] : rules) {
    Snippet ordered("setp." + name + ".f32 d, a, b");
    Snippet unordered("setp." + name + "u.f64 d, a, b");
    for (const float a : values) {
      for (const float b : values) {
        EXPECT_EQ(ordered(bits_of(a), bits_of(b)) == 1, rule(a, b)) << a << name << b;
        EXPECT_EQ(unordered(bits_of<double>(a), bits_of<double>(b)) == 1, rule(a, b) || std::isunordered(a, b))
            << a << name << b;
      }
    }
  }
}

TEST(PtxArithmetic, GivesTheAnswersWorkedOutFromTheManual) {
  const std::pair<std::string, Bits> examples[] = {
      {"mul.wide.s32 d, -2, 0x40000000", all_ones << 31},
      {"mad.wide.u16 d, -1, -1, 0x10000", 0xFFFF0001},
      {"mul24.hi.s32 d, 0x800000, 0x100", all_ones << 15},
      {"add.sat.s32 d, 0x7FFFFFFF, 1", 0x7FFFFFFF},
      {"abs.s32 d, 0x80000000", all_ones << 31},
      {"dp4a.s32.u32 d, 0xFF000102, 0xFF000304, 1000", 756},
      {"dp2a.hi.u32.s32 d, 0x30002, 0xFF050000, 0", 7},
      {"lop3.b32 d, 0xF0, 0xCC, 0xAA, 0x6A", 0x6A},
      {"shf.l.wrap.b32 d, 0xA0000000, 1, 36", 0x1A},
      {"shf.r.clamp.b32 d, 1, 2, 36", 2},
      {"shl.b64 d, 1, 256", 0},
      {"popc.b32 d, -1", 32},
      {"clz.b64 d, 0", 64},
      {"brev.b32 d, 3", 0xC0000000},
      {"bfind.s32 d, -5", 2},
      {"bfind.s64 d, -1", 0xFFFFFFFF},
      {"bfind.shiftamt.u32 d, 8", 28},
      {"fns.b32 d, 0xAAAAAAAA, 2, 2", 5},
      {"fns.b32 d, 0xAAAAAAAA, 2, -1", 1},
      {"fns.b32 d, 0xAAAAAAAA, 2, 0", 0xFFFFFFFF},
      {"bmsk.wrap.b32 d, 33, 2", 6},
      {"bmsk.clamp.b32 d, 4, 40", 0xFFFFFFF0},
      {"szext.wrap.s32 d, 6, 35", all_ones << 1},
      {"prmt.b32 d, 0x83020100, 0x07060504, 0x1B37", 0x01FF8307},
      {"prmt.b32.b4e d, 0x03020100, 0x07060504, 1", 0x06070001},
      {"not.pred d, 1", 0},
      {"mov.b64 d, {1, 2, -1, 4}", 0x0004FFFF00020001},
      {"mov.b32 {_, d, _, _}, 0x04030201", 2},
      {"mov.f32 d, 1.5", 0x3FC00000},
      {"slct.u32.f32 d, 1, 2, -0.0", 1},
      {"set.nan.f32.f64 d, 1.0, 0d7FF8000000000000", 0x3F800000},
      {"set.lo.s32.u32 d, 1, -1", all_ones},
      {"testp.subnormal.f32 d, 0f00000001", 1},
      {"copysign.f32 d, -1.0, 2.0", 0xC0000000},
      {"min.f32 d, 0.0, -0.0", 0x80000000},
      {"max.f32 d, 1.0, 0fFFC00000", 0x3F800000},
      {"max.NaN.f32 d, 1.0, 0fFFC00000", 0x7FFFFFFF},
      {"add.rm.f32 d, 1.0, -1.0", 0x80000000},
      {"mul.rz.f32 d, 0f7F7FFFFF, 2.0", 0x7F7FFFFF},
      {"mul.f32 d, 0f80800000, 0.5", 0x80400000},
      {"mul.ftz.f32 d, 0f80800000, 0.5", 0x80000000},
      {"add.sat.f32 d, 0f7FC00000, 1.0", 0},
      {"sqrt.rp.f32 d, 2.0", 0x3FB504F4},
      {"div.approx.f32 d, 0f7F000000, 0f7F000000", 0},
      {"ex2.approx.f32 d, 3.0", 0x41000000},
      {"lg2.approx.ftz.f32 d, 0f00000001", 0xFF800000},
      {"rsqrt.approx.f32 d, 4.0", 0x3F000000},
      {"sin.approx.f32 d, 0f3FC90FDB", 0x3F800000},
      {"cos.approx.f32 d, 0f40490FDB", 0xBF800000},
      {"rcp.approx.ftz.f64 d, 3.0", 0x3FD5555500000000},
      {"cvt.rni.s32.f32 d, 2.5", 2},
      {"cvt.rpi.f32.f32 d, -0.5", 0x80000000},
      {"cvt.rzi.s32.f32 d, 0f7FC00000", 0},
      {"cvt.rzi.u32.f64 d, 0d7FF8000000000000", 0x80000000},
      {"cvt.u32.s8 d, 0x80", 0xFFFFFF80},
      {"cvt.rn.f16x2.f32 d, 1.0, -2.0", 0x3C00C000},
      {"cvt.rz.bf16.f32 d, 0f3F81FFFF", 0x3F81},
      {"vabsdiff4.u32.u32.u32 d, 0x01FF0500, 0x03000200, 9", 0x02FF0300},
      {"mov.b32 a, 0x3C004000; add.f16x2 d, a, a", 0x40004400},
      // 1.5 x (1 + 1/128) is a tie, which the tiny negative addend breaks.
      {"mov.b16 a, 0x3FC0; mov.b16 b, 0x3F81; mov.b16 c, 0x8080; fma.rn.bf16 d, a, b, c", 0x3FC1}};
  for (const auto& [text, expected] : examples) EXPECT_EQ(Snippet(text)(), expected) << text;
}

TEST(PtxArithmetic, ChangesOnlyTheLanesInTheMaskEvenInPlace) {
  auto random = repeatable_bits(5);
  for (const char* text : {"add.s32 d, d, a", "fma.rn.f32 d, d, a, d", "mul.rp.f32 d, d, a", "div.u32 d, a, d",
                           "mov.b64 {d, a}, d", "setp.lt.u32 d|a, d, a"}) {
    for (const std::uint32_t mask : {0U, 0x80000001U, 0x7FFFFFFFU, ~0U}) {
      Snippet warp(text);
      for (Lanes& lanes : warp.registers) std::ranges::generate(lanes, std::ref(random));
      const auto before = warp.registers;
      warp.run(mask);
      Snippet alone(text);
      for (int lane = 0; lane < 32; ++lane) {
        const Bits old = before[Snippet::d][lane];
        const Bits expected = (mask >> lane & 1) != 0 ? alone(before[Snippet::a][lane], 0, 0, 0, old) : old;
        ASSERT_EQ(warp.registers[Snippet::d][lane], expected) << text << " in lane " << lane;
      }
    }
  }
}

TEST(PtxArithmetic, RefusesWhatItDoesNotKnow) {
  for (const char* text : {"wmma.f32 d, a",         "add.fast.s32 d, a, b", "add.s32 d, a",      "add.s32 d, a, b, c",
                           "add.s32 1, a, b",       "add.s32 d|q, a, b",    "add.s32 d, [a], b", "add.s32 d, !a, b",
                           "add.s32 d, a, 1.5",     "add d, a, b",          "add.s32",           "mul.s32 d, a, b",
                           "mul.wide.s64 d, a, b",  "add.sat.u32 d, a, b",  "div.f32 d, a, b",   "sin.approx.f64 d, a",
                           "add.rn.rz.f32 d, a, b", "setp.ltu.s32 d, a, b", "cvt.s32.f32 d, a",  "mov.b32 d, {a, b, c}",
                           "mov.b128 d, {a, b}",    "shf.l.b32 d, a, b, c"})
    EXPECT_FALSE(decode_arithmetic(statements(text).at(0))) << text;
}

TEST(PtxArithmetic, AtomicsCombineByTheirType) {
  const std::tuple<std::string, std::string, Bits, Bits, Bits> examples[] = {
      {"add", "u32", 0xFFFFFFFF, 2, 1},
      {"min", "s32", 0xFFFFFFFF, 2, all_ones},
      {"min", "u32", 0xFFFFFFFF, 2, 2},
      {"max", "s64", all_ones, 0, 0},
      {"inc", "u32", 4, 5, 5},
      {"inc", "u32", 5, 5, 0},
      {"dec", "u32", 0, 5, 5},
      {"dec", "u32", 9, 5, 5},
      {"dec", "u32", 5, 5, 4},
      {"and", "b32", 6, 3, 2},
      {"or", "b64", 6, 3, 7},
      {"xor", "b32", 6, 3, 5},
      {"exch", "b64", 6, 3, 3},
      {"cas", "b32", 0xFFFFFFFF, all_ones, 9},
      {"cas", "b64", 0xFFFFFFFF, all_ones, 0xFFFFFFFF},
      {"add", "f32", 1, 1, 2},
      {"add", "f64", bits_of(1.5), bits_of(2.0), bits_of(3.5)},
      {"add", "f16x2", 0x3C000001, 0x3C000001, 0x40000002}};
  for (const auto& [operation, type, old, b, expected] : examples)
    EXPECT_EQ(decode_combine(operation, type, false)(old, b, 9), expected) << operation << '.' << type;
  EXPECT_EQ(decode_combine("add", "f32", true)(1, 1, 0), 0U);
  EXPECT_EQ(decode_combine("min", "f32", false), nullptr);
}

}  // namespace
}  // namespace cellglass::lab::ptx::arithmetic_tests
