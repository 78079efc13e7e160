#include "app/window/application.hpp"

#include "app/panels/layout/workspaces.hpp"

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
  view.layout = viewer.state().preferences.layout;
  view.show_controls = viewer.state().preferences.settings.get<bool>("show_controls");
  viewer.request = [this] {
    follow_viewer(view, viewer.state());
    DataRequest wanted;
    for (const Panel* alone : shown) wanted |= request_of(view, viewer.snapshot(), viewer.state(), alone);
    return wanted;
  };
}

Preferences Application::preferences() const {
  Arrangement own = view;  // NOLINT(cppcoreguidelines-slicing): only that part is wanted
  leave_lesson_layout(own);
  Preferences preferences = viewer.state().preferences;
  preferences.layout = own.layout;
  preferences.settings.set("show_controls", own.show_controls ? 1.0 : 0.0);
  return preferences;
}

}  // namespace cellglass
