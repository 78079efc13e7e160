// The sheet of shortcuts, and what each key does.
#include "app/panels/layout/keys.hpp"

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

struct Shortcut {
  ImGuiKey key;  ///< none for what the mouse does
  const char* name;
  const char* effect;
  void (*act)(Session&, ViewState&) = nullptr;
};

void turn_page(Session& session, ViewState& view, int pages) {
  if (view.lesson) view.lesson->go_to(view.lesson->index() + pages, session);
}

using Action = CaptureState::Action;

constexpr Shortcut shortcuts[] = {
    {ImGuiKey_Space, "Space", "play or pause", [](Session& s, ViewState&) { s.playing = !s.playing; }},
    {ImGuiKey_Period, "full stop", "one step", [](Session& s, ViewState&) { s.step(); }},
    {ImGuiKey_K, "K", "one kernel", [](Session& s, ViewState& v) { s.step_kernel(), v.tab = "step"; }},
    {ImGuiKey_R, "R", "reset", [](Session& s, ViewState&) { s.reset(); }},
    {ImGuiKey_P, "P", "save a PNG", [](Session&, ViewState& v) { v.capture.requested = Action::still; }},
    {ImGuiKey_V, "V", "start or stop a clip",
     [](Session&, ViewState& v) { v.capture.requested = v.capture.progress ? Action::stop : Action::start; }},
    {ImGuiKey_PageDown, "Page Down", "next step of a lesson", [](Session& s, ViewState& v) { turn_page(s, v, 1); }},
    {ImGuiKey_PageUp, "Page Up", "the step before", [](Session& s, ViewState& v) { turn_page(s, v, -1); }},
    {ImGuiKey_F11, "F11", "present, full screen",
     [](Session&, ViewState& v) { v.show_controls = std::exchange(v.presenting, !v.presenting); }},
    {ImGuiKey_C, "C", "show or hide the controls", [](Session&, ViewState& v) { v.show_controls = !v.show_controls; }},
    {ImGuiKey_Escape, "Esc", "select nothing", [](Session& s, ViewState&) { s.set("selected", -1); }},
    {ImGuiKey_None, "?", "this sheet"},
    {ImGuiKey_None, "click", "select a particle"},
    {ImGuiKey_None, "drag", "orbit, or use the tool"},
    {ImGuiKey_None, "Shift-drag", "pan"},
    {ImGuiKey_None, "wheel", "zoom"}};

}  // namespace

void handle_keys(Session& session, ViewState& view) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || io.KeyCtrl || io.KeyAlt) return;
  for (const Shortcut& shortcut : shortcuts) {
    const bool repeats = shortcut.key == ImGuiKey_Period || shortcut.key == ImGuiKey_K;
    if (shortcut.act != nullptr && ImGui::IsKeyPressed(shortcut.key, repeats))
      session.post([&session, &view, act = shortcut.act] { act(session, view); });
  }
  if (io.InputQueueCharacters.contains('?')) view.tab = view.tab == "keys" ? "" : "keys";
}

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

}  // namespace cellglass
