// Whole files in and out, with errors that name the file and the cause.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace cellglass {

using Path = std::filesystem::path;

enum class Overwrite : std::uint8_t { refuse, allow };

/// Throws InputError unless the path is a file that can be read.
void check_readable(const Path& path);
/// Throws InputError if writing there would fail or overwrite, so that work is not done in vain.
void check_writable(const Path& path, Overwrite overwrite);

/// At most the first `limit` bytes.
std::string read_start(const Path& path, std::size_t limit);
/// Throws InputError if the file is longer than `limit`.
std::string read_file(const Path& path, std::size_t limit);

/// Writes beside the path and renames on commit(), so that the path holds the old file or the whole new one.
class AtomicFile {
 public:
  AtomicFile(Path path, Overwrite overwrite);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  /// Writes over the first bytes, for a header that tells where later things are.
  void rewrite_start(std::string_view bytes);
  /// Throws Error if it or any earlier write has failed.
  void commit();

  /// Where a child process can write the contents. It leads nowhere once we have gone, so the child cannot leave a
  /// file.
  Path path_for_child() const;

 private:
  [[noreturn]] void fail() const;

  Path path_, partial_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

void write_file(const Path& path, std::string_view bytes, Overwrite overwrite);

/// `folder/stem-001.extension`, or the first later number that is free.
Path unused_path(const Path& folder, std::string_view stem, std::string_view extension);

}  // namespace cellglass
