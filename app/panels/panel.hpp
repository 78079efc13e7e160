// What a panel is. It reads plain data, says what must be gathered for it, and answers the mouse with commands.
#pragma once

#include "app/panels/view_state.hpp"
#include "app/session/data_request.hpp"
#include "app/viewer/viewer_state.hpp"

namespace cellglass {

class SceneRenderer;
class SharedBuffers;
struct Palette;

/// All that a panel is given to draw with.
struct Context {
  const SessionSnapshot& session;
  const ViewerState& viewer;
  ViewState& view;
  std::vector<Command>& commands;  ///< carried out after the frame has been drawn
  SceneRenderer& renderer;
  SharedBuffers& buffers;
  const Palette& colours;
  float supersample;  ///< pixels of the scene for each pixel shown, along a side
  bool transparent;
  bool interactive;       ///< false while drawing a capture
  bool is_still = false;  ///< a capture of one picture, which shows how any animation ends

  void send(Command command) const { commands.push_back(std::move(command)); }
  const Parameter& parameter(std::string_view name) const { return parameter_named(name, viewer, session); }
};

/// To add one, write a function that returns it, and name that function in the list in panels.cpp. The Panels menu
/// then opens it maximised, unless a group in app/workspaces/plans.cpp gives it a place.
struct Panel {
  const char* name;  ///< in lessons, and for --panel
  const char* title;
  const char* help;  ///< the tooltip of its title
  void (*draw)(Context&);
  /// What it needs beyond what every frame gathers.
  DataRequest (*request)(const SessionSnapshot&) = [](const SessionSnapshot&) { return DataRequest(); };
  /// Draws one line of remarks or buttons in what its title row has to spare, which is `room().x`.
  void (*draw_title)(Context&) = nullptr;
  bool scrolls = true;  ///< if it does not fit. False for one that uses the wheel itself

  /// The numbers that it plots; null if it plots none.
  std::string (*csv)(const Context&) = nullptr;
};

}  // namespace cellglass
