// The list of panels, and what each is given to draw with.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace cellglass {

class SceneRenderer;
class Session;
struct Palette;
struct ViewState;

struct Context {
  Session& session;
  ViewState& view;
  SceneRenderer& renderer;
  const Palette& colours;
  float supersample;  ///< pixels of the scene for each pixel shown, along a side
  bool transparent;
  bool interactive;  ///< false while drawing a capture
};

struct Panel {
  const char* name;  ///< in lessons, and for --panel
  const char* title;
  const char* help;
  void (*draw)(Context&);
};

/// Those that are always on show: scene, controls, bins, counts and timings.
std::span<const Panel> fixed_panels();
/// Those that share the tabbed area.
std::span<const Panel> tab_panels();
bool is_tab(std::string_view name);
std::vector<std::string> panel_names();
/// Throws InputError for an unknown name.
const Panel& panel_named(std::string_view name);

/// The whole window.
void draw_layout(Context& context);
/// One panel, filling the window.
void draw_alone(Context& context, const Panel& panel);

// Parts of the layout and of other panels, each in a file of its own.
void draw_status_bar(Context& context);
/// These two draw at the cursor, and return the height that they take, which is 0 if they have nothing to say.
float draw_banner(Context& context, float width);
float caption_height(Context& context, float width);
void draw_caption(Context& context);
void draw_slot_table(Context& context);
void draw_curve_key(Context& context);
void draw_blocks_view(Context& context);
void draw_verlet_view(Context& context);

}  // namespace cellglass
