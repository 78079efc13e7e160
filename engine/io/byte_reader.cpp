#include "engine/io/byte_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <vector>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

ByteReader::ByteReader(const Path& path)
    : path_(path), task_("reading " + path.filename().string()), file_(nullptr, gzclose) {
  check_readable(path);
  file_.reset(gzopen(path.c_str(), "rbe"));
  if (!file_) throw InputError(path.string() + ": it cannot be opened");
  gzbuffer(file_.get(), block);
  size_ = static_cast<double>(file_size(path));
}

void ByteReader::report() const {
  if (progress_) progress_(share(), task_);
}

double ByteReader::share() const {
  return std::clamp(static_cast<double>(gzoffset(file_.get())) / std::max(size_, 1.0), 0.0, 1.0);
}

std::size_t ByteReader::read(std::span<char> bytes) {
  gzFile file = file_.get();
  if (gzdirect(file) != 0) {
    if (gztell(file) != wanted_ && gzseek(file, wanted_, SEEK_SET) < 0) return 0;
  } else {
    // gzseek would unpack all that it passes in one go, with no chance to cancel.
    if (gztell(file) > wanted_) gzrewind(file);
    for (std::vector<char> passed; gztell(file) < wanted_;) {
      passed.resize(std::min<std::size_t>(block, wanted_ - gztell(file)));
      if (read_here(passed) == 0) return 0;
    }
  }
  const std::size_t size = read_here(bytes);
  wanted_ += static_cast<std::int64_t>(size);
  return size;
}

std::size_t ByteReader::read_here(std::span<char> bytes) {
  report();
  const std::size_t size = gzfread(bytes.data(), 1, bytes.size(), file_.get());
  int status = Z_OK;
  const char* problem = gzerror(file_.get(), &status);
  if (status == Z_ERRNO) throw InputError(std::string("cannot read ") + problem);
  if (status != Z_OK && status != Z_BUF_ERROR) throw InputError(path_.string() + ": the compressed data is damaged");
  cut_short_ |= status == Z_BUF_ERROR;
  return size;
}

std::string ByteReader::read_all(std::size_t limit) {
  std::string all;
  std::string piece(block, '\0');
  for (std::size_t size = read(piece); size > 0; size = read(piece)) {
    if (std::max(static_cast<double>(all.size() + size), size_) > static_cast<double>(limit))
      throw InputError(
          std::format("{}: it is over the limit of {}", path_.string(), as_bytes(static_cast<double>(limit))));
    all.append(piece, 0, size);
  }
  if (cut_short_) throw InputError(path_.string() + ": the compressed data is cut short");
  return all;
}

}  // namespace cellglass
