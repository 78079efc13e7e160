// cellglass [SCENE or FILE]: opens the viewer.
#include <iostream>

#include "app/cli/output.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/session/workload.hpp"
#include "app/text/wording.hpp"
#include "app/window/frame_loop.hpp"
#include "app/window/interrupt.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"

namespace cellglass {

namespace {

/// What the window shows while a large file is being read.
Scene empty_scene() {
  Scene scene{.title = "No scene yet", .recipe = default_recipe("still"), .display = default_display()};
  scene.display.set("overlay", "none");
  scene.recipe.box = Box::open(3);
  scene.recipe.points = std::make_shared<const std::vector<Vec3d>>();
  return scene;
}

void remember_window(const Window& window, Preferences preferences) {
  try {
    const Size size = window.windowed_size();
    for (const auto& [name, points] : {std::pair{"width", size.width}, {"height", size.height}}) {
      const Range allowed = preferences.settings.at(name).allowed;
      preferences.settings.set(name, std::clamp<double>(points, allowed.low, allowed.high));
    }
    write_preferences(preferences_path(), preferences);
  } catch (const Error& error) {
    std::cerr << "warning: the window's layout was not saved: " << error.what() << '\n';
  }
}

}  // namespace

void view(const Arguments& arguments) {
  if (lower_case(Path(arguments.subject).extension().string()) == ".cu") {
    Arguments in_the_lab = arguments;
    in_the_lab.exercise = std::exchange(in_the_lab.subject, "crystal-2d");
    return view(in_the_lab);
  }
  std::optional<Lesson> lesson = lesson_from(arguments);
  if (lesson) lesson->hold_in_workspace(arguments.workspace);
  const std::vector<Command> opening = opening_commands(arguments, lesson);
  // A file that is quick to read, or to refuse, is dealt with before there is a window.
  const auto reading = std::make_shared<Job<Scene>>(
      [&](const Progress& progress) { return lesson ? lesson->first_scene() : scene_from(arguments, progress); });
  const bool ready = reading->done(std::chrono::seconds(1)) || lesson;
  Scene scene = ready ? *reading->take() : empty_scene();
  const Machine machine(arguments.device);
  tell_of_fallback(machine.fallback_reason);
  if (!lesson) size_to_machine(scene, machine);

  // Preferences that cannot be read are left as they are, for their owner to mend.
  Preferences preferences;
  std::string unreadable;
  try {
    preferences = read_preferences(preferences_path());
  } catch (const InputError& error) {
    unreadable = std::string(error.what()) + "; using the defaults, and leaving that file alone";
  }

  Window window({preferences.settings.get<int>("width"), preferences.settings.get<int>("height")});
  if (Path(arguments.subject).has_extension()) preferences.note_recent(arguments.subject);
  Application app(std::move(scene), machine, !arguments.no_interop,
                  {.preferences = preferences, .progress_path = progress_path()});
  if (!arguments.exercise.empty()) switch_workspace(app.view, "lab");
  if (!arguments.workspace.empty()) switch_workspace(app.view, arguments.workspace);
  Viewer& viewer = app.viewer;
  const ViewerState& state = viewer.state();
  const std::optional<Notice> first_notice = state.notice;
  for (const Command& command : opening) viewer.apply(command);
  if (first_notice && !state.notice) viewer.notify(first_notice->text, first_notice->is_error);
  if (!ready) {
    viewer.start(start_reading(arguments.subject, [reading](const Progress& progress) {
      try {
        while (!reading->done(std::chrono::milliseconds(30))) progress(reading->status().share, "");
      } catch (...) {
        reading->cancel();
        throw;
      }
      return *reading->take();
    }));
  }
  if (!machine.fallback_reason.empty() && !state.notice)
    viewer.notify("Running on the CPU, with fewer particles: " + machine.fallback_reason + ".");
  if (!unreadable.empty()) viewer.notify(as_sentence(unreadable), true);

  catch_interrupts();
  run_viewer(window, app);

  if (unreadable.empty()) remember_window(window, app.preferences());
  // All that was being written is finished. A reader may be waiting on a slow disk or a pipe, or a step be
  // running, and neither has anything to lose.
  if (interrupted() || state.file_task || state.is_busy || !ready) std::_Exit(0);
}

}  // namespace cellglass
