#include "app/capture/subtitles.hpp"

#include <format>
#include <ranges>

#include "app/capture/markup.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

void Subtitles::add(int cue, std::string words) {
  const int frame = cues_.empty() ? 0 : cues_.back().end_frame;
  if (cues_.empty() || cues_.back().number != cue) cues_.push_back({cue, frame});
  cues_.back().end_frame = frame + 1;
  cues_.back().words = std::move(words);
}

std::string Subtitles::text(int frames_per_second) const {
  const auto time_of = [&](int frame) {
    const std::int64_t ms = std::int64_t{1000} * frame / frames_per_second;
    return std::format("{:02}:{:02}:{:02}.{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60, ms % 1000);
  };
  std::string file = "WEBVTT\n";
  for (const Cue& cue : cues_) {
    // A blank line would end the cue.
    std::string lines;
    const std::string escaped = escaped_for_markup(cue.words);
    for (const auto part : std::views::split(escaped, '\n')) {
      if (const std::string_view line = trimmed({part.begin(), part.end()}); !line.empty()) (lines += line) += '\n';
    }
    if (!lines.empty()) file += std::format("\n{} --> {}\n{}", time_of(cue.first_frame), time_of(cue.end_frame), lines);
  }
  return file;
}

}  // namespace cellglass
