// Every form of every exact arithmetic instruction, on hard inputs, in the interpreter and on a GPU.
#include <gmock/gmock.h>
#include <zlib.h>

#include <cstring>
#include <format>

#include "engine/lab/interpreter.hpp"
#include "engine/lab/native.hpp"
#include "engine/lab/ptx/types.hpp"
#include "tests/lab/hard_numbers.hpp"

namespace cellglass::lab::instruction_forms {
namespace {

/// Braces hold choices. D is as wide as the first type, and A, B and C as the last. The result is in a register d.
constexpr std::string_view patterns[] = {
    "{add|sub|min|max|div|rem|mul.lo|mul.hi}.{u|s}{16|32|64} D, A, B",
    "{mad.lo|mad.hi|sad}.{u|s}{16|32|64} D, A, B, C",
    "{abs|neg}.s{16|32|64} D, A",
    "mul.wide.{u|s}{16 d32|32 d64}, A, B",
    "mad.wide.{u|s}{16 d32, A, B, c32|32 d64, A, B, c64}",
    "{add|sub}.sat.s32 D, A, B",
    "{mad|mad24}.hi.sat.s32 D, A, B, C",
    "mul24.{lo|hi}.{u|s}32 D, A, B",
    "mad24.{lo|hi}.{u|s}32 D, A, B, C",
    "{dp4a|dp2a.lo|dp2a.hi}.{u|s}32.{u|s}32 D, A, B, C",
    "vabsdiff{2|4}.u32.u32.u32{|.add} D, A, B, C",
    "add.cc.{u32|s64} D, A, B; {addc.u32 D, A, 0|madc.hi.cc.u32 D, a32, b32, c32; addc.u32 D, D, 0}",
    "sub.cc.{u32|u64} D, A, B; subc.cc.u32 D, B, C; subc.u32 D, D, 0",
    "mad.{lo|hi}.cc.{u32|s32|u64} D, A, B, C; madc.lo.u32 D, A, B, C",
    "{and|or|xor}.{pred|b16|b32|b64} D, A, B",
    "{not|cnot}.b{16|32|64} D, A",
    "{shl.b|shr.u|shr.s}{16|32|64} D, A, b32",
    "shf.{l|r}.{wrap|clamp}.b32 D, A, B, C",
    "lop3.b32 D, A, B, C, {0x1B|0xE8|0x96}",
    "{popc.b|clz.b|bfind.u|bfind.s|bfind.shiftamt.u|bfind.shiftamt.s}{32|64} d32, A",
    "brev.b{32|64} D, A",
    "bfe.{u|s}{32|64} D, A, b8, c8",
    "bfi.b{32|64} D, A, B, b8, c8",
    "and.b32 D, B, 31; fns.b32 D, A, D, {0|1|3|-1|-4}",
    "{bmsk.wrap.b|bmsk.clamp.b|szext.wrap.u|szext.wrap.s|szext.clamp.u|szext.clamp.s}32 D, A, B",
    "prmt.b32{|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16} D, A, B, C",
    "selp.{b16|s32|f64} D, A, B, c1",
    "slct.{u32.s32|u32.f32|ftz.u32.f32} D, A, B, C",
    "setp.{eq|ne|lt|le|gt|ge}.{u|s|f}{16|32|64} d1, A, B",
    "setp.{lo|ls|hi|hs}.u32 d1, A, B",
    "setp.{equ|neu|ltu|leu|gtu|geu|num|nan}.{f16|f32|ftz.f32|f64} d1, A, B",
    "setp.lt.{and|or|xor}.{s32|f16x2} d1, A, B, {|!}c1",
    "set.{lt|neu}.{u32.f32|f32.f64|f16.f16|u32.f16x2|f16x2.f16x2} D, A, B",
    "testp.{finite|infinite|number|notanumber|normal|subnormal}.f{32|64} d1, A",
    "{add|sub|mul}.{rn|rz|rm|rp}.{f32|ftz.f32|sat.f32|f64} D, A, B",
    "div.{rn|rz|rm|rp}.{f32|ftz.f32|f64} D, A, B",
    "{rcp|sqrt}.{rn|rz|rm|rp}.{f32|ftz.f32|f64} D, A",
    "fma.{rn|rz|rm|rp}.{f32|ftz.f32|sat.f32|f64} D, A, B, C",
    "{min|max}.{f32|ftz.f32|NaN.f32|f64|f16|NaN.f16x2|bf16} D, A, B",
    "{neg|abs}.{f32|ftz.f32|f64|f16|bf16x2} D, A",
    "copysign.f{32|64} D, A, B",
    "{add|sub|mul}.rn{|.ftz|.sat}.{f16|f16x2} D, A, B",
    "fma.rn{|.relu}.{f16|f16x2|bf16|bf16x2} D, A, B, C",
    "cvt.{u|s}{8|16|32|64}.{u|s}{8|16|32|64} D, A",
    "cvt.sat.{u|s}{8|16|32}.{u|s}64 D, A",
    "cvt.sat.{u64.s8|u32.s32|s32.u32|s64.u64|u8.s16} D, A",
    "cvt.{rni|rzi|rmi|rpi}.{u|s}{8|16|32|64}.f{16|32|64} D, A",
    "cvt.{rn|rz|rm|rp}.f{16|32|64}.{u|s}{8|16|32|64} D, A",
    "cvt.{rni|rzi|rmi|rpi}.{f16.f16|f32.f32|ftz.f32.f32|f64.f64|ftz.s32.f32} D, A",
    "cvt.{rn|rz|rm|rp}.{f16.f32|f16.f64|f32.f64|ftz.f32.f64} D, A",
    "cvt.{f32.f16|f64.f16|f64.f32|ftz.f64.f32|sat.f32.f32|ftz.f32.f32|sat.f64.f64|f32.bf16} D, A",
    "cvt.{rn|rz}{|.relu}.{bf16.f32 D, A|f16x2.f32 D, A, B|bf16x2.f32 D, A, B}",
};
constexpr std::size_t threads = 1024;
constexpr int widths[] = {16, 32, 64};

void expand(const std::string& pattern, std::vector<std::string>& forms) {
  const std::size_t open = pattern.find('{');
  if (open == std::string::npos) return forms.push_back(pattern);
  const std::size_t close = pattern.find('}');
  for (std::size_t start = open, end = 0; start != close; start = end) {
    end = pattern.find_first_of("|}", start + 1);
    expand(pattern.substr(0, open) + pattern.substr(start + 1, end - start - 1) + pattern.substr(close + 1), forms);
  }
}

struct Form {
  std::string text;
  int result_bits = 0;
  ptx::detail::Type result;  ///< the last statement's first type
};

Form with_registers(const std::string& pattern) {
  Form form;
  ptx::detail::Type last;
  for (std::size_t k = 0; k < pattern.size(); ++k) {
    const char c = pattern[k];
    if (c == ';') form.result = {};
    const auto type =
        ptx::detail::type_named(c == '.' ? pattern.substr(k + 1, pattern.find_first_of(". ", k + 1) - k - 1) : "");
    if (type.bits != 0) last = type;
    if (form.result.bits == 0) form.result = type;
    const int bits = (c == 'D' ? form.result : last).bits;
    form.text += c >= 'A' && c <= 'D' ? std::format("{}{}", static_cast<char>(c | ' '), bits == 8 ? 16 : bits)
                                      : std::string(1, c);
  }
  form.result_bits = std::stoi(form.text.substr(form.text.rfind(" d") + 2));
  return form;
}

/// Each thread has nine inputs, a, b and c at each width, and writes one result for each form.
class InstructionForms : public testing::Test {
 protected:
  InstructionForms() {
    std::vector<std::string> expanded;
    for (const std::string_view pattern : patterns) expand(std::string(pattern), expanded);
    std::ranges::transform(expanded, std::back_inserter(forms_), with_registers);
    auto random = repeatable_bits(1);
    for (std::size_t k = 0; k < 9 * threads; ++k) inputs_.push_back(hard_number(random, widths[k % 3]));
    // The first threads' results lie just below the least normal number, where flushing and rounding meet.
    constexpr std::uint64_t edges[][5] = {{0x400, 0x800000, 0x380FFFFFFFFFFFFF, 0x3BFF, 0x3F7FFFFF},
                                          {0x401, 0x800001, 0x380FFFFFF0000000, 0x3BFE, 0x3F7FFFFE},
                                          {0x400, 0x800000, 0x380FFFFFE0000000, 0x3C01, 0x3F800001},
                                          {0x7FF, 0xFFFFFF, 0x380FFFFFE0000001, 0x3800, 0x40000000},
                                          {0x7FF, 0x7E800001, 0x380FFFFFC0000001, 0x3800, 0x7F000001}};
    for (std::size_t k = 0; k < std::size(edges); ++k) {
      std::fill_n(&inputs_[9 * k], 9, 0);
      std::ranges::copy(edges[k], &inputs_[9 * k]);
    }
  }

  std::string kernel() const {
    std::string text =
        ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry forms(.param .u64 in, .param .u64 out) {\n"
        ".reg .pred a1, b1, c1, d1; .reg .b16 a16, b16, c16, d16; .reg .b32 a32, b32, c32, d32, b8, c8, i;\n"
        ".reg .b64 a64, b64, c64, d64, from, to; ld.param.u64 from, [in]; ld.param.u64 to, [out];\n"
        "mov.u32 i, %ctaid.x; mov.u32 d32, %tid.x; mad.lo.u32 i, i, 32, d32;\n"
        "mad.wide.u32 from, i, 72, from; mad.wide.u32 to, i, 8, to;\n";
    for (int k = 0; k < 9; ++k)
      text += std::format("ld.b{0} {1}{0}, [from+{2}];\n", widths[k % 3], "abc"[k / 3], 8 * k);
    text +=
        "setp.lt.s16 a1, a16, 0; setp.lt.s16 b1, b16, 0; setp.lt.s16 c1, c16, 0; and.b32 b8, b32, 255; and.b32 c8, "
        "c32, 255;\n";
    for (std::size_t k = 0; k < forms_.size(); ++k) {
      const int bits = forms_[k].result_bits;
      text += std::format("{0}; {1}st.b{2} [to+{3}], d{2};\n", forms_[k].text,
                          bits == 1 ? "selp.b16 d16, 1, 0, d1; " : "", std::max(bits, 16), 8 * threads * k);
    }
    return text + "ret;\n}\n";
  }

  template <class Launch>
  std::vector<std::uint64_t> results_of(Launch launch) const {
    const auto bytes = std::as_bytes(std::span(inputs_));
    HostArray in{"in", 8, {bytes.begin(), bytes.end()}};
    HostArray out{"out", 8, std::vector<std::byte>(8 * threads * forms_.size())};
    for (const Finding& finding : launch(KernelCall{"forms", {threads / 32, 1, 1}, {32, 1, 1}, 0, {{&in}, {&out}}}))
      ADD_FAILURE() << finding.message;
    std::vector<std::uint64_t> results(threads * forms_.size());
    std::memcpy(results.data(), out.bytes.data(), out.bytes.size());
    for (std::size_t k = 0; k < results.size(); ++k) results[k] = without_payload(forms_[k / threads], results[k]);
    return results;
  }

  std::vector<std::uint64_t> interpreted() const {
    return results_of(
        [&](const KernelCall& call) { return interpret(ptx::parse_module(kernel(), ""), call).findings; });
  }

  /// PTX does not say which NaN an instruction gives.
  static std::uint64_t without_payload(const Form& form, std::uint64_t bits) {
    if (!form.result.is_float()) return bits;
    const int width = form.result.is_pair ? 16 : form.result.bits;
    const int fraction_bits = form.result.family == ptx::detail::Type::Family::brain_floating ? 7
                              : width == 16                                                   ? 10
                              : width == 32                                                   ? 23
                                                                                              : 52;
    const std::uint64_t size = ~std::uint64_t{0} >> (65 - width);
    for (int shift = 0; shift < form.result.bits; shift += width)
      if ((bits >> shift & size) > size >> fraction_bits << fraction_bits) bits |= (2 * size + 1) << shift;
    return bits;
  }

  /// The one known difference: with .ftz, a GPU may flush a result that rounds up to the least normal number.
  static bool is_flushed_early(const Form& form, std::uint64_t ours, std::uint64_t native) {
    const std::uint64_t least_normal = form.result.bits == 16 ? 0x400 : 0x800000;
    const std::uint64_t sign = std::uint64_t{1} << (form.result.bits - 1);
    return form.text.find(".ftz") != std::string::npos && (ours & ~sign) == least_normal && native == (ours & sign);
  }

  std::vector<Form> forms_;
  std::vector<std::uint64_t> inputs_;
};

// For machines with no GPU. Take a new checksum only when the next test passes on one.
TEST_F(InstructionForms, KeepTheirAnswers) {
  const std::vector<std::uint64_t> results = interpreted();
  EXPECT_EQ(crc32_z(0, reinterpret_cast<const Bytef*>(results.data()), 8 * results.size()), 646110427U)
      << forms_.size() << " forms";
}

TEST_F(InstructionForms, GiveWhatThisGpuGives) {
  if (native_architecture() < 80) GTEST_SKIP() << "there is no GPU of compute capability 8.0 or later";
  const auto native = results_of([&](const KernelCall& call) {
    return run_natively(kernel(), {&call, 1}, {.timed_repeats = 0, .most_seconds = 120}).findings;
  });
  const auto ours = interpreted();
  for (std::size_t form = 0; form < forms_.size(); ++form) {
    std::string examples;
    int differences = 0;
    for (std::size_t thread = 0, k = form * threads; thread < threads; ++thread, ++k) {
      if (ours[k] == native[k] || is_flushed_early(forms_[form], ours[k], native[k]) || ++differences > 3) continue;
      examples += std::format("\n  {:x}, but the GPU gives {:x}, for", ours[k], native[k]);
      for (int input = 0; input < 9; ++input) {
        const std::string name = std::format(" {}{}", "abc"[input / 3], widths[input % 3]);
        if (forms_[form].text.find(name) != std::string::npos)
          examples += std::format("{} = {:x}", name, inputs_[9 * thread + input]);
      }
    }
    if (differences != 0) ADD_FAILURE() << forms_[form].text << " differs " << differences << " times:" << examples;
  }
}

}  // namespace
}  // namespace cellglass::lab::instruction_forms
