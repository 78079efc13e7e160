// Arithmetic on floats. An approximate instruction gives the nearest float to the true value, which is within the
// error that the manual allows but need not be a GPU's own answer.
#include "engine/lab/ptx/floats.hpp"
#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

constexpr auto float_add = [](auto a, auto b) { return a + b; };
constexpr auto float_subtract = [](auto a, auto b) { return a - b; };
constexpr auto float_multiply = [](auto a, auto b) { return a * b; };
constexpr auto float_divide = [](auto a, auto b) { return a / b; };
constexpr auto float_fma = [](auto a, auto b, auto c) { return std::fma(a, b, c); };
constexpr auto reciprocal = [](auto a) { return 1 / a; };
constexpr auto square_root = [](auto a) { return std::sqrt(a); };
constexpr auto float_negate = [](auto a) { return -a; };
constexpr auto float_absolute = [](auto a) { return std::abs(a); };
/// -0 is less than 0, and a number is preferred to NaN.
constexpr auto float_minimum = [](auto a, auto b) {
  return a < b || std::isnan(b) || (a == b && std::signbit(a)) ? a : b;
};
constexpr auto float_maximum = [](auto a, auto b) {
  return a > b || std::isnan(b) || (a == b && std::signbit(b)) ? a : b;
};
template <auto operation>
constexpr auto keeping_nan = [](auto a, auto b) { return std::isunordered(a, b) ? a + b : operation(a, b); };

/// An inexact sum is given an odd last bit, so that rounding it again to 16 bits is as good as rounding once.
double half_fma(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double error = std::abs(product) > std::abs(c) ? c - (sum - product) : product - (sum - c);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<Bits>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, std::copysign(HUGE_VAL, error));
}

template <auto operation, class Float, class... Inputs>
Bits on_floats(const Mode& mode, Inputs... inputs) {
  return write<Float>(mode, static_cast<Float>(operation(read<Float>(mode, inputs)...)));
}

/// A GPU flushes a product that only the coarser rounding of subnormals would raise to the least normal number.
Bits flushed_fma(const Mode& mode, Bits a, Bits b, Bits c) {
  const float twice = std::fma(2 * read<float>(mode, a), read<float>(mode, b), 2 * read<float>(mode, c));
  if (std::abs(twice) < 2 * std::numeric_limits<float>::min()) return write(mode, std::copysign(0.0F, twice));
  return on_floats<float_fma, float>(mode, a, b, c);
}

/// Adding a zero of the product's own sign changes nothing.
Bits flushed_product(const Mode& mode, Bits a, Bits b) { return flushed_fma(mode, a, b, (a ^ b) & ~low_bits(31)); }

template <auto operation, class Float, class... Inputs>
Bits on_unmodified_floats(const Mode&, Inputs... inputs) {
  return on_floats<operation, Float>({}, inputs...);
}

template <auto operation, class Float, class... Inputs>
Loop loop_in_precision(const Mode& mode) {
  if (mode.rounding == to_nearest && !mode.flushes && !mode.saturates)
    return quick<on_unmodified_floats<operation, Float, Inputs...>>();
  return rounded<on_floats<operation, Float, Inputs...>>();
}

bool is_half(Type type) { return type.bits == 16 || type.is_pair; }

template <auto operation, class... Inputs>
Loop full_precision_loop(const Form& form) {
  if (is_half(form.type)) return {};
  return form.type.bits == 32 ? loop_in_precision<operation, float, Inputs...>(form.mode)
                              : loop_in_precision<operation, double, Inputs...>(form.mode);
}

template <auto operation, class... Inputs>
Loop float_loop(const Form& form) {
  return is_half(form.type) ? plain<on_halves<operation, Inputs...>>()
                            : full_precision_loop<operation, Inputs...>(form);
}

/// It multiplies by the reciprocal, which is 0 for a divisor over 2^126.
float divide_approximately(float a, float b) { return std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b; }
double inverse_square_root(double a) { return 1 / std::sqrt(a); }

/// The first guesses from which the maths library refines a double ignore the low 32 bits, and leave them 0.
template <auto operation>
Bits on_high_words(const Mode& mode, Bits a) {
  const Bits result = on_floats<operation, double>(mode, a & ~low_bits(32));
  return (std::isnan(read<double>(mode, result)) ? low_bits(63) : result) & ~low_bits(32);
}

template <auto operation>
Loop approximation(const Form& form) {
  return is_half(form.type) ? plain<on_halves<operation, Bits>>() : plain<on_floats<operation, float, Bits>>();
}

constexpr auto sine = [](double a) { return std::sin(a); };
constexpr auto cosine = [](double a) { return std::cos(a); };
constexpr auto logarithm = [](double a) { return std::log2(a); };
constexpr auto exponential = [](double a) { return std::exp2(a); };
constexpr auto hyperbolic_tangent = [](double a) { return std::tanh(a); };

Loop decode_approximation(Form& form) {
  const std::string_view opcode = form.opcode;
  if (form.type.bits == 64) {
    form.mode.flushes = form.take("ftz");
    if (opcode == "rsqrt")
      return form.mode.flushes ? plain<on_high_words<inverse_square_root>>()
                               : plain<on_floats<inverse_square_root, double, Bits>>();
    return opcode == "rcp" && form.mode.flushes ? plain<on_high_words<reciprocal>>() : Loop{};
  }
  if (opcode == "ex2") return approximation<exponential>(form);
  if (opcode == "tanh") return approximation<hyperbolic_tangent>(form);
  if (is_half(form.type)) return {};
  if (opcode == "sin") return approximation<sine>(form);
  if (opcode == "cos") return approximation<cosine>(form);
  if (opcode == "lg2") return approximation<logarithm>(form);
  if (opcode == "rsqrt") return approximation<inverse_square_root>(form);
  if (opcode == "rcp") return full_precision_loop<reciprocal, Bits>(form);
  if (opcode == "sqrt") return full_precision_loop<square_root, Bits>(form);
  return opcode == "div" ? plain<on_floats<divide_approximately, float, Bits, Bits>>() : Loop{};
}

template <auto operation>
Loop extreme_loop(Form& form) {
  if (form.type.bits == 64 || !form.take("NaN")) return float_loop<operation, Bits, Bits>(form);
  return is_half(form.type) ? plain<on_halves<keeping_nan<operation>, Bits, Bits>>()
                            : plain<on_floats<keeping_nan<operation>, float, Bits, Bits>>();
}

Bits copy_sign(const Mode& mode, Bits a, Bits b) {
  return (a & ~low_bits(mode.bits - 1)) | (b & low_bits(mode.bits - 1));
}

}  // namespace

Loop decode_float(Form& form) {
  const std::string_view opcode = form.opcode;
  if (opcode == "copysign") return is_half(form.type) ? Loop{} : plain<copy_sign>();
  form.mode.flushes = form.type.bits != 64 && form.take("ftz");
  if (form.take("approx")) return decode_approximation(form);
  if (opcode == "div" && form.type.bits == 32 && form.take("full"))
    return full_precision_loop<float_divide, Bits, Bits>(form);
  if (opcode == "neg") return float_loop<float_negate, Bits>(form);
  if (opcode == "abs") return float_loop<float_absolute, Bits>(form);
  if (opcode == "min") return extreme_loop<float_minimum>(form);
  if (opcode == "max") return extreme_loop<float_maximum>(form);

  const std::optional<std::uint32_t> rounding =
      is_half(form.type) ? form.take_one_of({"rn"}) : form.take_one_of({"rn", "rz", "rm", "rp"});
  form.mode.rounding = rounding.value_or(to_nearest);
  if (rounding && opcode == "div") return full_precision_loop<float_divide, Bits, Bits>(form);
  if (rounding && opcode == "rcp") return full_precision_loop<reciprocal, Bits>(form);
  if (rounding && opcode == "sqrt") return full_precision_loop<square_root, Bits>(form);
  form.mode.saturates = form.type.bits != 64 && form.take("sat");
  if (opcode == "add") return float_loop<float_add, Bits, Bits>(form);
  if (opcode == "sub") return float_loop<float_subtract, Bits, Bits>(form);
  const bool flushes_singles = form.mode.flushes && !is_half(form.type);
  if (opcode == "mul")
    return flushes_singles ? rounded<flushed_product>() : float_loop<float_multiply, Bits, Bits>(form);
  if (!rounding || (opcode != "fma" && opcode != "mad")) return {};
  if (flushes_singles) return rounded<flushed_fma>();
  if (!is_half(form.type)) return full_precision_loop<float_fma, Bits, Bits, Bits>(form);
  form.mode.rectifies = form.take("relu");
  return plain<on_halves<half_fma, Bits, Bits, Bits>>();
}

}  // namespace cellglass::lab::ptx::detail
