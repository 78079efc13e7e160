// A numbered series of files, such as dump.0.xyz and dump.100.xyz, which is named with a * for the number.
#pragma once

#include "engine/io/trajectory.hpp"

namespace cellglass {

/// Whether its name has one *, and no file is called so.
bool is_series(const Path& path);
/// In the order of their numbers.
std::vector<Path> files_of_series(const Path& pattern);
/// The series that a file is one of, by the last number in its name; empty if it has no fellows.
Path series_with(const Path& file);

/// Every frame of each file in turn. Throws InputError if there are no files.
std::unique_ptr<Trajectory> open_series(const Path& pattern, const ReadOptions& options);

}  // namespace cellglass
