// Ctrl-C as a request to stop, so that what is being written gets finished.
#pragma once

namespace cellglass {

/// From now on, the first SIGINT or SIGTERM only sets a flag. A second ends the program as usual.
void catch_interrupts();
bool interrupted();

}  // namespace cellglass
