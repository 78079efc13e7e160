// A desktop of a test's own, on which the real viewer runs: Xvfb, with or without a Wayland compositor inside it.
#pragma once

#include <csignal>
#include <cstring>
#include <format>
#include <fstream>

#include "tests/app/support.hpp"

namespace cellglass {

/// A program that is stopped when it goes out of scope.
struct Background {
  Process process;

  explicit Background(Words command) : process(std::move(command)) {}
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { stop(); }
  void stop(int signal = SIGTERM) const {
    if (process.id() > 0) kill(process.id(), signal);
  }

  /// Used so far, by all its threads.
  double cpu_seconds() const {
    clockid_t clock{};
    timespec used{};
    if (clock_getcpuclockid(process.id(), &clock) != 0 || clock_gettime(clock, &used) != 0)
      throw Error("the program has ended");
    return static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
  }

  /// Sends the signal, and expects the program to end on it. A loaded machine is given some grace.
  Process::Outcome stop_promptly(int signal) {
    const auto sent = std::chrono::steady_clock::now();
    stop(signal);
    const Path status = "/proc/" + std::to_string(process.id()) + "/stat";
    const auto has_ended = [&] {
      std::string line;
      std::getline(std::ifstream(status), line);
      return line.find(") Z") != std::string::npos;
    };
    if (!eventually(has_ended)) stop(SIGKILL);
    EXPECT_LT(std::chrono::duration<double>(std::chrono::steady_clock::now() - sent).count(), 15);
    return process.finish();
  }
};

/// In pixels, from the top left.
struct Patch {
  int left = 0, top = 0;
  Size size;
};

inline std::vector<std::uint8_t> colours_in(const Image& image, const Patch& patch) {
  std::vector<std::uint8_t> colours;
  for (int y = patch.top; y < patch.top + patch.size.height; ++y) {
    for (int x = patch.left; x < patch.left + patch.size.width; ++x) {
      const std::size_t pixel = static_cast<std::size_t>(image.size.height - 1 - y) * image.size.width + x;
      for (std::size_t channel = 0; channel < 3; ++channel) colours.push_back(image.pixels.at(4 * pixel + channel));
    }
  }
  return colours;
}

class Desktop : public testing::Test {
 protected:
  void SetUp() override {
    NEEDS(can_run({"Xvfb", "-help"}) && can_run({"xdotool", "version"}), "Xvfb or xdotool");
    NEEDS_GL();
  }

  void start_x11(Size size) {
    size_ = size;
    // Without -noreset, Xvfb restarts whenever its last client leaves, and drops any that is just connecting.
    server_ = std::make_unique<Background>(
        Words{"sh", "-c",
              R"(exec Xvfb -displayfd 3 -noreset -nolisten tcp -nocursor -fbdir "$0" -screen 0 "$1" 3>"$0/display")",
              scratch.path(), std::format("{}x{}x24", size.width, size.height)});
    if (!eventually([&] { return exists(scratch / "display") && read_file(scratch / "display", 99).ends_with('\n'); }))
      throw Error("Xvfb did not start");
    environment_ = {"env",
                    "-C",
                    scratch.path(),
                    "-u",
                    "WAYLAND_DISPLAY",
                    "-u",
                    "XDG_SESSION_TYPE",
                    "XDG_RUNTIME_DIR=" + scratch.path().string(),
                    "XDG_CONFIG_HOME=" + scratch.path().string(),
                    "DISPLAY=:" + std::to_string(std::stoi(read_file(scratch / "display", 99)))};
    viewers_environment_ = environment_;
  }

  /// Weston fills Xvfb's screen, and so takes xdotool's input and shows its pixels there.
  void start_wayland(Size size, int scale) {
    start_x11(size);
    const Path settings = scratch.write(
        "weston.ini",
        "[shell]\nbackground-color=0xff800080\npanel-position=none\nstartup-animation=none\nlocking=false\n");
    compositor_ = std::make_unique<Background>(
        environment_ + Words{"weston", "--backend=x11-backend.so", "--use-pixman", "--socket=wayland", "--idle-time=0",
                             "--config=" + settings.string(), std::format("--width={}", size.width / scale),
                             std::format("--height={}", size.height / scale), std::format("--scale={}", scale)});
    const std::vector<std::uint8_t> background{0x80, 0, 0x80};
    if (!eventually([&] { return colours_in(screen(), {9, 9, {1, 1}}) == background; }))
      throw Error("Weston did not start: " + compositor_->stop_promptly(SIGTERM).errors);
    viewers_environment_ = environment_ + Words{"env", "-u", "DISPLAY", "WAYLAND_DISPLAY=wayland"};
  }

  /// Waits for the first frame.
  void open(const Words& arguments) {
    viewer = std::make_unique<Background>(viewers_environment_ + Words{program()} + arguments);
    if (!eventually([&] { return window_in(screen()).size.width > 0; }))
      throw Error("no window appeared; the viewer said: " + viewer->stop_promptly(SIGTERM).errors);
    if (!compositor_) xdotool({"search", "--name", "Cellglass: ", "windowfocus", "--sync"});
  }

  Process::Outcome run(const Words& command) const { return Process(environment_ + command).finish(); }
  Process::Outcome xdotool(const Words& arguments) const { return run(Words{"xdotool"} + arguments); }

  /// The pointer comes from elsewhere, since a window that has just moved under it hears nothing of one that stays.
  void click(ImVec2 point) const {
    xdotool(
        {"mousemove", std::to_string(std::lround(point.x) - 4), std::to_string(std::lround(point.y)), "sleep", "0.1"});
    xdotool({"mousemove", std::to_string(std::lround(point.x)), std::to_string(std::lround(point.y)), "sleep", "0.4",
             "mousedown", "1", "sleep", "0.4", "mouseup", "1", "sleep", "0.6"});
  }

  /// Presses P, and returns the scene that the PNG carries.
  Scene photograph() {
    const Path path = unused_path(scratch.path(), "cellglass", ".png");
    xdotool({"key", "p"});
    EXPECT_TRUE(eventually([&] { return exists(path); }));
    return load_scene_or_png(path);
  }

  /// Xvfb keeps its screen in a file that ends with rows of BGRX pixels, from the top.
  Image screen() const {
    const std::string file = read_file(scratch / "Xvfb_screen0", 1 << 28);
    const std::size_t row = std::size_t{4} * size_.width;
    Image image{size_, std::vector<std::uint8_t>(row * size_.height)};
    std::uint8_t* const pixels = image.pixels.data();
    for (std::size_t y = 0; std::cmp_less(y, size_.height); ++y)
      std::memcpy(pixels + y * row, file.data() + file.size() - (y + 1) * row, row);
    for (std::size_t at = 0; at < image.pixels.size(); at += 4) std::swap(pixels[at], pixels[at + 2]);
    return image;
  }

  /// The least patch that holds every pixel with the colour of the viewer's margins.
  static Patch window_in(const Image& screen) {
    const glm::u8vec3 margin(glm::round(255.0F * palette(true).window));
    const std::uint8_t* pixel = screen.pixels.data();
    int left = screen.size.width, right = -1, top = 0, bottom = -1;  // NOLINT(readability-isolate-declaration)
    for (int y = screen.size.height - 1; y >= 0; --y) {
      for (int x = 0; x < screen.size.width; ++x, pixel += 4) {
        if (pixel[0] != margin.r || pixel[1] != margin.g || pixel[2] != margin.b) continue;
        left = std::min(left, x), right = std::max(right, x);
        top = y, bottom = std::max(bottom, y);
      }
    }
    return right < 0 ? Patch() : Patch{left, top, {right - left + 1, bottom - top + 1}};
  }

  Scratch scratch;

 private:
  Size size_;
  Words environment_, viewers_environment_;
  std::unique_ptr<Background> server_, compositor_;

 protected:
  std::unique_ptr<Background> viewer;  ///< after the servers, so that it closes first
};

}  // namespace cellglass
