// The operations of atomics and of warp-wide reductions.
#include <functional>

#include "engine/lab/ptx/floats.hpp"

namespace cellglass::lab::ptx {
namespace detail {
namespace {

template <class Integer, auto operation>
Bits combine_integers(Bits old, Bits b, Bits c) {
  return static_cast<Integer>(operation(static_cast<Integer>(old), static_cast<Integer>(b), static_cast<Integer>(c)));
}

constexpr auto atomic_add = [](Bits old, Bits b, Bits) { return old + b; };
constexpr auto atomic_and = [](Bits old, Bits b, Bits) { return old & b; };
constexpr auto atomic_or = [](Bits old, Bits b, Bits) { return old | b; };
constexpr auto atomic_xor = [](Bits old, Bits b, Bits) { return old ^ b; };
constexpr auto atomic_exchange = [](Bits, Bits b, Bits) { return b; };
constexpr auto atomic_swap_if_equal = [](Bits old, Bits b, Bits c) { return old == b ? c : old; };
constexpr auto atomic_increment = [](Bits old, Bits b, Bits) { return old >= b ? 0 : old + 1; };
constexpr auto atomic_decrement = [](Bits old, Bits b, Bits) { return old == 0 || old > b ? b : old - 1; };
constexpr auto atomic_minimum = [](auto old, auto b, Bits) { return std::min(old, b); };
constexpr auto atomic_maximum = [](auto old, auto b, Bits) { return std::max(old, b); };

template <class Integer>
Combine combine_of_numbers(std::string_view operation) {
  if (operation == "add") return combine_integers<Integer, atomic_add>;
  if (operation == "min") return combine_integers<Integer, atomic_minimum>;
  return operation == "max" ? combine_integers<Integer, atomic_maximum> : nullptr;
}

template <class Integer>
Combine combine_of_bits(std::string_view operation) {
  if (operation == "and") return combine_integers<Integer, atomic_and>;
  if (operation == "or") return combine_integers<Integer, atomic_or>;
  if (operation == "xor") return combine_integers<Integer, atomic_xor>;
  if (operation == "exch") return combine_integers<Integer, atomic_exchange>;
  return operation == "cas" ? combine_integers<Integer, atomic_swap_if_equal> : nullptr;
}

template <class Float, bool flushes>
Bits atomic_add_floats(Bits old, Bits b, Bits) {
  constexpr Mode mode{.flushes = flushes};
  return write(mode, read<Float>(mode, old) + read<Float>(mode, b));
}

template <int bits, bool is_brain>
Bits atomic_add_halves(Bits old, Bits b, Bits) {
  return on_halves<std::plus<double>{}>({.is_brain = is_brain, .result_bits = bits, .result_is_brain = is_brain}, old,
                                        b);
}

}  // namespace
}  // namespace detail

Combine decode_combine(std::string_view operation, std::string_view type, bool flushes_subnormals) {
  using namespace detail;
  if (type == "u32" && operation == "inc") return combine_integers<std::uint32_t, atomic_increment>;
  if (type == "u32" && operation == "dec") return combine_integers<std::uint32_t, atomic_decrement>;
  if (type == "u32") return combine_of_numbers<std::uint32_t>(operation);
  if (type == "s32") return combine_of_numbers<std::int32_t>(operation);
  if (type == "u64") return combine_of_numbers<std::uint64_t>(operation);
  if (type == "s64") return combine_of_numbers<std::int64_t>(operation);
  if (type == "b16" && operation == "cas") return combine_integers<std::uint16_t, atomic_swap_if_equal>;
  if (type == "b32") return combine_of_bits<std::uint32_t>(operation);
  if (type == "b64") return combine_of_bits<std::uint64_t>(operation);
  if (operation != "add") return nullptr;
  if (type == "f32") return flushes_subnormals ? atomic_add_floats<float, true> : atomic_add_floats<float, false>;
  if (type == "f64") return atomic_add_floats<double, false>;
  if (type == "f16") return atomic_add_halves<16, false>;
  if (type == "f16x2") return atomic_add_halves<32, false>;
  if (type == "bf16") return atomic_add_halves<16, true>;
  return type == "bf16x2" ? atomic_add_halves<32, true> : nullptr;
}

}  // namespace cellglass::lab::ptx
