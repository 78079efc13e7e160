// Live figures by name, as text with their units. The panels show them, and a lesson's captions quote them.
#pragma once

#include "app/session/data_request.hpp"
#include "app/session/snapshot.hpp"
#include "app/text/wording.hpp"

namespace cellglass {

std::vector<std::string> measurement_names();
/// Throws InputError for an unknown name, as the two below do.
void check_measurement_name(std::string_view name);
/// What must have been gathered before it can be measured.
DataRequest request_for_measurement(std::string_view name);
/// "time:KERNEL" is a kernel's mean. A figure that does not apply now is a dash.
std::string measure(const SessionSnapshot& session, std::string_view name);

}  // namespace cellglass
