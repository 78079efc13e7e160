// setp, set and testp. The low four bits of a comparison's `option` are the relations in which it holds. The next four
// are the truth table that joins it to a third input, with a row for each value of 2 x comparison + input.
#include "engine/lab/ptx/floats.hpp"
#include "engine/lab/ptx/form.hpp"

namespace cellglass::lab::ptx::detail {
namespace {

enum Relation : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

template <class Number>
Bits holds(const Mode& mode, Number a, Number b) {
  const Bits relation = (all_if(a < b) & less) | (all_if(a == b) & equal) | (all_if(a > b) & greater);
  return ((relation | (all_if(relation == 0) & unordered)) & mode.option) != 0;
}

Bits compare_integers(const Mode& mode, Bits a, Bits b) { return holds(mode, mode.ordered(a), mode.ordered(b)); }
Bits compare_halves(const Mode& mode, Bits a, Bits b) { return holds(mode, read_half(mode, a), read_half(mode, b)); }

template <class Float>
Bits compare_floats(const Mode& mode, Bits a, Bits b) {
  return holds(mode, read<Float>(mode, a), read<Float>(mode, b));
}

bool joined(const Mode& mode, Bits comparison, Bits c) {
  return (mode.option >> (4 + 2 * comparison + (c & 1)) & 1) != 0;
}

template <auto compare>
WithFlag set_predicates(const Mode& mode, Bits a, Bits b, Bits c) {
  const Bits comparison = compare(mode, a, b);
  return {joined(mode, comparison, c), joined(mode, comparison ^ 1, c)};
}

WithFlag set_predicates_of_pair(const Mode& mode, Bits a, Bits b, Bits c) {
  return {joined(mode, compare_halves(mode, a, b), c), joined(mode, compare_halves(mode, a >> 16, b >> 16), c)};
}

template <auto compare>
Bits set_value(const Mode& mode, Bits a, Bits b, Bits c, Bits truth) {
  return joined(mode, compare(mode, a, b), c) ? truth : 0;
}

Bits set_value_of_pair(const Mode& mode, Bits a, Bits b, Bits c, Bits truth) {
  return set_value<compare_halves>(mode, a >> 16, b >> 16, c, truth) << 16 |
         set_value<compare_halves>(mode, a, b, c, truth & 0xFFFF);
}

std::optional<std::uint32_t> take_relations(Form& form) {
  // Each comparison's place in this list, plus one, is its set of relations.
  if (const auto place = form.take_one_of({"lt", "eq", "le", "gt", "ne", "ge"})) return *place + 1;
  if (form.type.is_float()) {
    const auto place = form.take_one_of({"num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"});
    return place ? std::optional(*place + (less | equal | greater)) : std::nullopt;
  }
  constexpr std::uint32_t relations[] = {less, less | equal, greater, greater | equal};
  const auto place = form.take_one_of({"lo", "ls", "hi", "hs"});
  return place && !form.type.is_signed() ? std::optional(relations[*place]) : std::nullopt;
}

/// Without a boolean operation it adds a third input, which the table ignores.
std::uint32_t take_truth_table(Form& form) {
  constexpr std::uint32_t tables[3][2] = {{0b1000, 0b0100}, {0b1110, 0b1101}, {0b0110, 0b1001}};
  form.later_type = type_named("b32");
  const std::optional<std::uint32_t> operation = form.take_one_of({"and", "or", "xor"});
  if (operation) return tables[*operation][std::exchange(form.inputs.back().negated, false)];
  form.inputs.push_back({.kind = Operand::Kind::integer});
  return 0b1100;
}

template <auto compare>
Loop comparison_loop(Form& form) {
  if (form.opcode == "set") {
    const Type result = form.types.front();
    const Bits one = result.family == Type::Family::brain_floating ? 0x3F80
                     : result.bits == 16 || result.is_pair         ? 0x3C00
                                                                   : 0x3F800000;
    if (result.bits < 16 || result.bits > 32) return {};
    form.inputs.push_back({.kind = Operand::Kind::integer, .bits = result.is_float() ? one : ~Bits{0}});
    return form.type.is_pair ? plain<set_value_of_pair>() : plain<set_value<compare>>();
  }
  form.set_types(form.type, type_named("pred"));
  if (form.mode.option >> 4 == 0b1100 && form.outputs.size() == 1 && !form.type.is_pair) {
    form.inputs.pop_back();
    return quick<compare>();
  }
  if (form.outputs.size() == 1) form.outputs.emplace_back();
  form.outputs_written = 2;
  return form.type.is_pair ? plain<set_predicates_of_pair>() : plain<set_predicates<compare>>();
}

template <class Float>
Bits test_property(const Mode& mode, Bits a) {
  const int kind = std::fpclassify(read<Float>(mode, a));
  // PTX counts zero as normal.
  const bool answers[] = {kind != FP_INFINITE && kind != FP_NAN, kind == FP_INFINITE, kind != FP_NAN, kind == FP_NAN,
                          kind == FP_NORMAL || kind == FP_ZERO,  kind == FP_SUBNORMAL};
  return answers[mode.option];
}

Loop decode_test(Form& form) {
  const auto property = form.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!property) return {};
  form.mode.option = *property;
  if (form.type == type_named("f32")) return plain<test_property<float>>();
  return form.type == type_named("f64") ? plain<test_property<double>>() : Loop{};
}

}  // namespace

Loop decode_comparison(Form& form) {
  if (form.opcode == "testp") return decode_test(form);
  const std::optional<std::uint32_t> relations = take_relations(form);
  if (!relations || form.inputs.empty() || form.type.bits < 16) return {};
  form.mode.option = take_truth_table(form) << 4 | *relations;
  if (!form.type.is_float()) return comparison_loop<compare_integers>(form);
  if (form.type.bits == 64) return comparison_loop<compare_floats<double>>(form);
  form.mode.flushes = form.take("ftz");
  return form.type == type_named("f32") ? comparison_loop<compare_floats<float>>(form)
                                        : comparison_loop<compare_halves>(form);
}

}  // namespace cellglass::lab::ptx::detail
