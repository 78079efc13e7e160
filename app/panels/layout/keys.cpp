#include "app/panels/layout/keys.hpp"

#include "app/panels/browse/actions.hpp"

namespace cellglass {

void handle_keys(Context& context) {
  const ImGuiIO& io = ImGui::GetIO();
  if (io.WantTextInput || io.KeyAlt) return;
  for (const Action& action : standing_actions()) {
    const auto key = static_cast<ImGuiKey>(action.key.chord & ~ImGuiMod_Ctrl);
    const bool needs_ctrl = key != action.key.chord;
    const bool is_pressed =
        key != ImGuiKey_None && io.KeyCtrl == needs_ctrl && ImGui::IsKeyPressed(key, action.key.repeats);
    if (is_pressed || (action.key.character != 0 && io.InputQueueCharacters.contains(action.key.character)))
      action.run(context);
  }
}

}  // namespace cellglass
