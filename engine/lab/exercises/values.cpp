#include "engine/lab/exercises/values.hpp"

#include <algorithm>
#include <cstring>
#include <format>
#include <limits>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/npy.hpp"

namespace cellglass::lab {
namespace {

/// Calls `code` with a zero of that type.
template <class Code>
auto with_scalar(ScalarType scalar, const Code& code) {
  switch (scalar) {
    case ScalarType::u8: return code(std::uint8_t{});
    case ScalarType::i32: return code(std::int32_t{});
    case ScalarType::u32: return code(std::uint32_t{});
    case ScalarType::u64: return code(std::uint64_t{});
    case ScalarType::f32: return code(float{});
    default: return code(double{});
  }
}

template <class Scalar>
Scalar component_of(const CaseValue& value, std::size_t place, int component) {
  Scalar scalar;
  std::memcpy(&scalar, &value.array.bytes[(place * value.type.components + component) * sizeof scalar], sizeof scalar);
  return scalar;
}

NpyType npy_type_of(ScalarType scalar) {
  return {!is_integer(scalar) ? 'f' : scalar == ScalarType::i32 ? 'i' : 'u', size_of(scalar)};
}

bool is_whole_below(double number, double end) { return number >= 0 && number < end && number == std::floor(number); }

std::size_t place_in(const CaseValue& value, double place) {
  if (is_whole_below(place, static_cast<double>(value.size()))) return static_cast<std::size_t>(place);
  throw InputError(std::format("{} has {} elements, and none numbered {}", value.array.name, value.size(), place));
}

double binary_result(Formula::Operation operation, double a, double b) {
  using enum Formula::Operation;
  switch (operation) {
    case add: return a + b;
    case subtract: return a - b;
    case multiply: return a * b;
    case divide: return a / b;
    case remainder: return std::fmod(a, b) + (std::fmod(a, b) * b < 0 ? b : 0);
    case less: return a < b;
    case at_most: return a <= b;
    case greater: return a > b;
    case at_least: return a >= b;
    case equal: return a == b;
    case unequal: return a != b;
    case min: return std::min(a, b);
    case max: return std::max(a, b);
    default: return std::pow(a, b);
  }
}

}  // namespace

CaseValue::CaseValue(const std::string& name, ElementType element_type, std::size_t elements)
    : type(element_type),
      // A GPU cannot tell what was never written, so that should at least look wrong.
      array{name, type.bytes(), std::vector(elements * type.bytes(), std::byte{0xCD}),
            std::vector<bool>(elements * type.bytes())} {}

bool CaseValue::is_written(std::size_t place) const {
  if (array.initialised.empty()) return true;
  const auto first = array.initialised.begin() + static_cast<std::ptrdiff_t>(place * type.bytes());
  return std::all_of(first, first + static_cast<std::ptrdiff_t>(type.bytes()), std::identity());
}

double CaseValue::at(std::size_t place, int component) const {
  return with_scalar(type.scalar, [&]<class Scalar>(Scalar) {
    return static_cast<double>(component_of<Scalar>(*this, place, component));
  });
}

void CaseValue::set(std::size_t place, int component, double number) {
  with_scalar(type.scalar, [&]<class Scalar>(Scalar scalar) {
    using Limits = std::numeric_limits<Scalar>;
    const bool fits = Limits::is_integer
                          ? number == std::floor(number) && number >= Limits::lowest() &&
                                number < static_cast<double>(Limits::max()) + 1
                          : !std::isfinite(number) || std::abs(number) <= static_cast<double>(Limits::max());
    if (!fits) throw InputError(std::format("{} is of type {}, which cannot hold {}", array.name, type.name, number));
    scalar = static_cast<Scalar>(number);
    std::memcpy(&array.bytes[(place * type.components + component) * sizeof scalar], &scalar, sizeof scalar);
  });
}

std::string CaseValue::name_of(std::size_t place) const { return std::format("{}[{}]", array.name, place); }

std::string CaseValue::text_of(std::size_t place) const {
  std::vector<std::string> components(type.components);
  for (int c = 0; c < type.components; ++c) {
    components[c] = with_scalar(
        type.scalar, [&]<class Scalar>(Scalar) { return std::format("{}", component_of<Scalar>(*this, place, c)); });
  }
  return type.components == 1 ? components[0] : '(' + joined(components) + ')';
}

std::string CaseValue::stored() const {
  NpyArray npy{npy_type_of(type.scalar), {size()}, array.bytes};
  if (type.components > 1) npy.shape.push_back(type.components);
  return npy_contents(npy);
}

void CaseValue::restore(const ExerciseFiles& files, const std::string& name) {
  NpyArray found;
  try {
    found = parse_npy(files.at(name));
  } catch (const InputError& error) {
    throw InputError(std::format("{}: {}", name, error.what()));
  }
  const NpyType wanted = npy_type_of(type.scalar);
  if (found.type != wanted || found.bytes.size() != array.bytes.size()) {
    throw InputError(std::format("{} holds {} numbers of type {}, and {} needs {} of type {}", name,
                                 found.bytes.size() / found.type.bytes, found.type.name(), array.name,
                                 size() * type.components, wanted.name()));
  }
  array.bytes = std::move(found.bytes);
  array.initialised.clear();
}

double FormulaEvaluator::evaluate(const Formula& formula, std::size_t term, std::size_t i) {
  indices_.assign(1, static_cast<double>(i));
  try {
    return value_of(formula.terms[term]);
  } catch (const InputError& error) {
    throw InputError(std::format("in the formula '{}', {}", formula.text, error.what()));
  }
}

std::size_t FormulaEvaluator::count(const Formula& formula, std::size_t most, std::size_t term) {
  const double number = evaluate(formula, term);
  if (is_whole_below(number, static_cast<double>(most) + 1)) return static_cast<std::size_t>(number);
  throw InputError(std::format("the formula '{}' gives {}, where a whole number from 0 to {} is needed", formula.text,
                               number, with_commas(most)));
}

double FormulaEvaluator::value_of(const Formula::Term& term) {
  using enum Formula::Operation;
  if (steps_left_ == 0) throw InputError("the case's formulas have passed their limit of steps");
  --steps_left_;
  const auto operand = [&](std::size_t k) { return value_of(term.operands[k]); };
  switch (term.operation) {
    case constant: return term.constant;
    case number: return read(term, 0);
    case element: return read(term, operand(0));
    case index: return indices_[term.slot];
    case negate: return -operand(0);
    case invert: return operand(0) == 0;
    case both: return operand(0) != 0 && operand(1) != 0;
    case either: return operand(0) != 0 || operand(1) != 0;
    case choose: return operand(operand(0) != 0 ? 1 : 2);
    case floor: return std::floor(operand(0));
    case ceil: return std::ceil(operand(0));
    case abs: return std::abs(operand(0));
    case random: return random_.uniform();
    case sum: return sum_of(term);
    case order: return static_cast<double>(ranking_of(term.slot)[place_in(values_[term.slot], operand(0))].second);
    case below: {
      const Ranking& ranking = ranking_of(term.slot);
      const auto first_not_below = std::ranges::lower_bound(ranking, operand(0), {}, &Ranking::value_type::first);
      return static_cast<double>(first_not_below - ranking.begin());
    }
    default: {
      const double left = operand(0);  // first, so that random() draws in a fixed order
      return binary_result(term.operation, left, operand(1));
    }
  }
}

double FormulaEvaluator::read(const Formula::Term& term, double place) const {
  const CaseValue& value = values_[term.slot];
  const std::size_t k = place_in(value, place);
  if (!value.is_written(k)) throw InputError(value.name_of(k) + " has no value");
  return value.at(k, term.component);
}

double FormulaEvaluator::sum_of(const Formula::Term& term) {
  const double count = value_of(term.operands[0]);
  double total = 0;
  for (indices_.push_back(0); indices_.back() < count; ++indices_.back()) total += value_of(term.operands[1]);
  indices_.pop_back();
  return total;
}

const FormulaEvaluator::Ranking& FormulaEvaluator::ranking_of(std::size_t slot) {
  if (const auto found = rankings_.find(slot); found != rankings_.end()) return found->second;
  Ranking ranking(values_[slot].size());
  for (std::size_t k = 0; k < ranking.size(); ++k) {
    const double number = read({.slot = slot}, static_cast<double>(k));
    ranking[k] = {std::isnan(number) ? std::numeric_limits<double>::infinity() : number, k};
  }
  std::ranges::sort(ranking);
  return rankings_[slot] = std::move(ranking);
}

}  // namespace cellglass::lab
