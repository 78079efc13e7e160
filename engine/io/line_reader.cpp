#include "engine/io/line_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

bool LineReader::refill() {
  // A little of what has been read stays, so that stepping back a line does not rewind a gzipped file.
  const std::size_t spent = at_ - std::min<std::size_t>(at_, 4096);
  window_.erase(0, spent);
  start_ += static_cast<std::int64_t>(spent);
  at_ -= spent;
  std::array<char, ByteReader::block> block;
  bytes_.seek(start_ + std::ssize(window_));
  const std::size_t size = bytes_.read(block);
  window_.append(block.data(), size);
  return size > 0;
}

std::optional<std::string_view> LineReader::take_line() {
  const auto is_ending = [](char letter) { return letter == '\n' || letter == '\r'; };
  std::size_t size = 0;
  // The byte after an ending is needed too, to tell CR from CRLF.
  do {
    const char* line = window_.data() + at_;
    size = std::find_if(line + size, line + (window_.size() - at_), is_ending) - line;
  } while (at_ + size + 1 >= window_.size() && size < longest_line && refill());

  const std::string_view rest = std::string_view(window_).substr(at_);
  unfinished_ = size == rest.size();
  if (rest.empty()) return std::nullopt;
  at_ += size + (unfinished_ ? 0 : rest.substr(size).starts_with("\r\n") ? 2 : 1);
  ++line_;
  return rest.substr(0, size);
}

std::optional<std::string_view> LineReader::next() {
  auto line = take_line();
  if (unfinished_ && bytes_.is_cut_short()) fail("the compressed data is cut short");
  if (!line) return line;
  if (line->find('\0') != std::string_view::npos) fail("this is not plain text; if it is UTF-16, save it as UTF-8");
  if (line->size() >= longest_line) fail("the line is over the limit of 1 MiB");
  if (line_ == 1 && line->starts_with("\xEF\xBB\xBF")) line->remove_prefix(3);
  return line;
}

std::string LineReader::peek_filled() {
  const Place before = place();
  auto line = take_line();
  while (line && trimmed(*line).empty()) line = take_line();
  // A program that dies while writing may leave zeros after its last whole frame.
  std::string text(line ? trimmed(line->substr(0, line->find('\0'))) : "");
  go_to(before);
  return text;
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

void LineReader::go_to(Place place) {
  if (place.offset < start_ || place.offset > start_ + std::ssize(window_)) {
    window_.clear();
    start_ = place.offset;
  }
  at_ = place.offset - start_;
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

void LineReader::fail_as_cut(std::string_view number) const {
  fail(std::format("the file stops at '{:.40}', which may be cut short; if it is whole, add a line break at its end",
                   number));
}

void LineReader::fail(std::string_view problem) const {
  throw InputError(line_ == 0 ? std::format("{}: {}", bytes_.path().string(), problem)
                              : std::format("{}, line {}: {}", bytes_.path().string(), line_, problem));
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
