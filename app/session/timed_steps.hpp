// Timing the kernels of a simulation that has no window.
#pragma once

#include <nlohmann/json.hpp>

#include "app/session/history.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

/// Takes the steps and waits. Steps that idled behind an overflow, and were run again, are left out of the history.
void advance_timed(Simulation& simulation, std::uint64_t steps, KernelHistory& history);

/// Each kernel's median and, over the whole run, its mean, share, share of steps run and GB/s; and a marker's cost.
nlohmann::ordered_json timings_as_json(const KernelHistory& history, Device& device);

}  // namespace cellglass
