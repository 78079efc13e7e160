#include "app/window/headless.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

#include "engine/core/errors.hpp"

namespace cellglass {

HeadlessContext::HeadlessContext() {
  // The driver lists NVIDIA's devices before Mesa's.
  std::array<EGLDeviceEXT, 16> devices{};
  EGLint count = 0;
  if (const auto list = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))) {
    list(devices.size(), devices.data(), &count);
  }
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    if (open(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr))) return;
  }
  if (open(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr))) return;
  throw Error(
      "there is no OpenGL 4.5 through EGL; install a GPU driver, or Mesa (on Debian, libegl-mesa0 and "
      "libgl1-mesa-dri)");
}

bool HeadlessContext::open(void* display) {
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) return false;
  eglBindAPI(EGL_OPENGL_API);
  constexpr std::array wanted{
      EGL_CONTEXT_MAJOR_VERSION,           4,       EGL_CONTEXT_MINOR_VERSION, 5, EGL_CONTEXT_OPENGL_PROFILE_MASK,
      EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) == EGL_FALSE) {
    eglTerminate(display);
    return false;
  }
  display_ = display;
  context_ = context;
  return true;
}

HeadlessContext::~HeadlessContext() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

}  // namespace cellglass
