#include "app/window/interrupt.hpp"

#include <csignal>
#include <initializer_list>

namespace cellglass {
namespace {

volatile std::sig_atomic_t raised = 0;  // a signal handler can reach nothing else

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { raised = 1; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupted() { return raised != 0; }

}  // namespace cellglass
