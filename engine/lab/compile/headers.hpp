// The headers that a submission may include. NVRTC is handed them in memory, and can reach no others.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cellglass::lab {

/// Included before every file. It has what the usual C and CUDA headers would declare.
constexpr const char* prelude_name = "cellglass_prelude.h";

/// Each header's text by its name: the usual ones, and those of NVIDIA's libraries that `source` names, with all that
/// they include.
std::map<std::string, std::string> headers_for(std::string_view source);

/// As a list for a message.
std::string allowed_headers();

}  // namespace cellglass::lab
