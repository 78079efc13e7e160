#include "engine/core/parameters.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

std::string Parameter::text() const {
  switch (kind) {
    case Kind::flag: return value != 0 ? "true" : "false";
    case Kind::choice: return choices[static_cast<std::size_t>(value)];
    case Kind::integer: return in_digits(value, std::chars_format::fixed, 0);
    case Kind::real: break;
  }
  return in_digits(value);
}

bool Parameter::offer(std::string_view choice) {
  if (std::ranges::count(choices, choice) > 0) return false;
  allowed.high = slider.high = static_cast<double>(choices.size());
  choices.emplace_back(choice);
  return true;
}

void Settings::declare(Parameter parameter) {
  if (parameter.kind == Parameter::Kind::flag) parameter.allowed = {0, 1};
  if (parameter.kind == Parameter::Kind::choice) {
    parameter.allowed = {0, static_cast<double>(parameter.choices.size() - 1)};
  }
  if (parameter.slider.low == parameter.slider.high) parameter.slider = parameter.allowed;
  parameters_.push_back(std::move(parameter));
}

void Settings::set(std::string_view name, double value) {
  Parameter& parameter = at(name);
  const auto [low, high] = parameter.allowed;
  if (std::isnan(value) || value < low || value > high) {
    throw InputError(concatenated(name, " must be from ", significant(low, 10), " to ", significant(high, 10), ", not ",
                                  significant(value, 10)));
  }
  if (parameter.kind != Parameter::Kind::real && value != std::floor(value)) {
    throw InputError(concatenated(name, " must be a whole number, not ", value));
  }
  parameter.value = value;
}

void Settings::set(std::string_view name, std::string_view text) {
  const Parameter& parameter = at(name);
  const std::string word = lower_case(trimmed(text));
  if (parameter.kind == Parameter::Kind::choice) {
    const auto found = std::ranges::find(parameter.choices, word, lower_case);
    if (found == parameter.choices.end()) throw InputError(unknown_name(name, text, parameter.choices));
    set(name, static_cast<double>(found - parameter.choices.begin()));
  } else if (parameter.kind == Parameter::Kind::flag) {
    const bool yes = word == "true" || word == "on" || word == "yes" || word == "1";
    const bool no = word == "false" || word == "off" || word == "no" || word == "0";
    if (!yes && !no) throw InputError(concatenated(name, " must be true or false, not '", text.substr(0, 80), "'"));
    set(name, yes ? 1.0 : 0.0);
  } else if (const auto number = parse_number(word)) {
    set(name, *number);
  } else {
    throw InputError(
        concatenated(name, " must be a number such as ", parameter.text(), ", not '", text.substr(0, 80), "'"));
  }
}

bool Settings::has(std::string_view name) const {
  return std::ranges::any_of(parameters_, [&](const Parameter& parameter) { return parameter.is_called(name); });
}

const Parameter& Settings::at(std::string_view name) const { return parameters_[index_of(name)]; }

Parameter& Settings::at(std::string_view name) { return parameters_[index_of(name)]; }

std::size_t Settings::index_of(std::string_view name) const {
  const auto found =
      std::ranges::find_if(parameters_, [&](const Parameter& parameter) { return parameter.is_called(name); });
  if (found != parameters_.end()) return found - parameters_.begin();
  std::vector<std::string> names(parameters_.size());
  std::ranges::transform(parameters_, names.begin(), &Parameter::name);
  throw InputError(unknown_name("parameter", name, names));
}

}  // namespace cellglass
