// The sheet of shortcuts, and what each key does.
#include "app/panels/layout/keys.hpp"

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

struct Shortcut {
  ImGuiKeyChord key;  ///< none for what the mouse does
  const char* name;
  const char* effect;
  void (*act)(Context&) = nullptr;
};

void step_one_kernel(Context& context) {
  context.send(command::StepKernel());
  context.view.tab = "step";
}

constexpr Shortcut shortcuts[] = {
    {ImGuiKey_Space, "Space", "play or pause", [](Context& c) { c.send(command::Play{!c.session.playing}); }},
    {ImGuiKey_Period, "full stop", "one step", [](Context& c) { c.send(command::Step()); }},
    {ImGuiKey_K, "K", "one kernel", step_one_kernel},
    {ImGuiKey_R, "R", "reset", [](Context& c) { c.send(command::Reset()); }},
    {ImGuiMod_Ctrl | ImGuiKey_Z, "Ctrl+Z", "undo a parameter change", [](Context& c) { c.send(command::Undo()); }},
    {ImGuiMod_Ctrl | ImGuiKey_Y, "Ctrl+Y", "redo it", [](Context& c) { c.send(command::Redo()); }},
    {ImGuiKey_P, "P", "save a PNG", [](Context& c) { request_capture(c, command::Capture::Action::still); }},
    {ImGuiKey_V, "V", "start or stop a clip", toggle_recording},
    {ImGuiKey_PageDown, "Page Down", "next step of a lesson", [](Context& c) { c.send(command::TurnLessonPage{1}); }},
    {ImGuiKey_PageUp, "Page Up", "the step before", [](Context& c) { c.send(command::TurnLessonPage{-1}); }},
    {ImGuiKey_F11, "F11", "present, full screen",
     [](Context& c) { c.view.show_controls = std::exchange(c.view.presenting, !c.view.presenting); }},
    {ImGuiKey_C, "C", "show or hide the controls", [](Context& c) { c.view.show_controls = !c.view.show_controls; }},
    {ImGuiKey_Escape, "Esc", "select nothing", [](Context& c) { c.send(command::Set{"selected", -1}); }},
    {ImGuiKey_None, "?", "this sheet"},
    {ImGuiKey_None, "click", "select a particle"},
    {ImGuiKey_None, "drag", "orbit, or use the tool"},
    {ImGuiKey_None, "Shift-drag", "pan"},
    {ImGuiKey_None, "wheel", "zoom"}};

void draw_keys(Context& /*context*/) {
  if (!ImGui::BeginTable("keys", 4, ImGuiTableFlags_SizingStretchProp)) return;
  for (const Shortcut& shortcut : shortcuts) {
    ImGui::TableNextColumn();
    heading(shortcut.name);
    ImGui::TableNextColumn();
    muted(shortcut.effect);
  }
  ImGui::EndTable();
}

}  // namespace

void handle_keys(Context& context) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || io.KeyAlt) return;
  for (const Shortcut& shortcut : shortcuts) {
    const auto key = static_cast<ImGuiKey>(shortcut.key & ~ImGuiMod_Ctrl);
    const bool needs_ctrl = key != shortcut.key;
    const bool repeats = key == ImGuiKey_Period || key == ImGuiKey_K;
    if (shortcut.act != nullptr && io.KeyCtrl == needs_ctrl && ImGui::IsKeyPressed(key, repeats)) shortcut.act(context);
  }
  if (io.InputQueueCharacters.contains('?')) context.view.tab = context.view.tab == "keys" ? "" : "keys";
}

Panel keys_panel() {
  return {.name = "keys", .title = "?", .help = "Keyboard and mouse shortcuts.", .draw = draw_keys};
}

}  // namespace cellglass
