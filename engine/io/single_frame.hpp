// What the formats share that hold one frame, and may mix text with binary data.
#pragma once

#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/binary_file.hpp"
#include "engine/io/column_collector.hpp"

namespace cellglass {

class SingleFrame : public Trajectory {
 protected:
  SingleFrame(const Path& path, const char* format) : Trajectory(path), file_(path), format_(format) {}

  /// From the start of the file. Its errors need not name the file.
  virtual void read_points(Frame& frame, ColumnCollector& columns) = 0;

  BinaryFile& file() { return file_; }

  static std::int64_t count_in_word(std::string_view word, std::string_view what) {
    const double count = parse_number(trimmed(word)).value_or(-1);
    if (count >= 0 && count < 1e15 && count == std::floor(count)) return static_cast<std::int64_t>(count);
    throw InputError(std::format("the number of {} is '{:.40}'", what, word));
  }

  static NumberType type_in_word(std::string_view word) {
    if (const auto type = number_type_named(word)) return *type;
    throw InputError(std::format("'{:.40}' is no type of number that can be read", word));
  }

  /// A float that is written as text is read as written, and not rounded to 32 bits.
  static double number_in_word(std::string_view word) {
    if (const auto number = parse_number(word)) return *number;
    throw InputError(word.empty() ? "the file ends too soon: it is cut short"
                                  : std::format("'{:.40}' is not a number", word));
  }

 private:
  std::size_t count_frames(const Progress& /*progress*/) final { return 1; }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) final {
    if (index > 0) return std::nullopt;
    Frame frame;
    file_.report_to(progress);
    file_.naming("", [&] {
      file_.start(format_);
      file_.go_to(0);
      ColumnCollector columns;
      read_points(frame, columns);
      columns.finish(frame);
    });
    return frame;
  }

  BinaryFile file_;
  const char* format_;
};

}  // namespace cellglass
