// Tinker's XYZ, which shares its extension with the plain one.
#pragma once

#include "engine/io/trajectory.hpp"

namespace cellglass {

/// By its first lines.
bool looks_like_tinker(const Path& path);
std::unique_ptr<Trajectory> open_tinker(const Path& path, const ReadOptions& options = {});

}  // namespace cellglass
