// From the command line's subject and options to a scene.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/arguments.hpp"
#include "app/cli/numbers.hpp"
#include "app/jobs/file_task.hpp"
#include "app/panels/panels.hpp"
#include "engine/core/text.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

Box parse_box(const std::string& text) {
  std::vector<double> numbers = parse_numbers("--box", text, ',');
  const std::size_t count = numbers.size();
  if (count != 2 && count != 3 && count != 6)
    throw InputError("--box takes LX,LY or LX,LY,LZ or LX,LY,LZ,XY,XZ,YZ, not '" + text + "'");
  if (count > 2 && numbers[2] == 0) throw InputError("the box's length in z is 0; for 2D, give two lengths");
  numbers.resize(6);
  Box box = Box::with(Boundary::periodic, {numbers[0], numbers[1], numbers[2]});
  box.xy = numbers[3];
  box.xz = numbers[4];
  box.yz = numbers[5];
  box.check();
  return box;
}

void set_as_typed(Settings& settings, std::string_view name, std::string_view text) {
  const Parameter::Kind kind = settings.at(name).kind;
  const bool is_whole = kind == Parameter::Kind::integer;
  if (!is_whole && kind != Parameter::Kind::real) return settings.set(name, text);
  settings.set(name, typed_number(name, text, is_whole));
}

}  // namespace

void apply_settings(const Arguments& arguments, Scene& scene) {
  const Settings before = scene.recipe.settings;
  if (!arguments.structure.empty()) scene.recipe.settings.set("structure", arguments.structure);
  if (arguments.cutoff) scene.recipe.settings.set("cutoff", *arguments.cutoff);
  for (const std::string& setting : arguments.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw InputError("--set takes KEY=VALUE, not '" + setting + "'");
    const std::string_view name = trimmed(std::string_view(setting).substr(0, equals));
    set_as_typed(scene.settings_with(name), name, setting.substr(equals + 1));
    if (name == "particles") scene.pin_size();
  }
  if (!scene.state) return;

  // A checkpoint's state belongs to the parameters that it was saved with, so changes are made once it is running.
  for (const Parameter& parameter : before.all()) {
    const double value = scene.recipe.settings.get(parameter.name);
    if (value == parameter.value) continue;
    if (parameter.restarts) throw InputError("a checkpoint's " + parameter.name + " cannot be changed");
    scene.later_changes.emplace_back(parameter.name, value);
  }
  scene.recipe.settings = before;
}

std::optional<Lesson> lesson_from(const Arguments& arguments) {
  if (!is_lesson(arguments.subject)) return std::nullopt;
  if (arguments.reading != ReadOptions{})
    throw InputError("--format, --columns and --atom-style apply to a particle file, and not to a lesson");
  Lesson lesson = load_lesson(arguments.subject, panel_names());
  for (LessonStep& step : lesson.steps) {
    if (step.scene) apply_settings(arguments, *step.scene);
  }
  return lesson;
}

Scene scene_from(const Arguments& arguments, const Progress& progress) {
  Scene scene;
  if (arguments.reading != ReadOptions{} && std::ranges::count(built_in_scenes(), arguments.subject) > 0 &&
      !exists(Path(arguments.subject)))
    throw InputError("--format, --columns and --atom-style apply to a particle file, and not to a scene");
  if (arguments.command == inspect || arguments.frame || !arguments.box.empty() || arguments.reading != ReadOptions{}) {
    FileSource source{.path = arguments.subject, .frame = arguments.frame.value_or(0), .reading = arguments.reading};
    if (!arguments.box.empty()) source.box = parse_box(arguments.box);
    scene = scene_of_file(source, progress);
  } else {
    scene = load_scene_or_png(arguments.subject, progress);
  }
  if (!arguments.model.empty()) scene = set_in_motion(scene, arguments.model, arguments.scale);
  apply_settings(arguments, scene);
  for (const std::string& warning : scene.warnings)
    std::cerr << "warning: " << arguments.subject << ": " << warning << '\n';
  return scene;
}

}  // namespace cellglass
