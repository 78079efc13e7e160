#include "app/window/window.hpp"

#include <GLFW/glfw3.h>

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

}  // namespace

Window::Window(Size size, bool visible) {
  if (glfwInit() == GLFW_FALSE) fail("cannot open a window", "with no display, use 'cellglass record'");
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    Size room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    size = {std::min(size.width, room.width), std::min(size.height, room.height)};
  }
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
  glfwSetWindowSizeLimits(handle_, 640, 400, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetWindowUserPointer(handle_, this);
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
  windowed_size_ = windowed_size();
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
  return size;
}

float Window::desktop_scale() const {
  float scale = 1;
  int width = 0;
  glfwGetWindowContentScale(handle_, &scale, nullptr);
  glfwGetWindowSize(handle_, &width, nullptr);
  return scale * static_cast<float>(width) / static_cast<float>(std::max(framebuffer_size().width, 1));
}

}  // namespace cellglass
