#include "engine/io/binary_file.hpp"

#include <cctype>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

void BinaryFile::refill(std::size_t needed) {
  if (at_ < 0 || static_cast<double>(needed) > static_cast<double>(size_) - static_cast<double>(at_))
    throw InputError("the file ends too soon: it is cut short");
  std::string block(std::max(ByteReader::block, needed), '\0');
  bytes_.seek(at_);
  block.resize(bytes_.read(block));
  window_ = std::move(block);
  start_ = at_;
  if (window_.size() < needed) throw InputError("the file ends too soon: it is cut short");
}

std::string_view BinaryFile::take_bytes(std::size_t count) {
  const auto held = static_cast<std::size_t>(at_ - start_);
  if (at_ < start_ || held > window_.size() || count > window_.size() - held) refill(count);
  const std::string_view bytes = std::string_view(window_).substr(at_ - start_, count);
  at_ += static_cast<std::int64_t>(count);
  return bytes;
}

std::string BinaryFile::take_line() {
  std::string line;
  for (char letter = take<char>(); letter != '\n'; letter = at_ < size_ ? take<char>() : '\n') {
    line += letter;
    if (line.size() > 1 << 20) throw InputError("a line is over the limit of 1 MiB");
  }
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::string BinaryFile::take_word() {
  std::string word;
  while (at_ < size_ && word.size() < 1024) {
    const char letter = take<char>();
    if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
      word += letter;
    } else if (!word.empty()) {
      --at_;
      break;
    }
  }
  return word;
}

void BinaryFile::skip(double count, std::size_t bytes_each) {
  const double bytes = count * static_cast<double>(bytes_each);
  if (std::isnan(bytes) || bytes < 0 || bytes > static_cast<double>(size_ - at_))
    throw InputError("the file ends too soon: it is cut short");
  at_ += static_cast<std::int64_t>(bytes);
}

std::string BinaryFile::start(std::string_view format) const {
  std::string bytes = read_start(bytes_.path(), 12);
  if (bytes.starts_with("\x1F\x8B"))
    throw InputError(std::format("a gzipped {} file cannot be read; unpack it", format));
  return bytes;
}

std::size_t BinaryFile::atom_count(std::int64_t stated, int bits_each) const {
  if (stated < 0) throw InputError(std::format("it is damaged: the number of atoms is {}", stated));
  if (static_cast<double>(stated) * bits_each / 8 >= static_cast<double>(size_ - at_ + 1))
    throw InputError(std::format("the file ends before its {} atoms", stated));
  const auto count = static_cast<std::size_t>(stated);
  if (count > most_particles)
    throw InputError("there are more particles than the limit of " + with_commas(most_particles));
  return count;
}

void BinaryFile::naming(std::string_view place, const std::function<void()>& read) const {
  try {
    read();
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(bytes_.path().string())) throw;
    throw InputError(std::format("{}{}: {}", bytes_.path().string(), place, error.what()));
  }
}

}  // namespace cellglass
