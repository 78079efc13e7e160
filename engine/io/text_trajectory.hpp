// What text trajectories share: frames are found by reading forward, and their places are remembered.
#pragma once

#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/line_reader.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {

class TextTrajectory : public Trajectory {
 protected:
  explicit TextTrajectory(const Path& path) : Trajectory(path), lines_(path) {}

  /// Reads the next frame into `frame` or, given null, skips it. False at the end of the file.
  virtual bool read_next(Frame* frame) = 0;

  LineReader& lines() { return lines_; }

  /// Makes room for the stated number of particles, but not for more than the file could hold.
  void reserve(auto& particles, std::size_t count) const {
    particles.reserve(std::min<std::size_t>(count, file_size(path()) / 4));
  }

  /// Splits the line of one particle, which must have at least `columns` words.
  const std::vector<std::string_view>& particle_line(std::size_t index, std::size_t count, std::size_t columns) {
    const auto line = lines_.next_filled();
    if (!line) lines_.fail(std::format("the file ends after {} of its {} particles", index, count));
    split_words(*line, words_);
    if (words_.size() < columns) {
      lines_.fail(
          std::format("particle {} of {} has {} columns, and needs {}", index + 1, count, words_.size(), columns));
    }
    return words_;
  }

  double coordinate(std::string_view word, std::size_t particle, int axis) const {
    const auto value = parse_number(word);
    if (value && std::isfinite(*value)) return *value;
    return lines_.number(word, std::format("the {} of particle {}", "xyz"[axis], particle + 1));
  }

  void set_cell(Frame& frame, Frame::Axes edges, Vec3d origin, std::array<bool, 3> periodic, LineReader::Place stated) {
    try {
      frame.set_cell(edges, origin, periodic);
    } catch (const InputError& error) {
      lines_.go_to(stated);
      lines_.fail(error.what());
    }
  }

 private:
  std::size_t count_frames(const Progress& progress) final {
    lines_.bytes().report_to(progress);
    find(SIZE_MAX);
    return damage_ ? starts_.size() : starts_.size() - 1;
  }

  std::optional<Frame> try_read(std::size_t index, const Progress& progress) final {
    lines_.bytes().report_to(progress);
    if (!find(index)) {
      if (damage_) throw InputError(*damage_);
      return std::nullopt;
    }
    Frame frame;
    lines_.go_to(starts_[index]);
    if (!read_next(&frame)) return std::nullopt;
    if (starts_.size() == index + 1 && !complete_) starts_.push_back(lines_.place());
    return frame;
  }

  /// Whether the start of this frame is known, after looking for it.
  bool find(std::size_t frame) {
    try {
      while (starts_.size() <= frame && !complete_) {
        lines_.go_to(starts_.back());
        complete_ = !read_next(nullptr);
        if (!complete_) starts_.push_back(lines_.place());
      }
    } catch (const InputError& error) {
      damage_ = error.what();
      complete_ = true;
    }
    return frame < starts_.size();
  }

  LineReader lines_;
  std::vector<std::string_view> words_;
  std::vector<LineReader::Place> starts_{1};
  bool complete_ = false;
  std::optional<std::string> damage_;  ///< why the last frame could not be passed
};

}  // namespace cellglass
