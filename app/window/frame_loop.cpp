#include "app/window/frame_loop.hpp"

#include <imgui_impl_glfw.h>

#include <iostream>

#include "app/text/wording.hpp"
#include "app/window/interrupt.hpp"
#include "app/window/wakefulness.hpp"

namespace cellglass {
namespace {

/// The window's input, fed to a Gui's ImGui context for as long as this lives.
class Input {
 public:
  Input(Window& window, const Gui& gui) : gui_(gui) {
    gui.make_current();
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  }
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() {
    gui_.make_current();
    ImGui_ImplGlfw_Shutdown();
  }

 private:
  const Gui& gui_;
};

GuiOptions options_for(const Window& window, const Application& app) {
  const ViewState& view = app.view;
  const Size size = window.framebuffer_size();
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float desktop = window.pixels_per_point();
  // In pixels to a point of type. A talk looks alike on any screen, and a small window shrinks it so that panels fit.
  const float type = view.presenting ? std::max(1.0F, std::min(width / 1200, height / 700))
                                     : std::clamp(std::min(width / 1360, height / 765), 0.8F * desktop, desktop);
  const bool can_afford_smoothing =
      !gl_is_software() && app.viewer.snapshot().particles < 300'000 && size.height < 1500;
  return {.size = size,
          .scale = type / window.pixels_per_unit() * app.viewer.state().preferences.settings.get<float>("scale"),
          .supersample = can_afford_smoothing ? 2.0F : 1.0F,
          .density = window.pixels_per_unit()};
}

double seconds_since(std::chrono::steady_clock::time_point& last) {
  const auto now = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(now - std::exchange(last, now)).count();
}

/// Waits up to this long for events, and says whether any of them calls for a frame.
bool take_events(Window& window, Viewer& viewer, double seconds) {
  const std::vector<std::string> dropped = window.poll(seconds);
  for (const std::string& path : dropped) viewer.submit(command::OpenPath{path});
  return window.take_damage() || !dropped.empty() || has_input();
}

/// Input ends it at once. GLFW goes on waiting through a signal, so that is looked for ten times a second.
void sleep_until_needed(Window& window, Viewer& viewer) {
  auto last = std::chrono::steady_clock::now();
  while (!take_events(window, viewer, 0.1) && !window.is_closing() && !interrupted()) {
    if (viewer.rest(seconds_since(last))) return;
  }
}

void loop(Window& window, Gui& gui, Application& app, Recorder& recorder) {
  const ViewerState& state = app.viewer.state();
  ViewState& view = app.view;
  auto last = std::chrono::steady_clock::now();
  double frame_seconds = 1.0 / 30;  // a running mean
  Wakefulness wakefulness;
  while (!window.is_closing() && !interrupted()) {
    gui.make_current();
    const bool idle = state.race.running || window.framebuffer_size().height == 0;
    if (take_events(window, app.viewer, idle ? 0.25 : state.is_busy ? 0.005 : 0) || recorder.frame_seconds())
      wakefulness.wake();
    const double seconds = seconds_since(last);
    frame_seconds = std::lerp(frame_seconds, seconds, 0.08);
    const bool is_last = wakefulness.may_sleep();
    view.frames_per_second = is_last ? 0 : 1 / frame_seconds;
    const bool completed = update_viewer(app.viewer, recorder, std::min(seconds, 0.25));
    if (interrupted()) return;  // perhaps with a frame of a file left unread
    window.set_title("Cellglass: " + app.viewer.snapshot().scene.title);
    window.set_full_screen(view.presenting);
    if (window.framebuffer_size().height > 0)
      window.show(gui.draw(app, options_for(window, app), ImGui_ImplGlfw_NewFrame));
    if (completed) recorder.serve(app);
    wakefulness.follow(app, seconds);
    gui.make_current();
    if (!is_last || !wakefulness.may_sleep()) continue;
    sleep_until_needed(window, app.viewer);
    wakefulness.wake();
    seconds_since(last);  // animations and lessons stood still meanwhile
  }
}

}  // namespace

bool update_viewer(Viewer& viewer, const Recorder& recorder, double seconds) {
  const std::optional<double> recorded = recorder.frame_seconds();
  return viewer.update(recorded ? Pace::exact : Pace::live, recorded.value_or(seconds));
}

bool keep_work_after(Application& app, Recorder& recorder, const std::function<void()>& frames) {
  Viewer& viewer = app.viewer;
  const auto keep = [&](const std::function<void()>& finish) {
    viewer.submit(command::DismissNotice{});
    try {
      finish();
    } catch (const Error& error) {
      viewer.notify(as_sentence(error.what()), true);
    }
    if (const auto& notice = viewer.state().notice) std::cerr << notice->text << '\n';
  };
  const auto keep_all = [&] {
    keep([&] { viewer.keep_text(); });
    keep([&] { recorder.stop(app); });
    keep([&] { viewer.finish_trajectory(); });
    keep([&] { viewer.finish_file_task(); });
  };
  try {
    frames();
  } catch (const std::exception& error) {
    std::cerr << "cellglass: " << error.what()
              << (dynamic_cast<const DeviceError*>(&error) != nullptr
                      ? ". The GPU cannot go on until Cellglass restarts.\n"
                      : ". Cellglass did not expect this, and must stop.\n");
    keep([&] {
      const Path rescued = unused_path(std::filesystem::current_path(), "cellglass-rescued", ".toml");
      write_file(rescued, format_scene(viewer.present_scene()), Overwrite::refuse);
      viewer.notify("Your set-up is saved in " + rescued.string());
    });
    recorder.abandon_last_frame();
    keep_all();
    return false;
  }
  keep_all();
  return true;
}

void run_viewer(Window& window, Application& app) {
  app.viewer.stops_waiting = interrupted;
  app.viewer.patience = std::chrono::milliseconds(50);
  Recorder recorder;
  Gui gui(true);
  const Input input(window, gui);
  // Nothing is released after a failure, since that would mean asking more of the GPU.
  if (!keep_work_after(app, recorder, [&] { loop(window, gui, app, recorder); })) std::_Exit(1);
}

}  // namespace cellglass
