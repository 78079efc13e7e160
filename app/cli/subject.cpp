// From the command line's subject and options to a scene.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/arguments.hpp"
#include "app/cli/numbers.hpp"
#include "app/jobs/file_task.hpp"
#include "app/panels/panels.hpp"
#include "app/text/wording.hpp"
#include "engine/analysis/measures.hpp"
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

std::pair<std::string, std::string> split_setting(std::string_view option, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string::npos) throw InputError(std::format("{} takes KEY=VALUE, not '{}'", option, setting));
  return {std::string(trimmed(setting.substr(0, equals))), setting.substr(equals + 1)};
}

}  // namespace

void apply_settings(const Arguments& arguments, Scene& scene) {
  const Settings before = scene.recipe.settings;
  if (!arguments.structure.empty()) scene.recipe.settings.set("structure", arguments.structure);
  if (arguments.cutoff) scene.recipe.settings.set("cutoff", *arguments.cutoff);
  for (const std::string& setting : arguments.settings) {
    const auto [name, value] = split_setting("--set", setting);
    set_as_typed(scene.settings_with(name), name, value);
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

void check_measures(const Arguments& arguments, const Particles& particles) {
  const std::vector<std::string> known = measure_names(particles);
  for (const std::string& name : arguments.measures) {
    if (std::ranges::count(known, name) == 0) throw InputError(unknown_name("measure", name, known));
  }
}

std::optional<Lesson> lesson_from(const Arguments& arguments) {
  if (!is_lesson(arguments.subject)) return std::nullopt;
  if (arguments.reading != ReadOptions{})
    throw InputError(
        "--topology, --species, --format, --columns and --atom-style apply to a particle file, and not to a lesson");
  Lesson lesson = load_lesson(arguments.subject, panel_names());
  for (LessonStep& step : lesson.steps) {
    if (step.scene) apply_settings(arguments, *step.scene);
  }
  return lesson;
}

std::vector<Command> opening_commands(const Arguments& arguments, std::optional<Lesson> lesson) {
  std::vector<Command> commands;
  if (arguments.step && !lesson) throw InputError("--step needs a lesson");
  if (arguments.step && *arguments.step > lesson->steps.size())
    throw InputError(
        std::format("--step {}: the lesson has {}", *arguments.step, counted(lesson->steps.size(), "step")));
  if (lesson)
    commands.emplace_back(
        command::StartLesson{std::make_shared<const Lesson>(std::move(*lesson)), arguments.step.value_or(1) - 1});
  if (!arguments.exercise.empty()) {
    const Workbench refused_if_wrong(arguments.exercise);
    commands.emplace_back(command::OpenExercise{arguments.exercise});
  }
  Settings study = default_study();
  for (const std::string& setting : arguments.study) {
    const auto [name, value] = split_setting("--study", setting);
    set_as_typed(study, name, value);
    commands.emplace_back(command::Set{name, study.get(name)});
  }
  return commands;
}

Scene scene_from(const Arguments& arguments, const Progress& progress) {
  Scene scene;
  if (arguments.reading != ReadOptions{} && std::ranges::count(built_in_scenes(), arguments.subject) > 0 &&
      !exists(Path(arguments.subject)))
    throw InputError(
        "--topology, --species, --format, --columns and --atom-style apply to a particle file, and not to a scene");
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
