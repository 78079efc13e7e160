#include "engine/io/files.hpp"

#include <unistd.h>

#include <cerrno>
#include <format>
#include <fstream>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/partial.hpp"

namespace cellglass {
namespace {

std::string system_message() { return std::generic_category().message(errno); }

}  // namespace

void check_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0)
    throw InputError(std::format("cannot read {}: {}", path.string(), system_message()));
  if (!is_regular_file(path))
    throw InputError(std::format("cannot read {}: it is not an ordinary file", path.string()));
}

void check_writable(const Path& path, Overwrite overwrite) {
  const auto refuse = [&](const std::string& why) {
    throw InputError(std::format("cannot write {}: {}", path.string(), why));
  };
  if (path.empty()) refuse("the name is empty");
  if (access(absolute(path).parent_path().c_str(), W_OK | X_OK) != 0) refuse(system_message());
  std::error_code unknown;
  if (!exists(path, unknown)) return;
  if (!is_regular_file(path)) refuse("it is not an ordinary file");
  if (overwrite == Overwrite::refuse) refuse("it exists already; choose another name, or use --force");
}

std::string read_start(const Path& path, std::size_t limit) {
  check_readable(path);
  std::string bytes(std::min<std::size_t>(file_size(path), limit), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
    throw InputError(std::format("cannot read {}: {}", path.string(), system_message()));
  }
  return bytes;
}

std::string read_file(const Path& path, std::size_t limit) {
  check_readable(path);
  if (file_size(path) > limit) {
    throw InputError(std::format("{} is over the limit of {}", path.string(), as_bytes(static_cast<double>(limit))));
  }
  return read_start(path, limit);
}

AtomicFile::AtomicFile(Path path, Overwrite overwrite) : path_(std::move(path)), file_(nullptr, std::fclose) {
  check_writable(path_, overwrite);
  path_ = weakly_canonical(path_);  // write through a link, not over it
  partial_ = partial_path(path_.parent_path(), this);
  file_.reset(std::fopen(partial_.c_str(), "wbe"));
  if (!file_) fail();
}

AtomicFile::~AtomicFile() {
  std::error_code already_renamed;
  remove(partial_, already_renamed);
}

void AtomicFile::write(std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
}

void AtomicFile::rewrite_start(std::string_view bytes) {
  if (std::fseek(file_.get(), 0, SEEK_SET) != 0) fail();
  write(bytes);
  if (std::fseek(file_.get(), 0, SEEK_END) != 0) fail();
}

void AtomicFile::commit() {
  if (std::ferror(file_.get()) != 0) throw Error(std::format("cannot write {}: part of it was lost", path_.string()));
  if (std::fflush(file_.get()) != 0 || fsync(fileno(file_.get())) != 0) fail();
  if (std::rename(partial_.c_str(), path_.c_str()) != 0) fail();
}

Path AtomicFile::path_for_child() const { return std::format("/proc/{}/fd/{}", getpid(), fileno(file_.get())); }

void AtomicFile::fail() const { throw Error(std::format("cannot write {}: {}", path_.string(), system_message())); }

void write_file(const Path& path, std::string_view bytes, Overwrite overwrite) {
  AtomicFile file(path, overwrite);
  file.write(bytes);
  file.commit();
}

Path unused_path(const Path& folder, std::string_view stem, std::string_view extension) {
  for (int number = 1;; ++number) {
    Path path = folder / std::format("{}-{:03}{}", stem, number, extension);
    if (!exists(path)) return path;
  }
}

}  // namespace cellglass
