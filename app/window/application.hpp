// The viewer joined to OpenGL and to the panels: what the window, `record` and the benchmarks all draw.
#pragma once

#include "app/panels/panels.hpp"
#include "app/panels/view_state.hpp"
#include "app/render/shared_buffers.hpp"
#include "app/viewer/viewer.hpp"

namespace cellglass {

/// It needs a current GL context.
struct Application {
  SharedBuffers buffers;
  Viewer viewer;
  ViewState view;
  /// What is drawn in each frame, and so has its data gathered. Null stands for the whole layout.
  std::vector<const Panel*> shown{nullptr};

  Application(Scene scene, const Machine& machine, bool try_interop = true, ViewerOptions options = {});
  /// The viewer's, with the layout that the person chose, and not a lesson's.
  Preferences preferences() const;
};

}  // namespace cellglass
