// Marks an answer against the live state.
#pragma once

#include "app/lessons/live_values.hpp"
#include "app/text/lesson_text.hpp"

namespace cellglass {

struct Verdict {
  bool is_right = false;
  std::string words;  ///< the explanation, or the reason that it is wrong
};

/// A number as a student types it, such as "1,024" or "12.5%". Throws InputError for anything else.
double typed_answer(std::string_view text);

/// With nothing `given`, it says what the answer is. Nothing if the answer cannot be worked out from this state.
std::optional<Verdict> mark_answer(const Question& question, std::optional<double> given, const LiveState& state);

/// All of its words and formulas.
DataRequest request_for(const Question& question);

}  // namespace cellglass
