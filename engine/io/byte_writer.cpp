#include "engine/io/byte_writer.hpp"

#include <zlib.h>

#include <array>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {

ByteWriter::ByteWriter(const Path& path, Overwrite overwrite)
    : path_(path), file_(std::make_unique<AtomicFile>(path, overwrite)) {
  if (!is_gzip_name(path)) return;
  gzip_ = {new z_stream{}, [](z_stream* stream) { deflateEnd(std::unique_ptr<z_stream>(stream).get()); }};
  constexpr int with_gzip_header = 16;
  if (deflateInit2(gzip_.get(), Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + with_gzip_header, MAX_MEM_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
}

ByteWriter::ByteWriter(std::FILE* stream, std::string name) : stream_(stream), stream_name_(std::move(name)) {}

void ByteWriter::write(std::string_view bytes) {
  constexpr std::size_t piece = 1 << 20;  // zlib counts in 32 bits
  if (gzip_) {
    for (std::size_t at = 0; at < bytes.size(); at += piece) compress(bytes.substr(at, piece), Z_NO_FLUSH);
  } else if (file_) {
    file_->write(bytes);
  } else if (!bytes.empty() &&
             (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size() || std::fflush(stream_) != 0)) {
    throw Error(std::format("cannot write to {}: {}", stream_name_, std::generic_category().message(errno)));
  }
}

void ByteWriter::commit() {
  if (gzip_) compress("", Z_FINISH);
  if (file_) file_->commit();
}

void ByteWriter::compress(std::string_view bytes, int flush) {
  std::string input(bytes);  // zlib's pointer to it is not const
  std::array<char, 1 << 14> output{};
  gzip_->next_in = reinterpret_cast<Bytef*>(input.data());
  gzip_->avail_in = static_cast<uInt>(input.size());
  do {
    gzip_->next_out = reinterpret_cast<Bytef*>(output.data());
    gzip_->avail_out = output.size();
    deflate(gzip_.get(), flush);
    file_->write({output.data(), output.size() - gzip_->avail_out});
  } while (gzip_->avail_out == 0);
}

}  // namespace cellglass
