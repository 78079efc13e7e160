// What a file says about one particle, in words.
#pragma once

#include "app/session/snapshot.hpp"

namespace cellglass {

/// Its species, and then each of its file's columns, as a name and a value.
std::vector<std::pair<std::string, std::string>> file_values_of(const SessionSnapshot& session, ParticleId id);

}  // namespace cellglass
