// The GLFW window and its OpenGL context.
//
// A desktop at scale 2 has two pixels to each point. GLFW measures windows and the mouse in units of its own, which are
// points under Wayland and pixels under X11.
#pragma once

#include <string>
#include <vector>

#include "app/render/gl.hpp"

struct GLFWwindow;

namespace cellglass {

class Window {
 public:
  /// `size` is in points, and shrinks to fit the desktop.
  /// Throws Error, with a remedy, if there is no display or no OpenGL 4.5.
  explicit Window(Size size, bool visible = true);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  GLFWwindow* handle() const { return handle_; }
  bool is_closing() const;
  /// Waits up to this long for input, and returns the files that were dropped.
  std::vector<std::string> poll(double seconds);
  /// Whether the desktop has uncovered, resized or rescaled it since the last call.
  bool take_damage() { return std::exchange(is_damaged_, false); }
  void show(const Target& picture);
  void set_title(const std::string& title);
  void set_full_screen(bool on);

  Size framebuffer_size() const;
  /// In points, as it is when it is not full screen.
  Size windowed_size() const;
  float pixels_per_point() const;
  float pixels_per_unit() const;

 private:
  GLFWwindow* handle_ = nullptr;
  std::vector<std::string> dropped_;
  bool is_damaged_ = false;
  std::string title_;
  Size windowed_size_;  ///< in GLFW's units
  int windowed_x_ = 0, windowed_y_ = 0;
};

}  // namespace cellglass
