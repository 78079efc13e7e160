// Bytes on their way to a file, plain or gzipped, that appears whole or not at all; or to a stream.
#pragma once

#include "engine/io/files.hpp"

struct z_stream_s;

namespace cellglass {

class ByteWriter {
 public:
  /// It compresses if the name ends in .gz. Nothing is at the path until commit().
  ByteWriter(const Path& path, Overwrite overwrite);
  /// `name` stands for the stream in messages.
  ByteWriter(std::FILE* stream, std::string name);

  void write(std::string_view bytes);
  /// Only for a file that is not gzipped.
  void rewrite_start(std::string_view bytes) { file_->rewrite_start(bytes); }
  void commit();

  /// Empty for a stream.
  const Path& path() const { return path_; }

 private:
  void compress(std::string_view bytes, int flush);

  Path path_;
  std::unique_ptr<AtomicFile> file_;
  std::unique_ptr<z_stream_s, void (*)(z_stream_s*)> gzip_{nullptr, nullptr};
  std::FILE* stream_ = nullptr;
  std::string stream_name_;
};

}  // namespace cellglass
