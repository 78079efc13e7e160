#include "engine/io/binary_file.hpp"

#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

void BinaryFile::refill(std::size_t needed) {
  std::string block(ByteReader::block, '\0');
  bytes_.seek(at_);
  block.resize(at_ < size_ ? bytes_.read(block) : 0);
  window_ = std::move(block);
  start_ = at_;
  if (window_.size() < needed) throw InputError("the file ends too soon: it is cut short");
}

std::string BinaryFile::start(std::string_view format) const {
  std::string bytes = read_start(bytes_.path(), 12);
  if (bytes.starts_with("\x1F\x8B"))
    throw InputError(std::format("a gzipped {} file cannot be read; unpack it", format));
  return bytes;
}

std::size_t BinaryFile::atom_count(std::int64_t stated, int bits_each) const {
  if (stated < 0) throw InputError(std::format("it is damaged: the number of atoms is {}", stated));
  if (stated * bits_each / 8 > size_ - at_) throw InputError(std::format("the file ends before its {} atoms", stated));
  const auto count = static_cast<std::size_t>(stated);
  if (count > most_particles)
    throw InputError("there are more particles than the limit of " + with_commas(most_particles));
  return count;
}

void BinaryFile::naming(std::string_view place, const std::function<void()>& read) const {
  try {
    read();
  } catch (const InputError& error) {
    throw InputError(std::format("{}{}: {}", bytes_.path().string(), place, error.what()));
  }
}

}  // namespace cellglass
