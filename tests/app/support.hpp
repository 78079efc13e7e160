// Running the real program, and drawing real frames with no display.
#pragma once

#include <malloc.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "app/capture/process.hpp"
#include "app/window/frame_loop.hpp"
#include "app/window/headless.hpp"
#include "tests/support/scenes.hpp"

#ifdef __SANITIZE_ADDRESS__
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();  // NOLINT: AddressSanitizer's name
#endif

namespace cellglass {

using Words = std::vector<std::string>;

inline Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

/// The program that was built or installed beside this one.
inline std::string program() {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename("cellglass").string();
}

inline Words on(BackendChoice backend) { return {"--backend", backend == BackendChoice::cuda ? "cuda" : "cpu"}; }

inline Process::Outcome run_program(const Words& arguments) { return Process(Words{program()} + arguments).finish(); }

inline nlohmann::json json_from(const Words& arguments) {
  const Process::Outcome outcome = run_program(arguments + Words{"--json"});
  if (outcome.status != 0) throw Error(outcome.errors);
  return nlohmann::json::parse(outcome.output);
}

inline bool can_run(const Words& command) {
  try {
    Process(command).finish();
    return true;
  } catch (const Error&) {
    return false;
  }
}

inline bool has_headless_gl() {
  try {
    const HeadlessContext context;
    return true;
  } catch (const Error&) {
    return false;
  }
}
#define NEEDS_GL() NEEDS(has_headless_gl(), "OpenGL through EGL")

inline std::string ffprobe() { return Path(ffmpeg_program()).replace_filename("ffprobe").string(); }
#define NEEDS_FFMPEG() NEEDS(can_run({ffprobe(), "-version"}), "ffmpeg")

/// "codec,width,height,pixel format,frames".
inline std::string probe(const Path& video) {
  const std::string line =
      Process({ffprobe(), "-v", "error", "-count_frames", "-show_entries",
               "stream=codec_name,width,height,pix_fmt,nb_read_frames", "-of", "csv=p=0", "file:" + video.string()})
          .finish()
          .output;
  return line.substr(0, line.find('\n'));
}

/// In bytes. AddressSanitizer has a heap of its own, of which the C library knows nothing.
inline double heap_in_use() {
#ifdef __SANITIZE_ADDRESS__
  return static_cast<double>(__sanitizer_get_current_allocated_bytes());
#elif __GLIBC_PREREQ(2, 33)
  return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
  return static_cast<double>(mallinfo().uordblks) + mallinfo().hblkhd;
#endif
}

/// Waits up to a minute.
inline bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

/// The whole application with no window. Input is given to its ImGui context directly.
struct TestApp {
  HeadlessContext context;
  Application app;
  Viewer& viewer = app.viewer;
  ViewState& view = app.view;
  const SessionSnapshot& snapshot = viewer.snapshot();
  const ViewerState& state = viewer.state();
  Gui gui{true};
  Recorder recorder;
  GuiOptions options{.size = {1280, 720}, .scale = 1280.0F / 1360};
  std::function<void()> each_frame;

  TestApp(Scene scene, const DeviceOptions& device, bool interop = true)
      : app(std::move(scene), Machine(device), interop) {
    viewer.patience = std::chrono::minutes(10);  // so that slow work goes to the worker, as in a window
    viewer.apply(command::SetPreference{"offer_lesson", 0});
  }

  const Simulation& simulation() const { return viewer.session().simulation(); }
  const Parameter& parameter(std::string_view name) const { return parameter_named(name, state, snapshot); }
  void set(const std::string& name, double value) { viewer.apply(command::Set{name, value}); }
  /// By the name of a choice.
  void choose(const std::string& name, std::string_view choice) {
    const std::vector<std::string>& choices = parameter(name).choices;
    set(name, static_cast<double>(std::ranges::find(choices, choice) - choices.begin()));
  }
  void play(bool playing = true) { viewer.apply(command::Play{playing}); }
  void pause() { play(false); }

  void frames(int count, double seconds = 1.0 / 30) {
    for (int k = 0; k < count; ++k) {
      const bool completed = update_viewer(viewer, recorder, seconds);
      gui.draw(app, options);
      if (completed) recorder.serve(app);
      if (each_frame) each_frame();
    }
  }

  /// Draws frames until any file has been read or written.
  void finish_file_task() {
    while (state.file_task) frames(1);
    frames(1);
  }

  ImGuiIO& input() const {
    gui.make_current();
    return ImGui::GetIO();
  }

  ImVec2 point_in(const std::string& name, ImVec2 shares) const {
    return view.places.at(name).corner + view.places.at(name).size * shares;
  }

  void drag(ImVec2 from, ImVec2 to) {
    for (const auto& [point, down] : {std::pair{from, false}, {from, true}, {to, true}, {to, false}}) {
      input().AddMousePosEvent(point.x, point.y);
      input().AddMouseButtonEvent(0, down);
      frames(2);
    }
  }
  void click(ImVec2 point) { drag(point, point); }

  void click_particle(ParticleId id) {
    const ImVec2 size = view.places.at("scene").size;
    const glm::vec2 place = camera_of(state, snapshot, size.x / size.y).place_of(simulation().particles().points()[id]);
    click(point_in("scene", {place.x, place.y}));
  }

  Image picture(const Panel* alone = nullptr) {
    GuiOptions still = options;
    still.alone = alone;
    const Target& target = gui.draw(app, still);
    return {target.size, target.pixels()};
  }

  std::string complaint() const {
    return state.notice && state.notice->is_error ? state.notice->text : snapshot.blow_up;
  }
};

inline Scene small(const std::string& name, Changes changes = {}) {
  changes.insert(changes.begin(), {"particles", "864"});
  return scene_with(load_scene(name), changes);
}

}  // namespace cellglass
