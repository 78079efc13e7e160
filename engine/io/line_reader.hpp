// A text file, plain or gzipped, read line by line, which knows where it is when something is wrong.
#pragma once

#include <optional>
#include <vector>

#include "engine/io/files.hpp"

struct gzFile_s;

namespace cellglass {

class LineReader {
 public:
  static constexpr std::size_t longest_line = 1 << 20;

  struct Place {
    std::int64_t offset = 0;
    std::size_t line = 0;
  };

  explicit LineReader(const Path& path);

  /// The next line without its ending or a byte-order mark. It lasts until the next call.
  std::optional<std::string_view> next();
  /// The same, trimmed, skipping blank lines.
  std::optional<std::string_view> next_filled();
  /// The next line; at the end of the file it fails, saying that `wanted` is missing.
  std::string_view expect(std::string_view wanted);

  Place place() const;
  void go_to(Place place);

  /// A finite number, or a failure that names `what` it was meant to be.
  double number(std::string_view word, std::string_view what) const;
  /// A number of particles, refused if it is past the engine's limit.
  std::size_t particle_count(std::string_view word) const;

  /// Throws InputError, naming the file and the line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  Path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::vector<char> buffer_;
  std::size_t line_ = 0;
};

/// Splits at runs of spaces and tabs.
void split_words(std::string_view line, std::vector<std::string_view>& words);

}  // namespace cellglass
