// What the plain kernels are, and what each one writes, for following a step one kernel at a time.
#pragma once

#include "app/session/session.hpp"

namespace cellglass {

/// The labels of the stages that stepping runs, even while the simulation's own are the tuned ones.
std::vector<std::string_view> stepped_labels(const Simulation& simulation);

/// For one of the inspection's arrays: which entries the last kernel stored to, whether or not that changed them.
std::vector<bool> entries_written(const Session& session, std::size_t array);

/// Whether the last launch is one that rebuilds a Verlet list, in a step that keeps it.
bool is_idle(const Session& session);

/// Whether the structure's content indexes the moved particles as they now lie, and not as they lay in an earlier step.
bool indices_are_fresh(const Session& session);

}  // namespace cellglass
