#include "app/lessons/step_text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <format>

#include "app/lessons/live_values.hpp"
#include "app/workspaces/plans.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

std::vector<std::string> question_kinds() { return {"number", "choice", "cell"}; }

std::string read_words(const TomlTable& table, std::string_view key) {
  return std::string(trimmed(composed(table.text(key, ""))));
}

Question read_question(const TomlTable& table) {
  Question question{.kind = table.has("choices") ? Question::Kind::choice : Question::Kind::number,
                    .ask = read_words(table, "ask"),
                    .answer = table.text("answer", ""),
                    .within = table.number("within", {0, 1}, 0),
                    .predicts = table.flag("predict", false),
                    .hint = read_words(table, "hint"),
                    .explanation = read_words(table, "explain")};
  if (table.has("kind")) question.kind = static_cast<Question::Kind>(table.choice("kind", question_kinds()));
  const bool is_choice = question.kind == Question::Kind::choice;
  if (const char* other = is_choice ? "mistakes" : "choices"; table.has(other))
    table.fail(other, "a choice has choices, and a number or a cell has mistakes");
  const char* key = is_choice ? "text" : "value";
  for (const TomlTable& option : table.tables(is_choice ? "choices" : "mistakes", {key, "reason"}))
    question.options.push_back({read_words(option, key), read_words(option, "reason")});
  return question;
}

void check_question(const Question& question, bool is_first) {
  if (question.ask.empty()) throw InputError("the question asks nothing");
  if (trimmed(question.answer).empty()) throw InputError("the question needs an answer");
  if (question.predicts && is_first)
    throw InputError("the first step cannot be a prediction, since nothing is on show yet");
  const bool is_choice = question.kind == Question::Kind::choice;
  if (is_choice && question.options.size() < 2) throw InputError("a choice needs two or more choices");
  const auto options = static_cast<double>(question.options.size());
  if (const auto fixed = parse_number(trimmed(question.answer)); is_choice && fixed && (*fixed < 1 || *fixed > options))
    throw InputError(std::format("the answer must be the number of a choice, from 1 to {}", options));
  check_formula(question.answer);
  check_quotations(question.ask);
  check_quotations(question.hint, true);
  check_quotations(question.explanation, true);
  for (const Question::Option& option : question.options) {
    if (option.text.empty()) throw InputError(is_choice ? "a choice has no text" : "a mistake has no value");
    is_choice ? check_quotations(option.text) : check_formula(option.text);
    check_quotations(option.reason, true);
  }
}

void check_among(const char* kind, const std::string& name, const std::vector<std::string>& known) {
  if (!name.empty() && std::ranges::count(known, name) == 0) throw InputError(unknown_name(kind, name, known));
}

std::string line_of(std::string_view key, const std::string& words) {
  return words.empty() ? "" : std::format("{} = {}\n", key, toml_string(words));
}

std::string format_question(const Question& question) {
  const bool is_choice = question.kind == Question::Kind::choice;
  std::string text = "\n[step.question]\n" + line_of("kind", question_kinds()[static_cast<int>(question.kind)]) +
                     line_of("ask", question.ask) + line_of("answer", question.answer);
  if (question.within > 0) text += std::format("within = {}\n", question.within);
  if (question.predicts) text += "predict = true\n";
  text += line_of("hint", question.hint) + line_of("explain", question.explanation);
  if (question.options.empty()) return text;
  text += is_choice ? "choices = [\n" : "mistakes = [\n";
  for (const Question::Option& option : question.options) {
    text += std::format("  {{ {} = {}, reason = {} }},\n", is_choice ? "text" : "value", toml_string(option.text),
                        toml_string(option.reason));
  }
  return text + "]\n";
}

}  // namespace

std::vector<std::string> step_keys() {
  std::vector<std::string> keys = set_up_keys();
  keys.insert(keys.end(), {"caption", "try", "panel", "workspace", "beside", "maximised", "play", "kernel", "hold",
                           "exercise", "question"});
  return keys;
}

std::string composed(const std::string& utf8) {
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> joined(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(utf8.c_str())), std::free);
  if (!joined) throw InputError("the text is not valid UTF-8");
  return reinterpret_cast<const char*>(joined.get());
}

StepText read_step_text(const TomlTable& table) {
  StepText step;
  step.workspace = lower_case(read_words(table, "workspace"));
  step.panel = lower_case(read_words(table, "panel"));
  if (table.has("beside")) step.beside = table.texts("beside");
  step.maximised = table.flag("maximised", false);
  step.caption = read_words(table, "caption");
  step.task = read_words(table, "try");
  step.exercise = table.text("exercise", "");
  step.kernel = table.text("kernel", "");
  step.play = table.flag("play", step.kernel.empty());
  step.hold = table.number("hold", {0.01, 3600}, step.hold);
  if (const auto question = table.table(
          "question", {"kind", "ask", "answer", "within", "predict", "hint", "explain", "choices", "mistakes"}))
    step.question = read_question(*question);
  return step;
}

bool can_show(const std::string& workspace, const std::string& panel) {
  const auto has_it = [&](const WorkspacePlan& plan) { return group_with(plan.root, panel) != nullptr; };
  return has_it(workspace_named(workspace)) || std::ranges::none_of(workspace_plans(), has_it);
}

void check_step_text(const StepText& step, bool is_first, const std::vector<std::string>& panels, const AtKey& at_key) {
  at_key("caption", [&] { check_quotations(step.caption); });
  at_key("try", [&] { check_quotations(step.task); });
  at_key("panel", [&] { check_among("panel", step.panel, panels); });
  for (const std::string& panel : step.beside) at_key("beside", [&] { check_among("panel", panel, panels); });
  at_key("exercise", [&] { check_among("exercise", step.exercise, lab::built_in_exercises()); });
  at_key("workspace", [&] {
    if (step.workspace.empty() || can_show(step.workspace, step.panel)) return;
    throw InputError(std::format("the workspace {} has no panel {}; {} has", step.workspace, step.panel,
                                 workspace_that_suits(step.panel)));
  });
  if (step.question) at_key("question", [&] { check_question(*step.question, is_first); });
}

std::string format_step(const StepText& step) {
  std::string text = "\n[[step]]\n" + line_of("caption", step.caption) + line_of("try", step.task) +
                     line_of("workspace", step.workspace) + line_of("panel", step.panel);
  std::vector<std::string> beside = step.beside;
  for (std::string& panel : beside) panel = toml_string(panel);
  if (!beside.empty()) text += std::format("beside = [{}]\n", joined(beside));
  if (step.maximised) text += "maximised = true\n";
  text += line_of("exercise", step.exercise) + line_of("kernel", step.kernel) +
          std::format("play = {}\nhold = {}\n", step.play, step.hold) + step.set_up;
  return step.question ? text + format_question(*step.question) : text;
}

}  // namespace cellglass
