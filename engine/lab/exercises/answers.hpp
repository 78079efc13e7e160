// Whether a kernel left the right answer, and if not, where it first went wrong.
#pragma once

#include "engine/lab/exercises/cases.hpp"
#include "engine/lab/exercises/marker.hpp"

namespace cellglass::lab {

/// No input may change, every output must be written and match `expected` by its own rule, and every check must hold.
/// Without `expected`, only that match is left out. Throws InputError if the exercise's offsets do not divide an array.
std::optional<WrongElement> first_wrong_element(const Exercise& exercise, const CaseSetUp& set_up,
                                                const CaseValues* expected, const CaseValues& actual);

/// What the kernels are given.
std::vector<CaseInput> inputs_of(const Exercise& exercise, const CaseSetUp& set_up);

}  // namespace cellglass::lab
