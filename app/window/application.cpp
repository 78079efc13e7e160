#include "app/window/application.hpp"

namespace cellglass {
namespace {

ViewerOptions drawn_into(SharedBuffers& buffers, ViewerOptions options) {
  options.target = &buffers;
  options.panels = panel_names();
  return options;
}

}  // namespace

Application::Application(Scene scene, const Machine& machine, bool try_interop, ViewerOptions options)
    : buffers(machine.options, try_interop),
      viewer(std::move(scene), machine, drawn_into(buffers, std::move(options))) {
  viewer.request = [this] {
    follow_viewer(view, viewer.state());
    DataRequest wanted;
    for (const Panel* alone : shown) wanted |= request_of(view, viewer.snapshot(), viewer.state(), alone);
    return wanted;
  };
}

}  // namespace cellglass
