// The numbers that a question's formulas may use, and that any text of a lesson may quote.
#pragma once

#include "app/lab/study.hpp"
#include "app/session/data_request.hpp"
#include "app/session/snapshot.hpp"

namespace cellglass {

struct LiveState {
  const SessionSnapshot& session;
  const Settings& study;
  const Study* trace = nullptr;
  Picture picture = Picture::none;
};

/// Replaces each {name} by `value_of(name)`. Doubled braces stand for themselves.
std::string fill_in(std::string_view text, const std::function<std::string(std::string_view)>& value_of);

/// Measurements and values alike.
std::vector<std::string> quotable_names();

/// These throw InputError for a name that is unknown. `{answer}` is known only if the text `has_answer`.
void check_quotations(std::string_view text, bool has_answer = false);
void check_formula(std::string_view formula);

/// What must have been gathered for a text or a formula, going by the names in it.
DataRequest request_for_names_in(std::string_view text);

/// A measurement as the panels word it, or else a value. One that does not apply now is a dash.
std::string quote(std::string_view name, const LiveState& state);

/// Nothing if it uses a value that does not apply now.
std::optional<double> evaluate(std::string_view formula, const LiveState& state);

}  // namespace cellglass
