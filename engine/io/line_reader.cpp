#include "engine/io/line_reader.hpp"

#include <zlib.h>

#include <cmath>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

LineReader::LineReader(const Path& path) : path_(path), file_(nullptr, gzclose), buffer_(longest_line) {
  check_readable(path);
  file_.reset(gzopen(path.c_str(), "rbe"));
  if (!file_) fail("it cannot be opened");
  gzbuffer(file_.get(), 1 << 17);
}

std::optional<std::string_view> LineReader::next() {
  gzFile file = file_.get();
  std::size_t size = 0;
  int letter = gzgetc(file);
  for (; letter > 0 && letter != '\n' && letter != '\r' && size < buffer_.size(); letter = gzgetc(file)) {
    buffer_[size++] = static_cast<char>(letter);
  }
  if (letter == '\r') {
    if (const int after = gzgetc(file); after != '\n' && after >= 0) gzungetc(after, file);
  }
  int status = Z_OK;
  if (letter < 0) gzerror(file, &status);
  if (letter < 0 && size == 0 && status == Z_OK) return std::nullopt;

  ++line_;
  if (status != Z_OK) fail("the compressed data is damaged or cut short");
  if (letter == 0) fail("this is not plain text; if it is UTF-16, save it as UTF-8");
  if (size == buffer_.size()) fail("the line is over the limit of 1 MiB");
  std::string_view line(buffer_.data(), size);
  if (line_ == 1 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  return line;
}

std::optional<std::string_view> LineReader::next_filled() {
  while (const auto line = next()) {
    if (!trimmed(*line).empty()) return trimmed(*line);
  }
  return std::nullopt;
}

std::string_view LineReader::expect(std::string_view wanted) {
  const auto line = next();
  if (!line) fail(std::format("the file ends before {}", wanted));
  return *line;
}

LineReader::Place LineReader::place() const { return {gztell(file_.get()), line_}; }

void LineReader::go_to(Place place) {
  if (gzseek(file_.get(), place.offset, SEEK_SET) < 0) fail("the compressed data is damaged");
  line_ = place.line;
}

double LineReader::number(std::string_view word, std::string_view what) const {
  const auto value = parse_number(word);
  if (!value || !std::isfinite(*value)) fail(std::format("{} is '{:.40}', which is not a finite number", what, word));
  return *value;
}

std::size_t LineReader::particle_count(std::string_view word) const {
  const auto count = parse_number(trimmed(word));
  if (!count || *count < 0 || *count != std::floor(*count)) {
    fail(std::format("expected the number of particles, but found '{:.40}'", word));
  }
  if (*count > most_particles)
    fail(std::format("{:.0f} particles are over the limit of {}", *count, with_commas(most_particles)));
  return static_cast<std::size_t>(*count);
}

void LineReader::fail(std::string_view problem) const {
  throw InputError(line_ == 0 ? std::format("{}: {}", path_.string(), problem)
                              : std::format("{}, line {}: {}", path_.string(), line_, problem));
}

void split_words(std::string_view line, std::vector<std::string_view>& words) {
  words.clear();
  const auto is_blank = [&](std::size_t at) { return line[at] == ' ' || line[at] == '\t'; };
  for (std::size_t end = 0; end < line.size(); ++end) {
    const std::size_t start = end;
    while (end < line.size() && !is_blank(end)) ++end;
    if (end > start) words.push_back(line.substr(start, end - start));
  }
}

}  // namespace cellglass
