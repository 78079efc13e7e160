#include "engine/lab/worker/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <system_error>
#include <thread>

#include "engine/core/text.hpp"
#include "engine/lab/worker/message.hpp"

namespace cellglass::lab {
namespace {

[[noreturn]] void fail_to_start(const std::string& what, int error) {
  throw Error("cannot start " + what + ": " + std::generic_category().message(error));
}

/// Its number is above those that the worker is given, so that no dup2 overwrites the source of another.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  void adopt(int number) {
    if (number < 0) fail_to_start("the lab's worker", errno);
    number_ = fcntl(number, F_DUPFD_CLOEXEC, reply_descriptor + 1);
    close(number);
    if (number_ < 0) fail_to_start("the lab's worker", EMFILE);
  }
  void reset() {
    if (number_ >= 0) close(number_);
    number_ = -1;
  }
  int number() const { return number_; }

 private:
  int number_ = -1;
};

/// A pipe from the worker, and what has come through it.
struct Channel {
  explicit Channel(std::size_t most) : most_bytes(most) {
    std::array ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start("the lab's worker", errno);
    near_end.adopt(ends[0]);
    far_end.adopt(ends[1]);
  }

  void receive() {
    std::array<char, 1 << 16> buffer;
    const ssize_t count = read(near_end.number(), buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) near_end.reset();
    if (count <= 0) return;
    const std::size_t kept = std::min<std::size_t>(count, most_bytes - bytes.size());
    bytes.append(buffer.data(), kept);
    is_cut |= kept < static_cast<std::size_t>(count);
  }

  Descriptor near_end, far_end;
  std::size_t most_bytes;
  std::string bytes;
  bool is_cut = false;
};

/// For descriptors 1, 2 and 3.
using Channels = std::array<Channel, 3>;

/// Waits up to 20 ms for anything to arrive. Returns false once the worker has closed every channel.
bool receive_any(Channels& channels) {
  std::array<pollfd, 3> waiting{};
  bool any_is_open = false;
  for (std::size_t k = 0; k < channels.size(); ++k) {
    waiting[k] = {channels[k].near_end.number(), POLLIN, 0};
    any_is_open |= waiting[k].fd >= 0;
  }
  if (!any_is_open) return false;
  poll(waiting.data(), waiting.size(), 20);
  for (std::size_t k = 0; k < channels.size(); ++k) {
    if (waiting[k].revents != 0) channels[k].receive();
  }
  return true;
}

class Child {
 public:
  Child(const WorkerProgram& program, const Descriptor& input, Channels& channels) {
    std::vector<std::string> words{program.path.string()};
    words.insert(words.end(), program.arguments.begin(), program.arguments.end());
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t k = 0; k < words.size(); ++k) pointers[k] = words[k].data();

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input.number(), STDIN_FILENO);
    for (int k = 0; k < 3; ++k) posix_spawn_file_actions_adddup2(&actions, channels[k].far_end.number(), k + 1);
    // In a group of its own it misses the terminal's Ctrl+C, which would otherwise be reported as a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawn(&id_, pointers[0], &actions, &attributes, pointers.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (error != 0) fail_to_start("the lab's worker, " + words[0], error);
    for (Channel& channel : channels) channel.far_end.reset();
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    if (has_ended_) return;
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  bool has_ended() {
    has_ended_ = has_ended_ || waitpid(id_, &status_, WNOHANG) != 0;
    return has_ended_;
  }
  /// Empty if it ended well.
  std::string failure() const {
    if (WIFSIGNALED(status_)) return "signal " + std::to_string(WTERMSIG(status_));
    return WEXITSTATUS(status_) == 0 ? "" : "exit status " + std::to_string(WEXITSTATUS(status_));
  }
  /// An address-space limit would not do: both a GPU's driver and ASan reserve terabytes.
  std::size_t resident_bytes() const {
    std::size_t reserved = 0, resident = 0;
    std::ifstream("/proc/" + std::to_string(id_) + "/statm") >> reserved >> resident;
    return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  }

 private:
  pid_t id_ = -1;
  int status_ = 0;
  bool has_ended_ = false;
};

WorkerOutcome::End watch(Child& child, Channels& channels, const WorkerLimits& limits) {
  using End = WorkerOutcome::End;
  const auto start = std::chrono::steady_clock::now();
  for (;;) {
    if (!receive_any(channels)) {
      if (child.has_ended()) return child.failure().empty() ? End::replied : End::crashed;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (channels[2].is_cut) return End::reply_too_long;
    if (child.resident_bytes() > limits.resident_bytes) return End::out_of_memory;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken.count() > limits.seconds) return End::out_of_time;
  }
}

}  // namespace

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
  return true;
}

WorkerOutcome run_worker(const WorkerProgram& program, std::string_view request, const WorkerLimits& limits) {
  // A file in memory and not a pipe, so that a worker that reads nothing can neither block us nor raise SIGPIPE.
  Descriptor input;
  input.adopt(memfd_create("request", MFD_CLOEXEC));
  if (!write_all(input.number(), request)) fail_to_start("the lab's worker", errno);
  lseek(input.number(), 0, SEEK_SET);

  Channels channels{Channel(limits.output_bytes), Channel(limits.output_bytes), Channel(limits.reply_bytes)};
  auto& [output, errors, reply] = channels;
  Child child(program, input, channels);
  WorkerOutcome outcome{.end = watch(child, channels, limits)};
  if (outcome.end == WorkerOutcome::End::replied && reply.bytes.empty()) {
    throw Error(program.path.string() + " did not serve as the lab's worker");
  }
  if (outcome.end == WorkerOutcome::End::crashed) {
    const std::string_view said = trimmed(errors.bytes);
    outcome.crash = child.failure();
    if (!said.empty()) outcome.crash.append(": ").append(said.substr(0, std::min<std::size_t>(said.find('\n'), 200)));
  }
  outcome.reply = std::move(reply.bytes);
  outcome.output = std::move(output.bytes);
  outcome.output_is_cut = output.is_cut;
  return outcome;
}

}  // namespace cellglass::lab
