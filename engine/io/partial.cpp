#include "engine/io/partial.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <climits>
#include <format>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

/// Text and then a number, made without allocating, which a signal handler must not do.
class Numbered {
 public:
  Numbered(std::string_view start, int number) {
    std::to_chars(letters_.data() + start.copy(letters_.data(), start.size()), &letters_.back(), number);
  }
  const char* c_str() const { return letters_.data(); }

 private:
  std::array<char, 40> letters_{};
};

Numbered start_of_partial_names() { return {".cellglass-", getpid()}; }

bool is_own_partial(std::string_view path) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const Numbered own = start_of_partial_names();
  const std::string_view start = own.c_str();
  return name.starts_with(start) && name.ends_with(".part") && name[start.size()] == '-';
}

/// By the system call, since readdir() allocates.
void remove_files_in(int folder) {
  alignas(dirent64) std::array<char, 4096> entries{};
  for (ssize_t size = 0; (size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0;) {
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      unlinkat(folder, static_cast<const char*>(entry->d_name), 0);
      at += entry->d_reclen;
    }
  }
}

}  // namespace

Path partial_path(const Path& folder, const void* owner) {
  return folder / std::format("{}-{}.part", start_of_partial_names().c_str(), owner);
}

PartialFolder::PartialFolder(const Path& parent) : path_(partial_path(parent, this)) {
  if (mkdir(path_.c_str(), 0777) != 0)
    throw Error(std::format("cannot write in {}: {}", parent.string(), std::generic_category().message(errno)));
  descriptor_ = open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

PartialFolder::~PartialFolder() {
  std::error_code unknown;
  remove_all(path_, unknown);
  close(descriptor_);
}

// The kernel's table of open files is the list, so there is none of our own to lock or to fall out of date.
void remove_partial_files() {
  constexpr int most_descriptors = 4096;  // each file gets the lowest number that is free
  for (int descriptor = 0; descriptor < most_descriptors; ++descriptor) {
    std::array<char, PATH_MAX + 1> path{};
    if (readlink(Numbered("/proc/self/fd/", descriptor).c_str(), path.data(), PATH_MAX) <= 0) continue;
    if (!is_own_partial(path.data()) || unlink(path.data()) == 0) continue;
    remove_files_in(descriptor);
    rmdir(path.data());
  }
}

}  // namespace cellglass
