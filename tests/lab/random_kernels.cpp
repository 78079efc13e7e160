#include "tests/lab/random_kernels.hpp"

#include <array>
#include <format>
#include <map>
#include <sstream>
#include <vector>

#include "engine/core/random.hpp"

namespace cellglass::lab {
namespace {

// A letter names a type, and "$u" is any earlier value of type u. A NaN is stored as one pattern, whatever its payload.
constexpr std::string_view random_prelude = R"(// defaults: block=128
#define KERNEL(name) __global__ void name(const unsigned* in, unsigned* out, int n)
using u = unsigned; using i = int; using U = unsigned long long; using I = long long; using f = float; using d = double;
using h = short; using H = unsigned short; using c = signed char; using C = unsigned char;
__constant__ u edges_u[16] = {0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0xFFFF, 0x8000, 0x800000, 0x1000001, 0x7FFFFFFF,
    0x80000000, 0xFFFFFFFE, 0xFFFFFFFF};
__constant__ u edges_f[16] = {0, 0x80000000, 1, 0x807FFFFF, 0x800000, 0x3F000000, 0xBFC00000, 0x40200000, 0x3F7FFFFF,
    0x4F000000, 0xCF000000, 0x5F800000, 0x7F7FFFFF, 0x7F800000, 0xFF800000, 0x7FC00000};
__constant__ d edges_d[16] = {0.0, -0.0, 5e-324, -2e-308, 1e-40, 0.5, -1.5, 2.5, 0x1.000001p0, 2147483647.5,
    -2147483648.5, 0x1p63, 0x1.ffffffp127, 1.7e308, -INFINITY, NAN};
__device__ u draw_u(u a, u b) { return b & 1 ? edges_u[a % 16] : b & 2 ? a : a >> (b >> 27); }
__device__ U draw_U(u a, u b) { return (U)draw_u(a, b) << 32 | draw_u(b, a >> 4); }
__device__ f draw_f(u a, u b) {
  return __uint_as_float(b % 4 == 0 ? edges_f[a % 16] : b % 4 == 1 ? a : (a & 0x87FFFFFF) + 0x3E000000);
}
__device__ d draw_d(u a, u b) {
  return b % 4 == 0 ? edges_d[a % 16] : __hiloint2double(b % 4 == 1 ? a : (a & 0x83FFFFFF) + 0x3F000000, b);
}
template <class T> __device__ T quotient(T a, T b) { return b == 0 || (b == T(-1) && b < 0) ? a : a / b; }
template <class T> __device__ T rest(T a, T b) { return b == 0 || (b == T(-1) && b < 0) ? a : a % b; }
template <class T> __device__ u word(T x) { return (U)x + ((U)x >> 32) * 0x9E3779B1; }
__device__ u word(f x) { return x != x ? 1234 : __float_as_uint(x); }
__device__ u word(d x) { return x != x ? 1234 : word(__double_as_longlong(x)); }
)";

// Each line gives a type, and expressions for it. "@" is each of the four roundings in turn. No plain product of floats
// occurs, because a GPU may fuse it with a sum, and -32768 is not negated as a short, which an H100 fails to wrap.
constexpr std::string_view random_operations = R"(
u $u + $u; $u - $u; $u * $u; $u * $u + $u; quotient($u, $u); rest($u, $u); $u / 7; $u % 1000; $u & ~$u; $u | $u
u $u ^ $u; $u << $u % 32; $u >> $u % 32; $u >> 7 & 0x1FF; min($u, $u); max($u, $u); __umulhi($u, $u); __umul24($u, $u)
u __popc($u); __clz($i); __ffs($i); __brev($u); __byte_perm($u, $u, $u); __usad($u, $u, $u); __sad($i, $i, $u)
u __funnelshift_l($u, $u, $u); __funnelshift_r($u, $u, $u); __funnelshift_lc($u, $u, $u); __funnelshift_rc($u, $u, $u)
u __uhadd($u, $u); __urhadd($u, $u); __dp4a($u, $u, $u); __dp2a_lo($u, $u, $u); __fns($u, $u % 32, $i % 8); $U; $i; $C
u $u < $u ? $u : $u; $i <= $i ? $u : $u; $U > $U || $I >= $I; ($f < $f) != ($d >= $d); !($f > $f) && $h != $h
u $f == $f; !($d <= $d); isnan($f) + 2 * isinf($d) + 4 * isfinite($f); __float2uint_@($f); __double2uint_@($d)
u __vadd4($u, $u); __vsubss2($u, $u); __vminu4($u, $u); __vmaxs2($u, $u); __vcmpgtu4($u, $u); __vavgu4($u, $u)
i $u; $h; $c; $I; quotient($i, $i); rest($i, $i); $i / 8; $i / -13; $i % 10; $i >> $u % 32; min($i, $i); max($i, $i)
i abs($i | 1); __mulhi($i, $i); __mul24($i, $i); __hadd($i, $i); __rhadd($i, $i); __dp4a($i, $i, $i); $h * $h
i __dp2a_hi($i, $i, $i); (i)($u << 5) >> 20; __float2int_@($f); __double2int_@($d); __popcll($U); __clzll($I); __ffsll($I)
U $U + $U; $U - $U; $U * $U; (U)$u * $u + $U; quotient($U, $U); rest($U, $U); $U / 10; $U << $u % 64; $U >> $u % 64
U $U ^ ($U & $U); min($U, $U); __umul64hi($U, $U); __brevll($U); $i; $u; __float2ull_@($f); __double2ull_@($d)
U $U << 13 | $U >> 51; ((unsigned __int128)$U * $U + $U) >> 40
I $U; (I)$i * $i; quotient($I, $I); rest($I, $I); $I % 1000003; $I >> $u % 64; max($I, $I); llabs($I | 1)
I __mul64hi($I, $I); __float2ll_@($f); __double2ll_@($d); $c
h $u; $h + $h; $h * $c; quotient($h, $h); $h / 5; $h >> $u % 16; min($h, $h); -($h | 1)
H $u; $H - $H; rest($H, $H); $H / 3; $H << $u % 16; max($H, $H); ~$H
c $u; $c + $c; quotient($c, $c); $c >> 2
C $u; $C * $C; rest($C, $C); $C > $C ? $C : 9
f $f + $f; $f - $f; $f / $f; -$f; fabsf($f); fminf($f, $f); fmaxf($f, $f); floorf($f); ceilf($f); truncf($f); rintf($f)
f __saturatef($f); __fadd_@($f, $f); __fmul_@($f, $f); __fmaf_@($f, $f, $f); __fdiv_@($f, $f); __frcp_@($f); __fsqrt_@($f)
f __int2float_@($i); __uint2float_@($u); __ll2float_@($I); __ull2float_@($U); __double2float_@($d); $h; $C
f copysignf($f, $i); __uint_as_float($u); $u & 1 ? $f : $f
d $d + $d; $d - $d; $d / $d; -$d; fabs($d); fmin($d, $d); fmax($d, $d); floor($d); ceil($d); trunc($d); rint($d); $f; $i; $u
d __dadd_@($d, $d); __dmul_@($d, $d); __fma_@($d, $d, $d); __ddiv_@($d, $d); __drcp_@($d); __dsqrt_@($d)
d __ll2double_@($I); __ull2double_@($U); copysign($d, (d)$i); __longlong_as_double($I)
)";

struct RandomOperation {
  char type;
  std::string expression;
};

std::vector<RandomOperation> all_random_operations() {
  std::vector<RandomOperation> all;
  std::istringstream lines{std::string(random_operations)};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    std::istringstream expressions(line.substr(1));
    for (std::string text; std::getline(expressions >> std::ws, text, ';');) {
      const std::size_t at = text.find('@');
      if (at == std::string::npos) {
        all.push_back({line[0], text});
        continue;
      }
      for (const char* rounding : {"rn", "rz", "ru", "rd"})
        all.push_back({line[0], std::string(text).replace(at, 1, rounding)});
    }
  }
  return all;
}

/// Every result is stored, so that the first word that differs names the operation.
std::string random_kernel(std::size_t number, const std::vector<RandomOperation>& operations, Random& random) {
  constexpr int drawn = 3;
  constexpr std::string_view types = "uiUIfdhHcC";
  constexpr std::string_view drawn_as = "uuUUfduuuu";
  std::string text = std::format("KERNEL(random_{}) {{\nin += threadIdx.x;\nout += threadIdx.x;\n", number);
  std::map<char, int> counts;
  for (std::size_t k = 0; k < drawn * types.size(); ++k) {
    const char type = types[k / drawn];
    text += std::format("{0} {0}{1} = draw_{2}(in[{3}], in[{3} + 128]);\n", type, counts[type]++, drawn_as[k / drawn],
                        random.bits() % 7900);
  }
  int row = 0;
  for (auto [type, expression] : operations) {
    for (std::size_t at = 0; (at = expression.find('$')) != std::string::npos;) {
      const char wanted = expression[at + 1];
      const int choices = random.bits() % 2 == 0 ? drawn : counts[wanted];
      expression.replace(at, 2, std::format("{}{}", wanted, random.bits() % choices));
    }
    text += std::format("{0} {0}{1} = {2}; out[{3}] = word({0}{1});\n", type, counts[type]++, expression, 128 * row++);
  }
  return text + "}\n";
}

}  // namespace

std::string random_kernels() {
  constexpr std::size_t kernels = 16;
  constexpr std::size_t operations_each = 64;
  Random random(2, 0);
  std::string source(random_prelude);
  std::vector<RandomOperation> deck;
  for (std::size_t kernel = 0; kernel < kernels; ++kernel) {
    std::vector<RandomOperation> hand;
    while (hand.size() < operations_each) {
      if (deck.empty()) deck = all_random_operations();
      std::swap(deck[random.bits() % deck.size()], deck.back());
      hand.push_back(deck.back());
      deck.pop_back();
    }
    source += random_kernel(kernel, hand, random);
  }
  return source;
}

}  // namespace cellglass::lab
