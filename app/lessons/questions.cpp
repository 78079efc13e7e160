#include "app/lessons/questions.hpp"

#include <cmath>
#include <format>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// A number that is not whole is right if it rounds as the explanation does.
bool is_close(const Question& question, double given, double value) {
  const double share = std::max(question.within, value == std::floor(value) ? 0 : 0.005);
  return std::abs(given - value) <= share * std::abs(value) + 1e-9;
}

const Question::Option* choice_numbered(const Question& question, double number) {
  const bool exists = number >= 1 && number <= static_cast<double>(question.options.size());
  return exists ? &question.options[static_cast<std::size_t>(number) - 1] : nullptr;
}

std::string reason_against(const Question& question, double given, const LiveState& state) {
  const Question::Option* option = question.kind == Question::Kind::choice ? choice_numbered(question, given) : nullptr;
  for (const Question::Option& mistake : question.options) {
    if (option != nullptr || question.kind == Question::Kind::choice) break;
    if (const auto value = evaluate(mistake.text, state); value && is_close(question, given, *value)) option = &mistake;
  }
  return option != nullptr && !option->reason.empty() ? option->reason : question.hint;
}

}  // namespace

double typed_answer(std::string_view text) {
  std::string digits(trimmed(text));
  if (digits.ends_with('%')) digits = trimmed(digits.substr(0, digits.size() - 1));
  const std::string whole_part = digits.substr(0, digits.find('.'));
  const bool has_commas = std::erase(digits, ',') > 0;
  const std::optional<double> number = parse_number(digits);
  if (number && std::abs(*number) < 1e18 &&
      (!has_commas || (*number > 0 && with_commas(static_cast<std::uint64_t>(*number)) == whole_part)))
    return *number;
  throw InputError(std::format("the answer must be a number such as 12.5 or 1,024, not '{:.40}'", text));
}

std::optional<Verdict> mark_answer(const Question& question, std::optional<double> given, const LiveState& state) {
  const std::optional<double> right = evaluate(question.answer, state);
  const bool is_choice = question.kind == Question::Kind::choice;
  if (!right || (is_choice && choice_numbered(question, *right) == nullptr)) return std::nullopt;
  const auto filled = [&](const std::string& text, const std::string& answer = "") {
    return fill_in(text, [&](std::string_view name) { return name == "answer" ? answer : quote(name, state); });
  };
  const auto worded = [&](double number) {
    if (is_choice && choice_numbered(question, number) != nullptr)
      return filled(choice_numbered(question, number)->text);
    return (question.kind == Question::Kind::cell ? "cell " : "") + number_text(number);
  };
  const std::string answer = worded(*right);
  const auto sentences = [&](const std::string& first, const std::string& rest) {
    return first + (first.ends_with('.') ? "" : ".") + (rest.empty() ? "" : " ") + filled(rest, answer);
  };
  if (!given) return Verdict{false, sentences("Answer: " + answer, question.explanation)};
  if (is_close(question, *given, *right)) return Verdict{true, sentences("Right: " + answer, question.explanation)};
  return Verdict{false, sentences(is_choice ? "No" : "Not " + worded(*given), reason_against(question, *given, state))};
}

DataRequest request_for(const Question& question) {
  std::string formulas = question.answer;
  const auto add_quoted = [&](const std::string& text) {
    fill_in(text, [&](std::string_view name) { return (formulas += ' ') += name; });
  };
  for (const std::string& text : {question.ask, question.hint, question.explanation}) add_quoted(text);
  for (const Question::Option& option : question.options) {
    add_quoted(question.kind == Question::Kind::choice ? option.text : '{' + option.text + '}');
    add_quoted(option.reason);
  }
  return request_for_names_in(formulas);
}

}  // namespace cellglass
