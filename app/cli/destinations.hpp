// The files that a command is to write: checking their names before the work starts, and opening them.
#pragma once

#include "app/cli/arguments.hpp"
#include "engine/io/byte_writer.hpp"

namespace cellglass {

/// Throws InputError if an output is misnamed, is another output or the subject, or cannot be written.
/// For a scene, which may name more inputs, whether an output exists is left until that scene has been read.
void check_outputs(const Arguments& arguments);
/// The same, against everything that the scene came from.
void check_outputs(const Arguments& arguments, const Scene& scene);

/// Whether an output is named -, and so the summary must go elsewhere.
bool standard_output_is_taken(const Arguments& arguments);
/// A file, or standard output for -.
ByteWriter open_output(const std::string& name, const Arguments& arguments);

}  // namespace cellglass
