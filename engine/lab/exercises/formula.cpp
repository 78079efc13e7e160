#include "engine/lab/exercises/formula.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass::lab {
namespace {

class FormulaParser {
  using Term = Formula::Term;
  using enum Formula::Operation;

 public:
  FormulaParser(std::string_view text, std::span<const FormulaName> names) : text_(text), rest_(text), names_(names) {}

  std::vector<Term> whole() {
    std::vector<Term> terms{conditional()};
    while (take(",")) terms.push_back(conditional());
    if (!rest_.empty()) fail_here("an operator");
    return terms;
  }

 private:
  struct Operator {
    std::string_view sign;
    int precedence;
    Formula::Operation operation;
  };
  /// As in C. A sign comes before any that it starts with.
  static constexpr Operator operators[] = {
      {"||", 1, either},   {"&&", 2, both},  {"==", 3, equal},   {"!=", 3, unequal}, {"<=", 4, at_most},
      {">=", 4, at_least}, {"<", 4, less},   {">", 4, greater},  {"+", 5, add},      {"-", 5, subtract},
      {"*", 6, multiply},  {"/", 6, divide}, {"%", 6, remainder}};

  struct Function {
    std::string_view name;
    int operands;
    Formula::Operation operation;
  };
  static constexpr Function functions[] = {
      {"floor", 1, floor}, {"ceil", 1, ceil},     {"abs", 1, abs}, {"min", 2, min},     {"max", 2, max},
      {"pow", 2, pow},     {"random", 0, random}, {"sum", 2, sum}, {"below", 1, below}, {"order", 1, order}};
  static constexpr int deepest = 32;

  template <class... Operands>
  static Term term_of(Formula::Operation operation, Operands... operands) {
    Term term{operation};
    (term.operands.push_back(std::move(operands)), ...);
    return term;
  }

  Term conditional() {
    if (++depth_ > deepest) fail(std::format("it is nested over {} deep", deepest));
    Term term = binary(1);
    if (take("?")) {
      Term if_true = conditional();
      expect(":");
      term = term_of(choose, std::move(term), std::move(if_true), conditional());
    }
    --depth_;
    return term;
  }

  Term binary(int least_precedence) {
    Term left = unary();
    for (;;) {
      skip_spaces();
      const auto* next =
          std::ranges::find_if(operators, [&](const Operator& one) { return rest_.starts_with(one.sign); });
      if (next == std::end(operators) || next->precedence < least_precedence) return left;
      expect(next->sign);
      left = term_of(next->operation, std::move(left), binary(next->precedence + 1));
    }
  }

  Term unary() {
    if (take("-")) return term_of(negate, primary());
    return take("!") ? term_of(invert, primary()) : primary();
  }

  Term primary() {
    if (take("(")) {
      Term inner = conditional();
      expect(")");
      return inner;
    }
    if (!rest_.empty() && is_digit(rest_[0])) {
      Term term;
      const auto [end, error] =
          std::from_chars(std::to_address(rest_.begin()), std::to_address(rest_.end()), term.constant);
      if (error != std::errc{}) fail_here("a number that fits a double");
      rest_.remove_prefix(end - rest_.data());
      return term;
    }
    const std::string_view name = word();
    if (take("(")) return call(name);
    for (std::size_t slot = indices_.size(); slot-- > 0;) {
      if (indices_[slot] == name) return {.operation = index, .slot = slot};
    }
    return variable(slot_of(name));
  }

  Term variable(std::size_t slot) {
    const FormulaName& name = names_[slot];
    Term term{.operation = name.is_array ? element : number, .slot = slot};
    if (name.is_array) {
      if (!take("[")) fail(std::format("{0} is an array, so name an element, such as {0}[i]", name.name));
      term.operands.push_back(conditional());
      expect("]");
    }
    if (name.components == 1) return term;
    const std::string_view letter = take(".") ? word() : "";
    const std::size_t component = std::string_view("xyzw").substr(0, name.components).find(letter);
    if (letter.size() != 1 || component == std::string_view::npos)
      fail(std::format("{} has {} components, so name one, such as .x", name.name, name.components));
    term.component = static_cast<int>(component);
    return term;
  }

  Term call(std::string_view name) {
    const auto* function = std::ranges::find(functions, name, &Function::name);
    if (function == std::end(functions)) {
      std::vector<std::string> known;
      for (const Function& one : functions) known.emplace_back(one.name);
      fail(unknown_name("function", name, known));
    }
    Term term{function->operation};
    std::string_view counter;
    if (term.operation == sum) {
      counter = word();
      expect(",");
    } else if (term.operation == below || term.operation == order) {
      term.slot = slot_of(word());
      if (!names_[term.slot].is_array || names_[term.slot].components != 1)
        fail(std::format("{} takes an array of plain numbers first", name));
      expect(",");
    }
    for (int k = 0; k < function->operands; ++k) {
      if (k > 0) expect(",");
      if (k > 0 && term.operation == sum) indices_.push_back(counter);
      term.operands.push_back(conditional());
    }
    if (term.operation == sum) indices_.pop_back();
    expect(")");
    return term;
  }

  std::size_t slot_of(std::string_view name) const {
    const auto found = std::ranges::find(names_, name, &FormulaName::name);
    if (found != names_.end()) return found - names_.begin();
    std::vector<std::string> known(indices_.begin(), indices_.end());
    for (const FormulaName& one : names_) known.push_back(one.name);
    fail(unknown_name("name", name, known));
  }

  static bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

  std::string_view word() {
    skip_spaces();
    const std::string_view name = rest_.substr(0, rest_.find_first_not_of(letters_of_names));
    if (name.empty() || is_digit(name[0])) fail_here("a name or a number");
    rest_.remove_prefix(name.size());
    return name;
  }

  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view sign) {
    skip_spaces();
    if (!rest_.starts_with(sign)) return false;
    rest_.remove_prefix(sign.size());
    return true;
  }

  void expect(std::string_view sign) {
    if (!take(sign)) fail_here(std::format("'{}'", sign));
  }

  [[noreturn]] void fail_here(std::string_view wanted) const {
    fail(rest_.empty() ? std::format("{} is missing at the end", wanted)
                       : std::format("{} is missing before '{}'", wanted, rest_));
  }

  [[noreturn]] void fail(std::string_view problem) const {
    throw InputError(std::format("in the formula '{}', {}", text_, problem));
  }

  std::string_view text_, rest_;
  std::span<const FormulaName> names_;
  std::vector<std::string_view> indices_{"i"};
  int depth_ = 0;
};

}  // namespace

Formula parse_formula(std::string_view text, std::span<const FormulaName> names, std::size_t most_terms) {
  if (text.size() > 1000) throw InputError("a formula is over the limit of 1,000 characters");
  Formula formula{std::string(text), FormulaParser(text, names).whole()};
  if (formula.terms.size() > most_terms) {
    throw InputError(std::format("the formula '{}' has {} parts between commas, and may have only {}", text,
                                 formula.terms.size(), most_terms));
  }
  return formula;
}

}  // namespace cellglass::lab
