// The __global__ function that is shown for a stage.
#pragma once

#include "app/session/kernel_source.hpp"
#include "app/session/snapshot.hpp"

namespace cellglass {

/// A kernel of assets/kernels that does the stage's work by itself. Empty if there is none.
std::string_view textbook_kernel(const Stage& stage);

/// The engine's one __global__ function, which runs a stage's body in each thread.
std::string_view launching_kernel();

/// What runs in this plain stage's place while the scene plays, as a sentence. Empty if it runs itself.
std::string what_runs_instead(const Stage& stage, const SessionSnapshot& session);

}  // namespace cellglass
