// Reading or writing one file in the background.
#pragma once

#include <variant>

#include "app/jobs/job.hpp"
#include "engine/io/scene.hpp"

namespace cellglass {

struct FileTask {
  /// The file was refused for want of a format, columns or an atom style.
  struct NeedsChoice {};
  struct Written {};
  using Result = std::variant<std::shared_ptr<const Scene>, NeedsChoice, Written>;

  Path path;
  bool writes = false;
  std::shared_ptr<Job<Result>> job;

  std::string title() const { return (writes ? "Writing " : "Reading ") + path.filename().string(); }
};

FileTask start_reading(const Path& path, std::function<Scene(const Progress&)> read);
FileTask start_writing(const Path& path, std::function<void(const Progress&)> write);

/// A built-in scene, a scene file, a checkpoint, a particle file or a PNG that carries a scene.
Scene load_scene_or_png(const std::string& name_or_path, const Progress& progress = {});

}  // namespace cellglass
