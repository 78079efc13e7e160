// The start of a particle file, and what a chosen way of reading would make of it.
#pragma once

#include "app/jobs/job.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {

struct FilePreview {
  std::vector<std::string> lines;  ///< the first of the file; none if it is not text
  std::string refusal;             ///< why it cannot be read in this way; if empty, the rest is of its first frame
  std::size_t particles = 0;
  Frame start;  ///< with only the first few points
};

/// Reads previews in the background. One that is out of date stops in its own time, so typing never waits for it.
class Previewer {
 public:
  void want(const Path& path, const ReadOptions& options) { wanted_ = {path, options}; }
  /// Starts the read that is wanted, and returns its preview once.
  std::optional<FilePreview> poll();
  /// Nothing unless it is reading.
  std::optional<double> share_read() const { return job_ ? std::optional(job_->status().share) : std::nullopt; }

 private:
  std::optional<std::pair<Path, ReadOptions>> wanted_;
  std::unique_ptr<Job<FilePreview>> job_;
};

}  // namespace cellglass
