// cellglass record: renders a scene or a lesson with no display.
#include <algorithm>
#include <format>
#include <iostream>
#include <thread>

#include "app/cli/handout.hpp"
#include "app/cli/output.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/window/figures.hpp"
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
  if (!arguments.exercise.empty()) switch_workspace(view, "lab");
  if (!arguments.workspace.empty()) switch_workspace(view, arguments.workspace);
  if (!arguments.tab.empty()) show_panel(view, arguments.tab);
}

/// In frames: the rest of a lesson or of a trajectory, or else a few seconds.
int natural_length(Viewer& viewer, CaptureFormat format) {
  const bool is_still = format == CaptureFormat::still;
  if (const LessonPlayer* lesson = viewer.lesson(); lesson != nullptr && lesson->automatic) {
    double seconds = lesson->duration();
    for (std::size_t k = 0; k < lesson->index(); ++k) seconds -= lesson->lesson().steps[k].hold;
    return static_cast<int>(std::ceil(seconds * frames_per_second(format) - 1e-6));
  }
  const std::size_t in_file = viewer.count_file_frames();
  if (in_file < 2) return is_still ? 30 : 150;
  return is_still ? 1 : static_cast<int>(std::min<std::size_t>(in_file - viewer.state().playback.frame, 99'999));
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

/// What is to be played, a frame at a time.
struct Performance {
  const Arguments& arguments;
  const std::vector<Ramp>& ramps;
  Application& app;
  CaptureFormat format;
  int frames = arguments.frames ? *arguments.frames : natural_length(app.viewer, format);
  double first_yaw = app.viewer.state().display.get("yaw");

  /// False if it was interrupted, perhaps with a frame of a file left unread.
  bool play(int frame) const {
    Viewer& viewer = app.viewer;
    viewer.pass_time(frame == 0 ? 0 : 1.0 / frames_per_second(format));
    for (const Ramp& ramp : ramps)
      viewer.apply(command::SetNearest{ramp.name, ramp.at(frames > 1 ? 1.0 * frame / (frames - 1) : 1)});
    if (arguments.turntable) viewer.apply(command::Set{"yaw", std::remainder(first_yaw + 360.0 * frame / frames, 360)});
    viewer.apply(command::DismissNotice{});
    viewer.update(Pace::exact);
    if (frame == (format == CaptureFormat::still ? frames - 1 : 0) && shows_race(app)) run_race(arguments, viewer);
    if (interrupted()) return false;
    check_nothing_went_wrong(viewer);
    return true;
  }
};

void record_frames(const Performance& performance, const GuiOptions& options, Recording& recording) {
  Application& app = performance.app;
  const Viewer& viewer = app.viewer;
  Gui gui(false);
  const auto started = std::chrono::steady_clock::now();
  int lesson_step_laid_out = -1;
  ProgressLine progress;
  for (int frame = 0; frame < performance.frames && !interrupted() && performance.play(frame); ++frame) {
    if (options.is_still && frame + 1 < performance.frames) {
      recording.skip(viewer.snapshot());
    } else {
      // ImGui's tables take a frame to find their sizes.
      const int lesson_step = viewer.state().lesson_steps_entered;
      if (std::exchange(lesson_step_laid_out, lesson_step) != lesson_step) gui.draw(app, options);
      recording.add(gui.draw(app, options), viewer.snapshot(), viewer.present_scene());
      add_subtitle(recording, app);
    }
    if (const auto complaint = gui.fonts().take_complaint()) std::cerr << "warning: " << *complaint << '\n';
    progress.show(progress_text(frame + 1, performance.frames, started));
  }
}

void record_pictures(const Performance& performance, const GuiOptions& options) {
  const Arguments& arguments = performance.arguments;
  const bool has_captions = performance.app.viewer.lesson() != nullptr || !arguments.caption.empty();
  Recording recording(
      {arguments.out, options.size, arguments.transparent, arguments.csv, arguments.overwrite(), has_captions});
  if (!recording.caveat().empty()) std::cerr << recording.caveat() << ".\n";
  catch_interrupts();
  try {
    record_frames(performance, options, recording);
  } catch (const DeviceError&) {
    recording.abandon_last_frame();
    if (recording.frames() > 1) recording.finish();
    throw;
  } catch (const Error&) {
    if (recording.frames() > 0) recording.finish();
    throw;
  }
  recording.finish();
  if (recording.frames() < performance.frames)
    throw Error(std::format("interrupted after {} frames{}", recording.frames(),
                            options.is_still ? "" : ", which are in " + arguments.out));
}

void record_figure(const Performance& performance, const GuiOptions& options) {
  catch_interrupts();
  for (int frame = 0; frame < performance.frames; ++frame) {
    if (!performance.play(frame)) throw Error(std::format("interrupted after {} frames", frame));
  }
  Gui gui(false);
  save_figure(performance.app, gui, options, performance.arguments.out, performance.arguments.overwrite());
}

bool is_handout(const Arguments& arguments) { return lower_case(Path(arguments.out).extension().string()) == ".html"; }

void check_suits_document(const Arguments& arguments, const Panel* alone, bool is_lesson) {
  check_can_save_figure(arguments.out, alone, arguments.overwrite());
  if (!arguments.csv.empty())
    throw InputError("--csv goes with a video or a PNG; for a panel's numbers, use --out F.csv");
  if (!is_handout(arguments)) return;
  if (!is_lesson) throw InputError("a handout is made of a lesson, and " + arguments.subject + " is not one");
  if (arguments.step || !arguments.ramps.empty() || arguments.turntable || arguments.transparent)
    throw InputError("--step, --ramp, --turntable and --transparent do not apply to a handout");
}

}  // namespace

void record(const Arguments& arguments) {
  const Size size = parse_size(arguments.size);
  const bool is_document = is_figure_file(arguments.out) || is_handout(arguments);
  const CaptureFormat format = is_document ? CaptureFormat::still : format_of(arguments.out);
  const bool is_still = format == CaptureFormat::still;
  const Panel* alone = arguments.no_panels       ? &panel_named("scene")
                       : arguments.panel.empty() ? nullptr
                                                 : &panel_named(arguments.panel);
  std::optional<Lesson> lesson = lesson_from(arguments);
  if (lesson) lesson->hold_in_workspace(arguments.workspace);
  const Scene scene = lesson ? lesson->first_scene() : scene_from(arguments, ProgressLine().of("reading"));
  check_outputs(arguments, scene);
  if (is_document) check_suits_document(arguments, alone, lesson.has_value());
  const std::vector<Command> opening = opening_commands(arguments, lesson);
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
  for (const Command& command : opening) viewer.apply(command);
  // A still of one step stays there, with its answer shown.
  if (lesson && !is_handout(arguments))
    viewer.apply(is_still && arguments.step ? Command(command::ShowAnswer{}) : command::AdvanceLessonByItself{});
  if (!arguments.sweep.empty() && !shows_race(app))
    throw InputError("--sweep needs the race on show, as with --workspace race or --panel race");

  const Performance performance{arguments, ramps, app, format};
  const GuiOptions options = options_for_capture(size, alone, arguments.transparent, is_still);
  if (is_handout(arguments)) {
    catch_interrupts();
    write_file(arguments.out, play_for_handout(app, options, arguments.frames), arguments.overwrite());
  } else {
    is_document ? record_figure(performance, options) : record_pictures(performance, options);
  }
  print_result(arguments,
               {{"frames", is_handout(arguments) ? static_cast<int>(lesson->steps.size()) : performance.frames},
                {"path", arguments.out},
                {"particles", viewer.snapshot().particles},
                {"backend", app.buffers.device().backend_name()},
                {"route", app.buffers.route()},
                {"renderer", gl_renderer()}});
}

}  // namespace cellglass
