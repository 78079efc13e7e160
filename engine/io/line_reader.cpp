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
  const std::int64_t start = gztell(file_.get());
  const char* text = gzgets(file_.get(), buffer_.data(), static_cast<int>(buffer_.size()));
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (text == nullptr && status == Z_OK) return std::nullopt;
  ++line_;
  if (text == nullptr) fail("the compressed data is damaged or cut short");

  std::string_view line(text, gztell(file_.get()) - start);
  if (line.find('\0') != std::string_view::npos) fail("this is not plain text; if it is UTF-16, save it as UTF-8");
  if (line.size() + 1 == buffer_.size()) fail("the line is over the limit of 1 MiB");
  if (start == 0 && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  if (line.find('\r') != std::string_view::npos) fail("lines end in a bare carriage return; save it with LF or CRLF");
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
