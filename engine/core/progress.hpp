// How long work tells its caller where it has got to.
#pragma once

#include <functional>
#include <string>

namespace cellglass {

/// Hears the share that is done and what comes next. It may throw, to cancel the work.
using Progress = std::function<void(double share, const std::string& next)>;

}  // namespace cellglass
