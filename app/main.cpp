#include "app/cli/arguments.hpp"

int main(int argc, char** argv) { return cellglass::run_command_line(argc, argv); }
