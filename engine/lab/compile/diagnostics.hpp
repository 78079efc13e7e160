// From NVRTC's log to findings that a student can act on.
#pragma once

#include <string_view>

#include "engine/lab/finding.hpp"

namespace cellglass::lab {

/// What NVRTC is told that the student's file is called.
constexpr const char* submission_name = "submission.cu";

/// At least one, and at most twenty.
std::vector<Finding> errors_in(std::string_view log, std::string_view source);

/// Whether NVRTC took a generic lambda or a constexpr function for host code, which nvcc does not, and nothing else.
bool mistakes_device_code_for_host(std::string_view log, std::string_view source);

/// Those about the student's own lines, one to a line.
std::string warnings_in(std::string_view log);

}  // namespace cellglass::lab
