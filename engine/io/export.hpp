// Writing particles, trajectories and pairs for other programs. Particles are in id order, which is a file's own.
#pragma once

#include "engine/core/progress.hpp"
#include "engine/io/gsd_writer.hpp"

namespace cellglass {

/// Throws InputError unless the name ends in .gsd, or in .xyz, .extxyz or .csv with or without .gz.
void check_can_hold_particles(const Path& path);
/// Throws InputError if the name promises some format other than CSV or NumPy's.
void check_can_hold_pairs(const Path& path);

/// Calls `append(text, k)` for each row, and writes the text in pieces.
void write_rows(ByteWriter& file, std::size_t rows, const Progress& progress, const auto& append) {
  constexpr std::size_t rows_in_piece = 20'000;
  std::string text;
  for (std::size_t first = 0; first < rows; first += rows_in_piece) {
    if (progress) progress(static_cast<double>(first) / static_cast<double>(rows), "writing");
    text.clear();
    for (std::size_t k = first; k < std::min(rows, first + rows_in_piece); ++k) append(std::back_inserter(text), k);
    file.write(text);
  }
}

/// Extended XYZ, GSD, or CSV with a column for the frame. Nothing is at the path until commit().
class ParticleWriter {
 public:
  ParticleWriter(const Path& path, Overwrite overwrite);
  /// A stream gets extended XYZ.
  explicit ParticleWriter(ByteWriter file);

  void add(const ExportedFrame& frame, const Progress& progress = {});
  void commit();

  const Path& path() const { return file_.path(); }
  std::size_t frames() const { return frames_; }

 private:
  void add_xyz(const ExportedFrame& frame, const Progress& progress);
  void add_csv(const ExportedFrame& frame, const Progress& progress);

  ByteWriter file_;
  std::optional<GsdWriter> gsd_;
  std::vector<std::pair<std::string, int>> csv_columns_;  ///< those of the first frame, with their components
  bool csv_has_species_ = false;
  std::size_t frames_ = 0;
};

/// CSV with the columns i and j or, if the name says .npy, an array of 32-bit unsigned integers with a row for each
/// pair.
void write_pairs(ByteWriter file, std::span<const Pair> pairs, const Progress& progress = {});
void write_pairs(const Path& path, std::span<const Pair> pairs, Overwrite overwrite, const Progress& progress = {});

}  // namespace cellglass
