// The worker's main function.
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "engine/lab/worker/jobs.hpp"
#include "engine/lab/worker/process.hpp"

namespace cellglass::lab {
namespace {

/// Returns false if the parent has gone already, or if no lab started this process.
bool tie_to_parent() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  pollfd reply{reply_descriptor, POLLOUT, 0};
  return poll(&reply, 1, 0) == 1 && reply.revents == POLLOUT;
}

MessageWriter do_job(MessageReader request) {
  try {
    switch (request.number<WorkerJob>()) {
      case WorkerJob::compile: return serve_compile(request);
      case WorkerJob::describe_gpu: return serve_describe_gpu();
      case WorkerJob::run_on_gpu: return serve_run_on_gpu(request);
    }
    throw Unavailable("the worker does not know this job");
  } catch (const Unavailable& error) {
    return MessageWriter().number(ReplyStatus::unavailable).text(error.what());
  } catch (const std::exception& error) {
    return MessageWriter().number(ReplyStatus::refused).text(error.what());
  }
}

}  // namespace

int serve_as_worker() {
  const off_t size = lseek(STDIN_FILENO, 0, SEEK_END);
  if (!tie_to_parent() || size <= 0) return 2;
  const void* request = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
  if (request == MAP_FAILED) return 2;
  const rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_CORE, &no_core_file);

  const MessageWriter reply =
      do_job(MessageReader({static_cast<const char*>(request), static_cast<std::size_t>(size)}));
  // Exit handlers, a leak checker's among them, need system calls that the compiler has given up.
  std::_Exit(write_all(reply_descriptor, reply.bytes()) ? 0 : 1);
}

}  // namespace cellglass::lab
