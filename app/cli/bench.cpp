#include "app/cli/arguments.hpp"
namespace cellglass { void bench(const Arguments&) {} }
