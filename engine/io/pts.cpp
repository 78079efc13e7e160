// Leica's PTS: for each scan a count, and then rows of x, y and z with perhaps an intensity, a colour and a normal.
#include "engine/io/text_trajectory.hpp"

namespace cellglass {
namespace {

class Pts final : public TextTrajectory {
 public:
  explicit Pts(const Path& path) : TextTrajectory(path) {}

 private:
  /// The scans of one file are of one place, so together they are one frame.
  bool read_next(Frame* frame) override {
    if (lines().place().offset != 0) return false;
    if (frame == nullptr) return lines().next_filled().has_value();
    ColumnCollector columns;
    std::vector<std::string_view> words;
    std::optional<std::size_t> promised;
    std::size_t width = 0;
    const auto check_count = [&] {
      if (promised && *promised != frame->points.size())
        lines().fail(
            std::format("the counts so far promise {} points, but there are {}", *promised, frame->points.size()));
    };
    while (const auto line = lines().next_filled()) {
      split_words(*line, words);
      if (words.size() == 1) {
        check_count();
        promised = frame->points.size() + lines().particle_count(words[0]);
        continue;
      }
      if (width == 0) watch(width = words.size(), columns);
      const std::size_t i = frame->points.size();
      if (words.size() < 3 || words.size() != width)
        lines().fail(
            std::format("point {} has {} columns, and needs {}", i + 1, words.size(), std::max<std::size_t>(width, 3)));
      frame->points.push_back({coordinate(words[0], i, 0), coordinate(words[1], i, 1), coordinate(words[2], i, 2)});
      columns.add_row(words);
    }
    check_count();
    columns.finish(*frame);
    return promised || width > 0;
  }

  static void watch(std::size_t width, ColumnCollector& columns) {
    std::size_t place = 3;
    if (width % 3 == 1) columns.watch(place++, "intensity");
    for (const char* vector : {"colour", "normal"}) {
      if (width % 3 == 2 || place + 3 > width) break;
      columns.watch(place, vector, 3);
      place += 3;
    }
    for (; place < width; ++place) columns.watch(place, "");
  }
};

}  // namespace

std::unique_ptr<Trajectory> open_pts(const Path& path, const ReadOptions& /*options*/) {
  return std::make_unique<Pts>(path);
}

}  // namespace cellglass
