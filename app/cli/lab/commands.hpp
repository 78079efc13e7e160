// cellglass lab: the options and commands of the kernel lab.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cellglass {

struct Arguments;

struct LabArguments {
  std::string exercise;  ///< a name or a folder
  bool solution = false, hints = false, watch = false, native = false;

  // run
  std::string kernel, grid, block, traced_block;
  std::size_t shared_bytes = 0;
  std::vector<std::string> values;
  std::optional<std::uint64_t> most_instructions;
  std::optional<double> most_seconds;
};

void lab_list(const Arguments& arguments);
void lab_show(const Arguments& arguments);
void lab_new(const Arguments& arguments);
void lab_mark(const Arguments& arguments);
void lab_handout(const Arguments& arguments);
/// These return whether the kernel is free of findings and wrong answers.
bool lab_check(const Arguments& arguments);
bool lab_run(const Arguments& arguments);

}  // namespace cellglass
