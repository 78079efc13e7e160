// A seccomp filter, under which the compiler cannot open a file however the source asks it to.
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <system_error>

#include "engine/lab/worker/jobs.hpp"

namespace cellglass::lab {

void give_up_system_calls() {
  // None of these takes a path, or reaches another process. NVRTC reads an unfilled buffer if getcwd fails, and UBSan
  // probes memory through a pipe.
  constexpr std::uint32_t allowed[] = {
      SYS_read,      SYS_write,        SYS_writev,         SYS_close,         SYS_brk,          SYS_mmap,
      SYS_munmap,    SYS_mremap,       SYS_mprotect,       SYS_madvise,       SYS_futex,        SYS_sched_yield,
      SYS_getcwd,    SYS_lseek,        SYS_sysinfo,        SYS_pipe,          SYS_pipe2,        SYS_getpid,
      SYS_gettid,    SYS_getrusage,    SYS_getrandom,      SYS_clock_gettime, SYS_gettimeofday, SYS_time,
      SYS_times,     SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn,  SYS_sigaltstack,  SYS_exit,
      SYS_exit_group};
  // These could reach another process, so each is allowed only with one value of one argument.
  struct Condition {
    std::uint32_t number, argument, value;
  };
  constexpr Condition conditions[] = {{SYS_prlimit64, 0, 0}, {SYS_fcntl, 1, F_GETFL}, {SYS_fcntl, 1, F_SETFL}};
  constexpr std::uint32_t number_at = offsetof(seccomp_data, nr), arguments_at = offsetof(seccomp_data, args);
  // The answer is the same for every path, so it does not even tell which files exist.
  constexpr std::uint32_t refuse = SECCOMP_RET_ERRNO | ENOENT;

  std::vector<sock_filter> filter{{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, arch)},
                                  {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, AUDIT_ARCH_X86_64},
                                  {BPF_RET | BPF_K, 0, 0, refuse},
                                  {BPF_LD | BPF_W | BPF_ABS, 0, 0, number_at}};
  for (const std::uint32_t number : allowed) {
    filter.push_back({BPF_JMP | BPF_JEQ | BPF_K, 0, 1, number});
    filter.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
  }
  for (const auto& [number, argument, value] : conditions) {
    filter.insert(filter.end(), {{BPF_LD | BPF_W | BPF_ABS, 0, 0, number_at},
                                 {BPF_JMP | BPF_JEQ | BPF_K, 0, 3, number},
                                 {BPF_LD | BPF_W | BPF_ABS, 0, 0, arguments_at + 8 * argument},
                                 {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, value},
                                 {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW}});
  }
  filter.push_back({BPF_RET | BPF_K, 0, 0, refuse});

  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &program) != 0) {
    throw Unavailable("this system refuses a seccomp filter (" + std::generic_category().message(errno) +
                      "), without which a submission could read other files");
  }
}

}  // namespace cellglass::lab
