// A text file, plain or gzipped, read line by line, which knows where it is when something is wrong.
#pragma once

#include <optional>
#include <vector>

#include "engine/io/byte_reader.hpp"

namespace cellglass {

class LineReader {
 public:
  static constexpr std::size_t longest_line = 1 << 20;

  struct Place {
    std::int64_t offset = 0;
    std::size_t line = 0;
  };

  explicit LineReader(const Path& path) : bytes_(path) {}

  ByteReader& bytes() { return bytes_; }

  /// The next line without its ending or a byte-order mark. It lasts until the next call.
  std::optional<std::string_view> next();
  /// The same, trimmed, skipping blank lines.
  std::optional<std::string_view> next_filled();
  /// The next line; at the end of the file it fails, saying that `wanted` is missing.
  std::string_view expect(std::string_view wanted);

  /// What next_filled() will give, without judging it or moving on. It is empty at the end of the text.
  std::string peek_filled();

  /// Whether the file stops straight after this part of the line just read, with no line ending. It may be cut short.
  bool stops_after(std::string_view part) const {
    return unfinished_ && part.data() + part.size() == window_.data() + window_.size();
  }
  /// Refuses a number after which the file stops, as digits may be missing from it.
  [[noreturn]] void fail_as_cut(std::string_view number) const;

  Place place() const { return {start_ + static_cast<std::int64_t>(at_), line_}; }
  void go_to(Place place);

  /// A finite number, or a failure that names `what` it was meant to be.
  double number(std::string_view word, std::string_view what) const;
  /// A number of particles, refused if it is past the engine's limit.
  std::size_t particle_count(std::string_view word) const;

  /// Throws InputError, naming the file and the line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  /// The bytes up to the next line ending, of any kind.
  std::optional<std::string_view> take_line();
  /// Whether the file had more to add to the window.
  bool refill();

  ByteReader bytes_;
  std::string window_;
  std::int64_t start_ = 0;   ///< of the window, in the file
  std::size_t at_ = 0;       ///< in the window
  bool unfinished_ = false;  ///< the last line had no ending
  std::size_t line_ = 0;
};

/// Splits at runs of spaces and tabs.
void split_words(std::string_view line, std::vector<std::string_view>& words);

}  // namespace cellglass
