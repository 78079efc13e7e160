#include "app/window/interrupt.hpp"

#include <sys/resource.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "engine/io/partial.hpp"

namespace cellglass {
namespace {

/// When the first request to stop came, in ticks of the steady clock. A signal handler can reach only what is global.
std::atomic<std::chrono::steady_clock::rep> first_request = 0;

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

bool is_handled_by(int signal, void (*handler)(int)) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == handler;
}

void clean_up_and_end(int signal) {
  // Other threads run on meanwhile. They may open no more files, and get a moment for one that they have begun.
  const rlimit none{};
  setrlimit(RLIMIT_NOFILE, &none);
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  remove_partial_files();
  set_handler(signal, SIG_DFL);
  static_cast<void>(std::raise(signal));
}

/// A closing terminal sends SIGHUP more than once, and `timeout` sends its signal twice over. Neither is impatience.
void note_request(int signal) {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  std::chrono::steady_clock::rep first = 0;
  if (first_request.compare_exchange_strong(first, now.count()) || signal == SIGHUP) return;
  if (now - std::chrono::steady_clock::duration(first) > std::chrono::milliseconds(100)) clean_up_and_end(signal);
}

}  // namespace

void handle_signals() {
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, SIG_IGN);
  sigset_t harmless;
  sigemptyset(&harmless);
  for (const int signal : {SIGCHLD, SIGCONT, SIGTSTP, SIGTTIN, SIGTTOU, SIGURG, SIGWINCH}) sigaddset(&harmless, signal);
  for (int signal = 1; signal <= SIGRTMAX; ++signal) {
    if (sigismember(&harmless, signal) == 0 && is_handled_by(signal, SIG_DFL)) set_handler(signal, clean_up_and_end);
  }
}

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) set_handler(signal, note_request);
  if (!is_handled_by(SIGHUP, SIG_IGN)) set_handler(SIGHUP, note_request);
}

bool interrupted() { return first_request != 0; }

}  // namespace cellglass
