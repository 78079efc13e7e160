#include "app/jobs/file_task.hpp"

#include <algorithm>
#include <array>

#include "app/capture/png.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// A reader names the option that would mend its refusal. A scene's file is chosen in the scene, and not here.
bool wants_a_choice(const Path& path, std::string_view refusal) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".toml" || extension == ".png" || extension == ".state") return false;
  return std::ranges::any_of(std::array{"--format", "--columns", "--atom-style"},
                             [&](const char* option) { return refusal.find(option) != std::string_view::npos; });
}

}  // namespace

FileTask start_reading(const Path& path, std::function<Scene(const Progress&)> read) {
  auto work = [path, read = std::move(read)](const Progress& progress) -> FileTask::Result {
    try {
      return std::make_shared<const Scene>(read(progress));
    } catch (const InputError& error) {
      if (!wants_a_choice(path, error.what())) throw;
      return FileTask::NeedsChoice{};
    }
  };
  return {path, false, std::make_shared<Job<FileTask::Result>>(std::move(work))};
}

FileTask start_writing(const Path& path, std::function<void(const Progress&)> write) {
  auto work = [write = std::move(write)](const Progress& progress) -> FileTask::Result {
    write(progress);
    return FileTask::Written{};
  };
  return {path, true, std::make_shared<Job<FileTask::Result>>(std::move(work))};
}

Scene load_scene_or_png(const std::string& name_or_path, const Progress& progress) {
  const Path path = name_or_path;
  if (lower_case(path.extension().string()) != ".png") return load_scene(name_or_path, progress);
  Scene scene = parse_scene(scene_in_png(path), path, progress);
  scene.sources.push_back(absolute(path));
  return scene;
}

}  // namespace cellglass
