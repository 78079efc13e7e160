// Checkpoints: a scene and the whole state of its simulation in one versioned file. docs/scenes.md gives the format.
#pragma once

#include "engine/io/scene.hpp"

namespace cellglass {

/// The latest. Version 2 adds the species and columns of the file that a model started from, and is written only then.
inline constexpr std::uint64_t checkpoint_version = 2;

/// The file appears whole or not at all.
void write_checkpoint(const Path& path, const Scene& scene, const State& state, Overwrite overwrite);

bool is_checkpoint(const Path& path);
/// The scene, with its `state` set. Throws InputError if the file is damaged or from a later version.
Scene read_checkpoint(const Path& path);

}  // namespace cellglass
