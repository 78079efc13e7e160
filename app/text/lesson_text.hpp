// A lesson as its author writes it, which is what the lesson editor changes. docs/lesson-format.md gives the format.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cellglass {

struct Question {
  enum class Kind : std::uint8_t { number, choice, cell };
  /// A choice, or else a wrong answer that is expected, as a formula.
  struct Option {
    std::string text;
    std::string reason;  ///< why it is wrong, when it is
    bool operator==(const Option&) const = default;
  };

  Kind kind = Kind::number;
  std::string ask;
  std::string answer;     ///< a formula of the live values: a number, a choice from 1, or a cell's number
  double within = 0;      ///< of a number, as a share of it
  bool predicts = false;  ///< it is asked before its step is shown, and marked after
  std::vector<Option> options;
  std::string hint;  ///< for a wrong answer that was not expected
  std::string explanation;

  bool operator==(const Question&) const = default;
};

/// The panels that a step has on show.
struct StepLayout {
  std::string workspace;  ///< empty for the one that suits the panel
  std::string panel;      ///< to bring into view, and highlight
  std::vector<std::string> beside;
  bool maximised = false;

  bool operator==(const StepLayout&) const = default;
};

struct StepText : StepLayout {
  std::string caption;
  std::string task;      ///< something for the student to try
  std::string exercise;  ///< to open in the Lab
  std::optional<Question> question;
  std::string kernel;  ///< run kernels, one at a time, until one of this name has run; "next" for any
  bool play = true;
  double hold = 8;     ///< seconds, in a recording or while playing automatically
  std::string set_up;  ///< its scene and settings, as lines of TOML; only the editor keeps them so

  bool operator==(const StepText&) const = default;
};

struct LessonText {
  std::string title, description;
  std::string unit;  ///< the lecture or lab sheet that it belongs to
  std::vector<StepText> steps;

  bool operator==(const LessonText&) const = default;
};

}  // namespace cellglass
