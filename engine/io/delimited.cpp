// Point clouds as delimited text, as spreadsheets and scanners save them. docs/files.md gives the rules.
#include <map>

#include "engine/core/errors.hpp"
#include "engine/io/delimited_points.hpp"

namespace cellglass {
namespace {

class Delimited final : public Trajectory {
 public:
  Delimited(const Path& path, std::vector<std::string> choices)
      : Trajectory(path), lines_(path), choices_(std::move(choices)) {}

 private:
  /// Where the rows of one frame lie. Those of other frames may lie among them, as when a table is sorted by track.
  struct Stretch {
    LineReader::Place start;
    std::int64_t end = INT64_MAX;
    std::optional<double> frame;  ///< nothing takes every row
  };

  std::size_t count_frames(const Progress& progress) override {
    try {
      survey(progress);
    } catch (const InputError&) {
      return 1;  // a damaged frame counts, and reading it gives the cause
    }
    return stretches_.size();
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) override {
    survey(progress);
    if (index >= stretches_.size()) return std::nullopt;
    const Stretch& stretch = stretches_[index];
    PointCollector collector(table_, lines_);
    std::optional<double> frame = stretch.frame;
    for (lines_.go_to(stretch.start); lines_.place().offset < stretch.end && read_row();) {
      frame = frame_of_row(frame);
      if (is_comment_) collector.pass_comment(fields_);
      if (!is_comment_ && !fields_.empty() && (!stretch.frame || frame == stretch.frame)) collector.add(fields_);
    }
    return collector.finish();
  }

  /// Finds the layout and the frames, once. If it is cancelled, it starts again the next time.
  void survey(const Progress& progress) {
    lines_.bytes().report_to(progress);
    if (!stretches_.empty()) return;
    table_ = find_layout(lines_, choices_);
    if (table_.frame_column) find_frames();
    if (stretches_.empty()) stretches_.push_back({.start = table_.first_row});
  }

  void find_frames() {
    std::map<double, Stretch> found;
    std::optional<double> frame;
    std::size_t rows = 0;
    lines_.go_to(table_.first_row);
    try {
      for (LineReader::Place start = lines_.place(); read_row(); start = lines_.place()) {
        frame = frame_of_row(frame);
        if (!frame || is_comment_ || fields_.empty()) continue;
        found.try_emplace(*frame, Stretch{.start = start, .frame = frame}).first->second.end = lines_.place().offset;
        ++rows;
      }
    } catch (const InputError&) {
      if (!frame) throw;
      found[*frame].end = INT64_MAX;  // reading this frame meets the fault again
    }
    if (found.size() == rows && !table_.has_ids) return;  // the track of one particle is a cloud
    for (const auto& [number, stretch] : found) stretches_.push_back(stretch);
  }

  /// A row that states no frame belongs to that of the row before.
  std::optional<double> frame_of_row(std::optional<double> before) const {
    if (is_comment_ || !table_.frame_column || *table_.frame_column >= fields_.size()) return before;
    const auto number = field_number(fields_[*table_.frame_column]);
    return number && std::isfinite(*number) ? number : before;
  }

  bool read_row() {
    const auto row = next_row(lines_, {&table_.delimiter, 1}, joined_);
    if (!row) return false;
    split_fields(*row, table_.delimiter, fields_);
    is_comment_ = comment_in(*row) && (!table_.hashes_rows || row->starts_with("# "));
    return true;
  }

  LineReader lines_;
  std::vector<std::string> choices_;
  TableLayout table_;
  std::vector<Stretch> stretches_;  ///< in order of frame; empty until the survey is done
  std::string joined_;
  Fields fields_;
  bool is_comment_ = false;
};

}  // namespace

std::unique_ptr<Trajectory> open_delimited(const Path& path, const ReadOptions& options) {
  return std::make_unique<Delimited>(path, options.columns);
}

}  // namespace cellglass
