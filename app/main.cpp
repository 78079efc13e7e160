#include "app/cli/arguments.hpp"
#include "app/window/interrupt.hpp"
#include "engine/lab/compiler.hpp"

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string_view("lab-worker")) return cellglass::lab::serve_as_worker();
  cellglass::handle_signals();
  return cellglass::run_command_line(argc, argv);
}
