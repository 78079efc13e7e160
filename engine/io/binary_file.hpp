// A binary file read number by number, in either byte order, which tells a listener how far it has got.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/io/byte_reader.hpp"
#include "engine/io/number_type.hpp"

namespace cellglass {

/// Its errors name the cause but not the file: see naming().
class BinaryFile {
 public:
  explicit BinaryFile(const Path& path) : bytes_(path), size_(static_cast<std::int64_t>(file_size(path))) {}

  void report_to(const Progress& progress) { bytes_.report_to(progress); }
  void report() const { bytes_.report(); }
  void set_order(std::endian order) { order_ = order; }

  std::int64_t size() const { return size_; }
  std::int64_t place() const { return at_; }
  void go_to(std::int64_t place) { at_ = place; }

  /// Throws InputError at the end of the file.
  template <class T>
  T take() {
    if (at_ < start_ || at_ + static_cast<std::int64_t>(sizeof(T)) > start_ + std::ssize(window_)) refill(sizeof(T));
    std::array<char, sizeof(T)> raw;
    std::memcpy(raw.data(), window_.data() + (at_ - start_), sizeof(T));
    if (order_ != std::endian::native) std::ranges::reverse(raw);
    at_ += sizeof(T);
    return std::bit_cast<T>(raw);
  }

  /// These throw in the same way. The bytes last until the next call.
  std::string_view take_bytes(std::size_t count);
  double take_number(NumberType type) { return type.load(&take_bytes(type.bytes).front(), order_); }
  /// For the text within a binary format. A line comes without its ending; a word is empty at the end of the file.
  std::string take_line();
  std::string take_word();
  /// Moves on by `count` things of so many bytes, which must be in the file.
  void skip(double count, std::size_t bytes_each);

  /// The first bytes, which tell a format. Throws InputError if the file is gzipped.
  std::string start(std::string_view format) const;
  /// A number of atoms, refused if the rest of the file has under `bits_each` for them, or it is past the limit.
  std::size_t atom_count(std::int64_t stated, int bits_each) const;

  /// Runs `read`, and puts the file's name and then `place` before the message of any InputError.
  void naming(std::string_view place, const std::function<void()>& read) const;

 private:
  void refill(std::size_t needed);

  ByteReader bytes_;
  std::int64_t size_;
  std::endian order_ = std::endian::big;
  std::string window_;
  std::int64_t start_ = 0;  ///< of the window
  std::int64_t at_ = 0;
};

}  // namespace cellglass
