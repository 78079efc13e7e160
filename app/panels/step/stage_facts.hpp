// A stage's own description, in a few sentences.
#pragma once

#include "engine/device/stage.hpp"

namespace cellglass {

/// Its id, its launch shape, the arrays that it reads and writes, and any condition.
std::string stage_facts(const Stage& stage, bool on_gpu);

}  // namespace cellglass
