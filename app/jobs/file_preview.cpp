#include "app/jobs/file_preview.hpp"

#include <utility>

#include "app/text/wording.hpp"
#include "engine/core/errors.hpp"
#include "engine/io/line_reader.hpp"

namespace cellglass {
namespace {

constexpr std::size_t lines_previewed = 40;
constexpr std::size_t points_previewed = 5;

std::vector<std::string> first_lines(const Path& path) {
  std::vector<std::string> found;
  try {
    LineReader lines(path);
    for (auto line = lines.next(); line && found.size() < lines_previewed; line = lines.next())
      found.emplace_back(line->substr(0, 300));
  } catch (const InputError&) {
    found.clear();
  }
  return found;
}

FilePreview read_preview(const Path& path, const ReadOptions& options, const Progress& progress) {
  FilePreview preview{.lines = first_lines(path)};
  try {
    preview.start = open_trajectory(path, options)->read(0, progress);
    std::vector<Vec3d>& points = preview.start.points;
    preview.particles = points.size();
    points.resize(std::min(points.size(), points_previewed));
    points.shrink_to_fit();
    preview.start.data = {};
  } catch (const InputError& error) {
    // The form's heading names the file already.
    std::string_view refusal = error.what();
    if (refusal.starts_with(path.string())) refusal.remove_prefix(path.string().size() + 2);
    preview.refusal = as_sentence(std::string(refusal));
  }
  return preview;
}

}  // namespace

std::optional<FilePreview> Previewer::poll() {
  std::optional<FilePreview> preview;
  if (job_ && wanted_) job_->cancel();
  if (job_ && job_->done()) {
    try {
      preview = std::exchange(job_, nullptr)->take();
    } catch (const std::exception& error) {
      preview = FilePreview{.refusal = as_sentence(error.what())};
    }
  }
  if (job_ || !wanted_) return preview;
  job_ = std::make_unique<Job<FilePreview>>(
      [wanted = *wanted_](const Progress& progress) { return read_preview(wanted.first, wanted.second, progress); });
  wanted_.reset();
  return std::nullopt;
}

}  // namespace cellglass
