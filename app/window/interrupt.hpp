// Signals: none leaves a partial file behind, and a request to stop lets what has been done so far be saved.
#pragma once

namespace cellglass {

/// From now on, a signal that ends the program first removes its partial files. A closed pipe, or a limit on the size
/// of files, only makes that write fail. What was ignored at the start, as SIGHUP is under nohup, stays ignored.
void handle_signals();
/// From now on, the first SIGINT, SIGTERM or SIGHUP only sets a flag. A second SIGINT or SIGTERM ends the program.
void catch_interrupts();
bool interrupted();

}  // namespace cellglass
