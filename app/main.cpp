#include "app/cli/arguments.hpp"
#include "app/window/interrupt.hpp"

int main(int argc, char** argv) {
  cellglass::handle_signals();
  return cellglass::run_command_line(argc, argv);
}
