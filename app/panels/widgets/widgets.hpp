// Small pieces that the panels share. All text goes through these unformatted, so a person's text stays text.
#pragma once

#include <imgui.h>
#include <implot.h>

#include <format>

#include "app/panels/panel.hpp"
#include "app/panels/widgets/fills.hpp"
#include "app/panels/widgets/shaping.hpp"
#include "app/render/palette.hpp"
#include "app/session/measurements.hpp"
#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

inline ImVec4 vec(glm::vec4 colour, float alpha = 1) { return {colour.r, colour.g, colour.b, colour.a * alpha}; }
inline ImU32 packed(glm::vec4 colour, float alpha = 1) { return ImGui::ColorConvertFloat4ToU32(vec(colour, alpha)); }
/// Lengths in the layout are multiples of the present type's height, so everything scales together.
inline float em(float count = 1) { return count * ImGui::GetStyle().FontSizeBase; }
inline ImVec2 room() { return ImGui::GetContentRegionAvail(); }

/// Another weight of the type, and a multiple of its size, until the end of the scope.
class Type {
 public:
  explicit Type(float size, bool bold = false) {
    ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[bold ? 1 : 0], std::round(em(size)));
  }
  Type(const Type&) = delete;
  Type& operator=(const Type&) = delete;
  ~Type() { ImGui::PopFont(); }
};
inline constexpr float small_type = 0.86F;

/// A part of a panel that lays out, clips and scrolls by itself, until the end of the scope.
class Region {
 public:
  Region(const char* id, ImVec2 size, ImGuiWindowFlags flags = 0) {
    ImGui::BeginChild(id, size, ImGuiChildFlags_None, flags);
  }
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region() { ImGui::EndChild(); }
};
inline constexpr ImGuiWindowFlags no_scrolling = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

void text(std::string_view words);
void muted(std::string_view words);
void heading(std::string_view words);
/// These two wrap.
void paragraph(std::string_view words);
void coloured_paragraph(std::string_view words, glm::vec4 colour);
/// Muted, small and wrapped.
void note(std::string_view words);
/// For the item just drawn.
void tooltip(std::string_view words);
/// Notes where the item just drawn is, in ViewState::places.
void remember_place(Context& context, const std::string& name);
bool button(const char* label, std::string_view help, bool lit = false);
bool checkbox(const char* label, bool& value, std::string_view help);
bool text_field(const char* id, std::string& value, const char* hint, std::string_view help);
bool choose(const char* id, int& index, const std::vector<std::string>& choices, std::string_view help);

/// How a slider lays its values out, and how it words them.
struct SliderScale {
  Range range;
  std::string format = "%.4g";  ///< as for printf, of a double. Words with no % in them cannot be typed over
  bool logarithmic = false;
  bool clamps = true;  ///< whether a typed value must lie in the range too
};
/// A bar that fills up to the value, behind its digits. It is as wide as ImGui::SetNextItemWidth() says.
bool slider(const char* id, double& value, const SliderScale& scale, std::string_view help);
/// The same for a float or for whole numbers.
template <class Number>
bool slider(const char* id, Number& value, const SliderScale& scale, std::string_view help) {
  auto real = static_cast<double>(value);
  if (!slider(id, real, scale, help)) return false;
  const auto moved = static_cast<Number>(std::is_integral_v<Number> ? std::round(real) : real);
  return std::exchange(value, moved) != moved;
}

/// A paused window draws only when something happens. A panel calls this in every frame of an animation but the last.
inline void keep_drawing(Context& context) { context.view.is_animating = true; }

/// Stays on this line if something this wide still fits.
void flow(float width);

struct Figure {
  std::string value;
  const char* label;
  const char* help;
};
/// A row of large numbers, each with a label beneath.
void figures(std::initializer_list<Figure> row);

/// The control that a parameter's declaration calls for, `width` wide, or with its name in front if `width` is 0.
void parameter_control(Context& context, std::string_view name, float width = 0);
/// Sets a parameter to one of its choices.
void send_choice(Context& context, const std::string& name, std::string_view choice);
/// The new value, if the person has changed it.
std::optional<double> edit_parameter(Context& context, const Parameter& parameter, float width = 0);

/// A box with a number in it, shrunk to fit if need be. True if the mouse is over it.
bool number_box(ImVec2 corner, ImVec2 size, std::string_view number, ImU32 fill, ImU32 ink);
void colour_bar(ImVec2 corner, float width, const ColourMap& map, std::string_view label, Range range, ImU32 ink);

bool csv_button(Context& context, std::string_view help);
/// Sends the Capture tab's form. Its leave to replace a file holds only once.
void request_capture(Context& context, command::Capture::Action action);
/// Starts a clip, or stops the one that is being recorded.
void toggle_recording(Context& context);
/// "x (σ)", or "x" if there is no unit.
std::string with_unit(std::string_view name, std::string_view unit);

/// Such as "σ/τ"; empty if lengths have no unit.
std::string speed_unit(const SessionSnapshot& session);

}  // namespace cellglass
