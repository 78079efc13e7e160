// Live figures by name, as text with their units. The panels show them, and a lesson's captions quote them.
#pragma once

#include "app/session/session.hpp"

namespace cellglass {

std::vector<std::string> measurement_names();
/// "time:KERNEL" is a kernel's mean. A figure that does not apply now is a dash. Throws InputError for an unknown
/// name.
std::string measure(Session& session, std::string_view name);
void check_measurement_name(std::string_view name);

/// "412 µs", "3.1 ms".
std::string as_time(double microseconds);
/// "950", "12.3k", "4.5M".
std::string compact(double number);

}  // namespace cellglass
