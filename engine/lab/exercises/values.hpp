// The numbers and arrays of one case of an exercise, and the formulas that read them.
#pragma once

#include "engine/core/random.hpp"
#include "engine/lab/call.hpp"
#include "engine/lab/exercises/exercise.hpp"

namespace cellglass::lab {

/// A number is held as an array of one element.
struct CaseValue {
  /// It starts uninitialised.
  CaseValue(const std::string& name, ElementType element_type, std::size_t elements);

  std::size_t size() const { return array.bytes.size() / type.bytes(); }
  bool is_written(std::size_t place) const;
  double at(std::size_t place, int component = 0) const;
  /// Throws InputError if the type cannot hold the number.
  void set(std::size_t place, int component, double number);

  /// Such as "keys[3]".
  std::string name_of(std::size_t place) const;
  /// Such as "7" or "(0.5, 2, 1)".
  std::string text_of(std::size_t place) const;

  /// As the contents of an .npy file.
  std::string stored() const;
  /// From an .npy file. Throws InputError unless its type and size are this value's.
  void restore(const ExerciseFiles& files, const std::string& name);

  ElementType type;
  HostArray array;
};
using CaseValues = std::vector<CaseValue>;

/// Works formulas out in double precision. Every failure is an InputError that quotes the formula.
class FormulaEvaluator {
 public:
  /// Values may be appended to `values` meanwhile, but those that it has read must not change.
  FormulaEvaluator(const CaseValues& values, std::uint64_t most_steps) : values_(values), steps_left_(most_steps) {}

  double evaluate(const Formula& formula, std::size_t term = 0, std::size_t i = 0);
  /// The same, which must be a whole number from 0 to `most`.
  std::size_t count(const Formula& formula, std::size_t most, std::size_t term = 0);
  /// Where random() draws from next.
  void draw_from(Random random) { random_ = random; }

 private:
  using Ranking = std::vector<std::pair<double, std::size_t>>;

  double value_of(const Formula::Term& term);
  double read(const Formula::Term& term, double place) const;
  double sum_of(const Formula::Term& term);
  const Ranking& ranking_of(std::size_t slot);

  const CaseValues& values_;
  std::uint64_t steps_left_;
  Random random_{0, 0};
  std::vector<double> indices_;
  std::map<std::size_t, Ranking> rankings_;
};

}  // namespace cellglass::lab
