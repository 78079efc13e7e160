// Scenes: a recipe with a title and a way of showing it, as versioned TOML. docs/scenes.md gives the format.
#pragma once

#include <optional>

#include "engine/core/progress.hpp"
#include "engine/io/files.hpp"
#include "engine/io/trajectory.hpp"
#include "engine/physics/recipe.hpp"
#include "engine/physics/state.hpp"

namespace cellglass {

inline constexpr int scene_version = 1;

/// Where a scene's points came from.
struct FileSource {
  Path path;
  std::size_t frame = 0;
  std::optional<Box> box;  ///< in place of the file's own
  double scale = 1;        ///< if a model starts from them, the length in the file that it takes as 1
  ReadOptions reading;
  Path series;  ///< the numbered series that the file is one of, if any. It is found, and not saved
};

struct Scene {
  std::string title;
  std::string description;
  Recipe recipe;
  Settings display;
  std::string length_unit;
  std::optional<FileSource> file;
  std::shared_ptr<const State> state;                         ///< from a checkpoint
  std::vector<std::pair<std::string, double>> later_changes;  ///< to make once that state is restored
  std::vector<std::string> warnings;
  std::vector<Path> sources;  ///< the scene file, checkpoint, PNG or lesson that it was read from
  bool frames_bulk = true;    ///< whether a zoom of 1 frames most of a file's points, or else its whole box

  /// Every file that it came from, none of which may be overwritten.
  std::vector<Path> inputs() const;
  /// Whether it only shows a file, with no model to move the particles.
  bool is_still() const { return recipe.model == "still"; }
  /// Stops the viewer from sizing it to the machine.
  void pin_size();
  /// The recipe's settings or the display's, whichever has this parameter. Throws InputError if neither has.
  Settings& settings_with(std::string_view name);
};

/// `origin` names the text in messages, and anchors a relative path in it.
Scene parse_scene(std::string_view toml, const Path& origin, const Progress& progress = {});
/// For a scene whose model starts from a file: it takes `start`, in the model's units, and does not read that file.
Scene parse_started_scene(std::string_view toml, const Path& origin, Layout start);
std::string format_scene(const Scene& scene);

/// Gives the recipe the frame's box, points and data.
void put_frame_in(Recipe& recipe, Frame frame);
/// One frame of a particle file, with a cutoff that gives each particle about twenty neighbours.
Scene scene_of_file(const FileSource& source, const Progress& progress = {});
/// The points of such a scene, with their species and velocities, as the start of a model. With no `scale`, it is
/// judged from their spacing.
Scene set_in_motion(const Scene& still, std::string_view model, std::optional<double> scale = {});
/// A model's defaults, with the number and density of these points, which are in its units.
Recipe recipe_starting_from(Layout start, std::string_view model);

/// A recipe, such as one for a model from outside the engine, with the default display.
Scene scene_of(Recipe recipe);

std::vector<std::string> built_in_scenes();
/// A built-in name, a TOML file, a checkpoint or a particle file.
Scene load_scene(const std::string& name_or_path, const Progress& progress = {});

}  // namespace cellglass
