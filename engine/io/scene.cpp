// Finding a scene by its name or path.
#include "engine/io/scene.hpp"

#include <algorithm>

#include "engine/core/embedded.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/display.hpp"
#include "engine/io/series.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_scenes();

std::vector<Path> Scene::inputs() const {
  std::vector<Path> paths = sources;
  if (!file) return paths;
  for (const Path& path : is_series(file->path) ? files_of_series(file->path) : std::vector{file->path})
    paths.push_back(path);
  if (!file->reading.topology.empty()) paths.push_back(file->reading.topology);
  return paths;
}

void Scene::pin_size() {
  for (const char* hint : {"cpu_particles", "gpu_particles"}) display.set(hint, 0.0);
}

Settings& Scene::settings_with(std::string_view name) {
  std::vector<std::string> names;
  for (Settings* settings : {&recipe.settings, &display}) {
    if (settings->has(name)) return *settings;
    for (const Parameter& parameter : settings->all()) names.push_back(parameter.name);
  }
  throw InputError(unknown_name("parameter", name, names));
}

Scene scene_of(Recipe recipe) {
  Scene scene{.title = recipe.model, .recipe = std::move(recipe), .display = default_display()};
  scene.length_unit = scene.recipe.type().length_unit;
  offer_quantities(scene.display, scene.recipe);
  return scene;
}

std::vector<std::string> built_in_scenes() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_scenes()) names.push_back(Path(file.name).stem().string());
  std::ranges::sort(names);
  return names;
}

Scene load_scene(const std::string& name_or_path, const Progress& progress) {
  const std::string_view built_in = find_embedded(embedded_scenes(), name_or_path + ".toml");
  if (!built_in.empty()) return parse_scene(built_in, name_or_path + ".toml");

  const Path path = name_or_path;
  if (is_series(path)) return scene_of_file({.path = path}, progress);
  if (std::error_code unknown; name_or_path.find_first_of("./") == std::string::npos && !exists(path, unknown)) {
    throw InputError(unknown_name("scene", name_or_path, built_in_scenes()));
  }
  if (const bool saved = is_checkpoint(path); saved || lower_case(path.extension().string()) == ".toml") {
    Scene scene = saved ? read_checkpoint(path) : parse_scene(read_file(path, 1 << 20), path, progress);
    scene.sources.push_back(absolute(path));
    return scene;
  }
  if (!is_particle_file(path)) {
    throw InputError(path.string() +
                     ": it is not a scene (.toml), a whole checkpoint, or a particle file of a known extension; "
                     "--format reads a particle file of any name");
  }
  return scene_of_file({.path = path}, progress);
}

}  // namespace cellglass
