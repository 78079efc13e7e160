// cellglass record: renders a scene or a lesson with no display.
#include <algorithm>
#include <format>
#include <iostream>
#include <thread>

#include "app/cli/output.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/window/headless.hpp"
#include "app/window/interrupt.hpp"
#include "app/window/recorder.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

Size parse_size(const std::string& text) {
  const std::vector<double> sides = parse_numbers("--size", lower_case(text), 'x');
  const auto is_side = [](double side) { return side >= 16 && side <= 65536 && side == std::floor(side); };
  if (sides.size() != 2 || !std::ranges::all_of(sides, is_side))
    throw InputError("--size takes WxH, each from 16 to 65536, not '" + text + "'");
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

struct Ramp {
  std::string name;
  std::vector<double> keyframes;

  Ramp(const std::string& text, Scene scene) : name(text.substr(0, text.find('='))) {
    keyframes = parse_numbers("--ramp", text.substr(std::min(name.size() + 1, text.size())), ',');
    if (keyframes.size() < 2) throw InputError("--ramp takes KEY=A,B with two or more values, not '" + text + "'");
    Settings& settings = scene.settings_with(name);
    check_can_ramp(settings.at(name));
    for (const double value : keyframes) settings.set(name, value);
  }

  double at(double share) const {
    const double place = share * static_cast<double>(keyframes.size() - 1);
    const std::size_t before = std::min(static_cast<std::size_t>(place), keyframes.size() - 2);
    return std::lerp(keyframes[before], keyframes[before + 1], place - static_cast<double>(before));
  }
};

void set_up_view(const Arguments& arguments, ViewState& view) {
  view.caption = arguments.caption;
  if (!arguments.workspace.empty()) switch_workspace(view, arguments.workspace);
  if (!arguments.tab.empty()) show_panel(view, arguments.tab);
}

/// In frames: the whole of a lesson, the rest of a trajectory, or else a few seconds.
int natural_length(Viewer& viewer, CaptureFormat format) {
  const bool is_still = format == CaptureFormat::still;
  if (const LessonPlayer* lesson = viewer.lesson())
    return static_cast<int>(std::ceil(lesson->duration() * frames_per_second(format) - 1e-6));
  const std::size_t in_file = viewer.count_file_frames();
  if (in_file < 2) return is_still ? 30 : 150;
  return is_still ? 1 : static_cast<int>(std::min<std::size_t>(in_file - viewer.state().playback.frame, 99'999));
}

/// With nobody watching, what the window would show as a notice must stop the recording.
void check_nothing_went_wrong(const Viewer& viewer) {
  if (!viewer.snapshot().blow_up.empty()) throw BlowUp(viewer.snapshot().blow_up);
  if (const auto& notice = viewer.state().notice; notice && notice->is_error) throw InputError(notice->text);
}

bool shows_race(const Application& app) {
  const Panel* alone = app.shown.front();
  if (app.viewer.lesson() != nullptr) return false;
  return alone != nullptr ? alone == &panel_named("race") : is_on_show(app.view, "race");
}

/// Nobody is there to press the button. The simulation takes no step meanwhile.
void run_race(const Arguments& arguments, Viewer& viewer) {
  const bool was_playing = viewer.snapshot().playing;
  viewer.apply(command::Play{false});
  const SweepOver over = arguments.sweep == "skin"        ? SweepOver::skin
                         : arguments.sweep == "particles" ? SweepOver::particles
                                                          : SweepOver::cell_size;
  viewer.apply(arguments.sweep.empty() ? Command(command::StartRace{}) : command::StartSweep{over});
  while (viewer.state().race.running) {
    if (interrupted()) viewer.submit(command::CancelRace{});
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    viewer.update(Pace::exact);
  }
  viewer.apply(command::Play{was_playing});
}

void record_frames(const Arguments& arguments, const std::vector<Ramp>& ramps, int frames, Application& app,
                   Recording& recording) {
  Viewer& viewer = app.viewer;
  const bool is_still = recording.format() == CaptureFormat::still;
  Gui gui(false);
  const GuiOptions options =
      options_for_capture(recording.options().size, app.shown.front(), arguments.transparent, is_still);
  const auto started = std::chrono::steady_clock::now();
  const double first_yaw = viewer.state().display.get("yaw");
  int lesson_step_laid_out = -1;
  ProgressLine progress;
  for (int frame = 0; frame < frames && !interrupted(); ++frame) {
    viewer.pass_time(frame == 0 ? 0 : 1.0 / frames_per_second(recording.format()));
    for (const Ramp& ramp : ramps)
      viewer.apply(command::SetNearest{ramp.name, ramp.at(frames > 1 ? 1.0 * frame / (frames - 1) : 1)});
    if (arguments.turntable) viewer.apply(command::Set{"yaw", std::remainder(first_yaw + 360.0 * frame / frames, 360)});
    viewer.apply(command::DismissNotice{});
    viewer.update(Pace::exact);
    if (frame == (is_still ? frames - 1 : 0) && shows_race(app)) run_race(arguments, viewer);
    if (interrupted()) break;  // perhaps with a frame of a file left unread
    check_nothing_went_wrong(viewer);
    if (is_still && frame + 1 < frames) {
      recording.skip(viewer.snapshot());
    } else {
      // ImGui's tables take a frame to find their sizes.
      const int lesson_step = viewer.state().lesson_steps_entered;
      if (std::exchange(lesson_step_laid_out, lesson_step) != lesson_step) gui.draw(app, options);
      recording.add(gui.draw(app, options), viewer.snapshot(), viewer.present_scene());
    }
    if (const auto complaint = gui.fonts().take_complaint()) std::cerr << "warning: " << *complaint << '\n';
    progress.show(progress_text(frame + 1, frames, started));
  }
}

}  // namespace

void record(const Arguments& arguments) {
  const RecordingOptions options{arguments.out, parse_size(arguments.size), arguments.transparent, arguments.csv,
                                 arguments.overwrite()};
  const CaptureFormat format = format_of(options.path);
  const bool is_still = format == CaptureFormat::still;
  const Panel* alone = arguments.no_panels       ? &panel_named("scene")
                       : arguments.panel.empty() ? nullptr
                                                 : &panel_named(arguments.panel);
  std::optional<Lesson> lesson = lesson_from(arguments);
  if (lesson) lesson->hold_in_workspace(arguments.workspace);
  const Scene scene = lesson ? lesson->first_scene() : scene_from(arguments, ProgressLine().of("reading"));
  check_outputs(arguments, scene);
  std::vector<Ramp> ramps;
  ramps.reserve(arguments.ramps.size());
  for (const std::string& ramp : arguments.ramps) ramps.emplace_back(ramp, scene);

  DeviceOptions device = arguments.device;
  device.deterministic |= !arguments.nondeterministic;
  const Machine machine(device);
  tell_of_fallback(machine.fallback_reason);
  const HeadlessContext context;
  ViewState view;
  set_up_view(arguments, view);
  Application app(scene, machine, !arguments.no_interop, {.guards_step_time = false});
  app.view = view;
  app.shown = {alone};
  Viewer& viewer = app.viewer;
  viewer.stops_waiting = interrupted;
  viewer.apply(command::SetPreference{"theme", arguments.light ? 1.0 : 0.0});
  if (const auto& notice = viewer.state().notice) std::cerr << notice->text << '\n';
  if (lesson) {
    viewer.apply(command::StartLesson{std::make_shared<const Lesson>(std::move(*lesson))});
    viewer.apply(command::AdvanceLessonByItself{});
  }
  if (!arguments.sweep.empty() && !shows_race(app))
    throw InputError("--sweep needs the race on show, as with --workspace race or --panel race");
  const int frames = arguments.frames ? *arguments.frames : natural_length(viewer, format);

  Recording recording(options);
  if (!recording.caveat().empty()) std::cerr << recording.caveat() << ".\n";
  catch_interrupts();
  try {
    record_frames(arguments, ramps, frames, app, recording);
  } catch (const DeviceError&) {
    recording.abandon_last_frame();
    if (recording.frames() > 1) recording.finish();
    throw;
  } catch (const Error&) {
    if (recording.frames() > 0) recording.finish();
    throw;
  }
  recording.finish();
  if (recording.frames() < frames)
    throw Error(std::format("interrupted after {} frames{}", recording.frames(),
                            is_still ? "" : ", which are in " + arguments.out));
  print_result(arguments, {{"frames", frames},
                           {"path", arguments.out},
                           {"particles", viewer.snapshot().particles},
                           {"backend", app.buffers.device().backend_name()},
                           {"route", app.buffers.route()},
                           {"renderer", gl_renderer()}});
}

}  // namespace cellglass
