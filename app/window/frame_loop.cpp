#include "app/window/frame_loop.hpp"

#include <imgui_impl_glfw.h>

#include <iostream>

#include "app/panels/errands.hpp"
#include "app/window/interrupt.hpp"

namespace cellglass {
namespace {

/// The window's input, fed to a screen's ImGui context for as long as this lives.
class Input {
 public:
  Input(Window& window, const Gui& screen) : screen_(screen) {
    screen.make_current();
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
  }
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input() {
    screen_.make_current();
    ImGui_ImplGlfw_Shutdown();
  }

 private:
  const Gui& screen_;
};

template <class Result, class Destination>
void collect(Session& session, std::unique_ptr<Job<Result>>& job, Destination& destination) {
  if (!job || !job->done()) return;
  session.post([finished = std::shared_ptr(std::move(job)), &destination] {
    if (auto result = finished->take()) destination = std::move(*result);
  });
}

GuiOptions shot_of(const Window& window, const Session& session, const ViewState& view) {
  const Size size = window.framebuffer_size();
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float desktop = window.pixels_per_point();
  // In pixels to a point of type. A talk looks alike on any screen, and a small window shrinks it so that panels fit.
  const float type = view.presenting ? std::max(1.0F, std::min(width / 1200, height / 700))
                                     : std::clamp(std::min(width / 1360, height / 765), 0.8F * desktop, desktop);
  const bool can_afford_smoothing =
      !gl_is_software() && session.simulation().particles().size() < 300'000 && size.height < 1500;
  return {.size = size,
          .scale = type / window.pixels_per_unit() * view.preferences.settings.get<float>("scale"),
          .supersample = can_afford_smoothing ? 2.0F : 1.0F,
          .density = window.pixels_per_unit()};
}

void loop(Window& window, Gui& screen, Session& session, ViewState& view, Recorder& recorder) {
  auto last = std::chrono::steady_clock::now();
  while (!window.is_closing() && !interrupted()) {
    screen.make_current();
    const bool idle = view.race.running() || window.framebuffer_size().height == 0;
    for (const std::string& path : window.poll(idle ? 0.25 : 0))
      session.post([&session, &view, path] { open_anything(path, session, view); });
    const auto now = std::chrono::steady_clock::now();
    const double seconds = std::chrono::duration<double>(now - std::exchange(last, now)).count();
    view.frames_per_second =
        1 / std::lerp(1 / std::max(view.frames_per_second, 1.0), seconds, view.frames_per_second > 0 ? 0.08 : 1);

    update_viewer(session, view, recorder, std::min(seconds, 0.25));
    if (interrupted()) return;  // perhaps with a frame of a file left unread
    window.set_title("Cellglass: " + session.scene().title);
    window.set_full_screen(view.presenting);
    if (window.framebuffer_size().height > 0)
      window.show(screen.draw(session, view, shot_of(window, session, view), ImGui_ImplGlfw_NewFrame));
    recorder.serve(session, view);
  }
}

}  // namespace

void update_viewer(Session& session, ViewState& view, const Recorder& recorder, double seconds) {
  collect(session, view.race.race, view.race.result);
  collect(session, view.race.sweep, view.race.points);
  if (view.errand && view.errand->job->done()) {
    session.post([&session, &view, job = std::exchange(view.errand, std::nullopt)->job] {
      if (const auto sequel = job->take()) (*sequel)(session, view);
    });
  }
  if (view.race.running()) return;
  if (view.trajectory) session.post([&session, &view] { extend_exported_trajectory(session, view); });
  const std::optional<double> recorded = recorder.frame_seconds();
  session.post([&session, &view, passed = recorded.value_or(seconds)] { pass_time(passed, session, view); });
  session.update(recorded ? Pace::exact : Pace::live);
  session.wishes = {};
}

bool keep_work_after(Session& session, ViewState& view, Recorder& recorder, const std::function<void()>& frames) {
  const auto keep = [&](const std::function<void()>& finish) {
    session.notice.reset();
    try {
      finish();
    } catch (const Error& error) {
      session.notify(as_sentence(error.what()), true);
    }
    if (session.notice) std::cerr << session.notice->text << '\n';
  };
  const auto keep_all = [&] {
    keep([&] { recorder.stop(session, view); });
    keep([&] { finish_exported_trajectory(session, view); });
    if (!view.errand || !view.errand->writes) return;
    keep([&] {
      if (const auto sequel = std::exchange(view.errand, std::nullopt)->job->take()) (*sequel)(session, view);
    });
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
      write_file(rescued, format_scene(session.present_scene()), Overwrite::refuse);
      session.notify("Your set-up is saved in " + rescued.string());
    });
    recorder.abandon_last_frame();
    keep_all();
    return false;
  }
  keep_all();
  return true;
}

void run_viewer(Window& window, Session& session, ViewState& view) {
  session.stops_waiting = interrupted;
  Recorder recorder;
  Gui screen(true);
  const Input input(window, screen);
  // Nothing is released after a failure, since that would mean asking more of the GPU.
  if (!keep_work_after(session, view, recorder, [&] { loop(window, screen, session, view, recorder); })) std::_Exit(1);
}

}  // namespace cellglass
