// A file, plain or gzipped, read a block at a time, which tells a listener how far it has got.
#pragma once

#include <span>

#include "engine/core/progress.hpp"
#include "engine/io/files.hpp"

struct gzFile_s;

namespace cellglass {

class ByteReader {
 public:
  /// Small enough to be parsed in a millisecond or so.
  static constexpr std::size_t block = 1 << 16;

  explicit ByteReader(const Path& path);

  /// The listener is called before each read, so if it throws, nothing has been consumed.
  void report_to(const Progress& progress) { progress_ = progress; }
  void report() const;
  /// Of the file as it is stored, from 0 to 1.
  double share() const;

  /// Fills `bytes`, or as much as the file has left. Throws InputError if compressed data is damaged.
  std::size_t read(std::span<char> bytes);
  /// All that is left. Throws InputError if that is over `limit`, or is compressed data that is cut short.
  std::string read_all(std::size_t limit);
  /// Takes effect at the next read. Going back in a gzipped file means unpacking it again from its start.
  void seek(std::int64_t offset) { wanted_ = offset; }
  /// Whether a read has found that the file ends in the middle of compressed data.
  bool is_cut_short() const { return cut_short_; }

  const Path& path() const { return path_; }

 private:
  std::size_t read_here(std::span<char> bytes);

  Path path_;
  std::string task_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  double size_ = 0;
  std::int64_t wanted_ = 0;
  bool cut_short_ = false;
  Progress progress_;
};

}  // namespace cellglass
