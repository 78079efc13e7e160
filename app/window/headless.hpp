// An OpenGL 4.5 context with no display, through EGL. It is current for as long as it lives.
#pragma once

namespace cellglass {

class HeadlessContext {
 public:
  /// Takes a GPU if there is one, and otherwise Mesa's software renderer. Throws Error, with a remedy, if neither
  /// works.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace cellglass
