// Running the kernel lab's commands, and making the arrays that they take.
#pragma once

#include "engine/lab/npy.hpp"
#include "tests/app/support.hpp"

namespace cellglass {

inline nlohmann::json lab_json(const Words& arguments, int status) {
  const Process::Outcome outcome = run_program(Words{"lab"} + arguments + Words{"--json"});
  EXPECT_EQ(outcome.status, status) << outcome.output << outcome.errors;
  return nlohmann::json::parse(outcome.output);
}

inline std::string lab_text(const Words& arguments, int status) {
  const Process::Outcome outcome = run_program(Words{"lab"} + arguments);
  EXPECT_EQ(outcome.status, status) << outcome.output << outcome.errors;
  return outcome.output;
}

/// The message of a command that must be refused as bad input.
inline std::string lab_refusal(const Words& arguments) {
  const Process::Outcome outcome = run_program(Words{"lab"} + arguments);
  EXPECT_EQ(outcome.status, 2) << outcome.errors;
  EXPECT_EQ(outcome.output, "");
  return outcome.errors;
}

template <class T>
std::string npy_of(const std::vector<T>& values, std::vector<std::size_t> shape = {}) {
  const auto bytes = std::as_bytes(std::span(values));
  if (shape.empty()) shape = {values.size()};
  const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
  return lab::npy_contents({{kind, sizeof(T)}, shape, {bytes.begin(), bytes.end()}});
}

template <class T>
std::vector<T> values_in(const lab::NpyArray& array) {
  std::vector<T> values(array.bytes.size() / sizeof(T));
  std::ranges::copy(array.bytes, std::as_writable_bytes(std::span(values)).begin());
  return values;
}

}  // namespace cellglass
