#include "app/window/window.hpp"

#include <GLFW/glfw3.h>

#include <cmath>
#include <format>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

[[noreturn]] void fail(std::string_view problem, std::string_view remedy) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  const std::string message =
      std::format("{} ({}); {}", problem, reason != nullptr ? reason : "no reason given", remedy);
  glfwTerminate();
  throw Error(message);
}

Size scaled(Size size, float factor) {
  const auto side = [=](int length) { return static_cast<int>(std::lround(static_cast<float>(length) * factor)); };
  return {side(size.width), side(size.height)};
}

/// From points to GLFW's units, and no larger than the desktop.
Size on_desktop(Size points) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (monitor == nullptr) return points;
  float scale = 1;
  Size room;  // in pixels, on either platform
  glfwGetMonitorContentScale(monitor, &scale, nullptr);
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
  const bool is_wayland = glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
  // Wayland does not say what its panels and the window's frame will take.
  if (is_wayland) room = scaled(room, 0.85F / scale);
  const Size wanted = is_wayland ? points : scaled(points, scale);
  return {std::min(wanted.width, room.width), std::min(wanted.height, room.height)};
}

}  // namespace

Window::Window(Size size, bool visible) {
  if (glfwInit() == GLFW_FALSE) fail("cannot open a window", "with no display, use 'cellglass record'");
  size = on_desktop(size);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHintString(GLFW_X11_CLASS_NAME, "cellglass");
  glfwWindowHintString(GLFW_WAYLAND_APP_ID, "cellglass");
  handle_ = glfwCreateWindow(size.width, size.height, "Cellglass", nullptr, nullptr);
  if (handle_ == nullptr) fail("cannot get OpenGL 4.5", "update the graphics driver, or set LIBGL_ALWAYS_SOFTWARE=1");
  glfwMakeContextCurrent(handle_);
  glfwSwapInterval(1);
  const Size least = on_desktop({640, 400});
  glfwSetWindowSizeLimits(handle_, least.width, least.height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(handle_, this);
  const auto note_damage = [](GLFWwindow* window, auto... /*size or scale*/) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->is_damaged_ = true;
  };
  glfwSetWindowRefreshCallback(handle_, note_damage);
  glfwSetFramebufferSizeCallback(handle_, note_damage);
  glfwSetWindowContentScaleCallback(handle_, note_damage);
  glfwSetDropCallback(handle_, [](GLFWwindow* window, int count, const char** paths) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
  });
}

Window::~Window() { glfwTerminate(); }

bool Window::is_closing() const { return glfwWindowShouldClose(handle_) != 0; }

std::vector<std::string> Window::poll(double seconds) {
  seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
  return std::exchange(dropped_, {});
}

void Window::show(const Target& picture) {
  const auto [width, height] = picture.size;
  // Mesa looks at the window's size, and resizes its buffers, only while they are bound.
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glBlitNamedFramebuffer(picture.framebuffer.name(), 0, 0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                         GL_NEAREST);
  glfwSwapBuffers(handle_);
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_, title.c_str());
}

void Window::set_full_screen(bool on) {
  GLFWmonitor* monitor = glfwGetPrimaryMonitor();
  if (on == (glfwGetWindowMonitor(handle_) != nullptr) || monitor == nullptr) return;
  if (!on)
    return glfwSetWindowMonitor(handle_, nullptr, windowed_x_, windowed_y_, windowed_size_.width, windowed_size_.height,
                                0);
  glfwGetWindowSize(handle_, &windowed_size_.width, &windowed_size_.height);
  glfwGetWindowPos(handle_, &windowed_x_, &windowed_y_);
  const GLFWvidmode* mode = glfwGetVideoMode(monitor);
  glfwSetWindowMonitor(handle_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

Size Window::framebuffer_size() const {
  Size size;
  glfwGetFramebufferSize(handle_, &size.width, &size.height);
  return size;
}

Size Window::windowed_size() const {
  Size size = windowed_size_;
  if (glfwGetWindowMonitor(handle_) == nullptr) glfwGetWindowSize(handle_, &size.width, &size.height);
  return scaled(size, pixels_per_unit() / pixels_per_point());
}

float Window::pixels_per_point() const {
  float scale = 1;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  return scale;
}

float Window::pixels_per_unit() const { return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND ? pixels_per_point() : 1; }

}  // namespace cellglass
