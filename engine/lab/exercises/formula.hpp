// The arithmetic in which an exercise states its sizes, inputs, checks and goals.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cellglass::lab {

constexpr std::string_view letters_of_names = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// Something that a formula may mention.
struct FormulaName {
  std::string name;
  bool is_array = false;
  int components = 1;
};

/// One or more terms, between commas: the components of a vector, or the sides of a grid.
struct Formula {
  enum class Operation : std::uint8_t {
    constant,
    number,
    element,
    index,  ///< `slot` is 0 for i, and then counts the sums that enclose it
    negate,
    invert,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    less,
    at_most,
    greater,
    at_least,
    equal,
    unequal,
    both,
    either,
    choose,
    floor,
    ceil,
    abs,
    min,
    max,
    pow,
    random,
    sum,
    below,
    order
  };
  struct Term {
    Operation operation = Operation::constant;
    std::vector<Term> operands;
    double constant = 0;
    std::size_t slot = 0;  ///< among the names
    int component = 0;
  };

  std::string text;
  std::vector<Term> terms;
};

/// Throws InputError, naming the cause.
Formula parse_formula(std::string_view text, std::span<const FormulaName> names, std::size_t most_terms = 1);

}  // namespace cellglass::lab
