#include "app/capture/process.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "engine/core/errors.hpp"

namespace cellglass {

void Process::Descriptor::reset(int number) {
  if (number_ >= 0) close(number_);
  number_ = number;
}

std::string Process::Descriptor::contents() const {
  std::string text(std::max<off_t>(lseek(number_, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(number_, text.data(), text.size(), 0), 0));
  return text;
}

Process::Process(std::vector<std::string> arguments)
    : output_(memfd_create("output", MFD_CLOEXEC)), errors_(memfd_create("errors", MFD_CLOEXEC)) {
  // A socket and not a pipe, because only send() can be told not to raise SIGPIPE.
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  input_.reset(ends[0]);
  const Descriptor far_end(ends[1]);

  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  posix_spawn_file_actions_adddup2(&actions, far_end.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, errors_.number(), STDERR_FILENO);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t k = 0; k < arguments.size(); ++k) pointers[k] = arguments[k].data();
  const int error = posix_spawnp(&id_, pointers[0], &actions, &attributes, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw Error("cannot start " + arguments[0] + ": " + std::generic_category().message(error));
}

Process::~Process() { wait(); }

bool Process::write(std::span<const std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return true;
}

int Process::wait() {
  input_.reset();
  int status = 0;
  while (id_ > 0 && waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

Process::Outcome Process::finish() {
  const int status = wait();
  return {status, output_.contents(), errors_.contents()};
}

}  // namespace cellglass
