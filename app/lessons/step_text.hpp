// Reads, checks and writes the parts of a lesson's step that need no scene.
#pragma once

#include "app/text/lesson_text.hpp"
#include "engine/io/toml_table.hpp"

namespace cellglass {

inline constexpr std::size_t largest_lesson = 1 << 20;

inline std::vector<std::string> lesson_keys() { return {"version", "title", "description", "unit", "step"}; }
inline std::vector<std::string> set_up_keys() { return {"scene", "set", "ramp", "steps", "study", "cell"}; }

/// Those above, and those of the text.
std::vector<std::string> step_keys();

/// ImGui draws one code point at a time, so a letter and its accent must be one.
std::string composed(const std::string& utf8);

/// It checks only the types, so that the editor can open a step that is unfinished.
StepText read_step_text(const TomlTable& table);

/// Each check runs inside `at_key(key, check)`, and throws InputError. `panels` are those that a step may show.
using AtKey = std::function<void(std::string_view key, const std::function<void()>& check)>;
void check_step_text(const StepText& step, bool is_first, const std::vector<std::string>& panels, const AtKey& at_key);

/// A panel that belongs to no workspace opens over any.
bool can_show(const std::string& workspace, const std::string& panel);

/// From `[[step]]` on.
std::string format_step(const StepText& step);

}  // namespace cellglass
