#include "app/panels/widgets/widgets.hpp"

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

namespace cellglass {
namespace {

void draw_text(ImVec2 corner, ImU32 ink, std::string_view words) {
  ImGui::GetWindowDrawList()->AddText(corner, ink, std::to_address(words.begin()), std::to_address(words.end()));
}

ImVec2 size_of(std::string_view words) {
  return ImGui::CalcTextSize(std::to_address(words.begin()), std::to_address(words.end()));
}

/// The bar of the slider that is about to be drawn. Its one solid line lies in the padding, below any digit.
void draw_slider_bar(double value, const SliderScale& scale) {
  const auto [low, high] = scale.range;
  const double along = scale.logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
  const float share = along > 0 ? static_cast<float>(std::min(along, 1.0)) : 0;
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 end = corner + ImVec2(ImGui::CalcItemWidth(), ImGui::GetFrameHeight());
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_FrameBg), style.FrameRounding);
  const float filled = std::round(std::lerp(corner.x + em(0.25F), end.x, share));
  for (const auto& [top, opacity] : {std::pair{corner.y, 0.2F}, {end.y - std::round(em(0.11F)), 1.0F}}) {
    list.PushClipRect({corner.x, top}, {filled, end.y}, true);
    list.AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_CheckMark, opacity), style.FrameRounding);
    list.PopClipRect();
  }
}

std::optional<double> edit_number(Context& context, const Parameter& parameter) {
  auto& held = context.view.held_slider;
  double value = held && held->first == parameter.name ? held->second : parameter.value;
  Range range = parameter.slider;
  if (parameter.name == "particles") range.high = context.session.machine.most_particles_to_explore();
  const bool whole = parameter.kind == Parameter::Kind::integer;
  const std::string format = std::string(whole ? "%.0f " : "%.4g ") + parameter.unit;
  const bool spans_decades = range.low > 0 && range.high / range.low > 80;
  const bool moved = slider("##value", value, {range, format, spans_decades, false}, parameter.help);
  if (whole) value = std::round(value);
  if (!context.interactive) return std::nullopt;

  // What is half typed, restarts the scene or resizes the very slider waits until the slider is let go.
  const bool waits = parameter.restarts || parameter.name == "scale" || ImGui::GetIO().WantTextInput;
  if (moved && !waits) return value;
  if (moved) held = {parameter.name, value};
  if (!held || held->first != parameter.name || ImGui::IsItemActive()) return std::nullopt;
  held.reset();
  return value;
}

}  // namespace

void text(std::string_view words) {
  const ImGuiWindowTempData& layout = ImGui::GetCurrentWindowRead()->DC;
  ImGui::TextUnformatted(shaped(words, ImGui::CalcWrapWidthForPos(layout.CursorPos, layout.TextWrapPos)).c_str());
}

void muted(std::string_view words) {
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  text(words);
  ImGui::PopStyleColor();
}

void heading(std::string_view words) {
  const Type bold(1, true);
  text(words);
}

void paragraph(std::string_view words) {
  ImGui::PushTextWrapPos(0);
  text(words);
  ImGui::PopTextWrapPos();
}

void coloured_paragraph(std::string_view words, glm::vec4 colour) {
  ImGui::PushStyleColor(ImGuiCol_Text, vec(colour));
  paragraph(words);
  ImGui::PopStyleColor();
}

void note(std::string_view words) {
  const Type small(small_type);
  ImGui::PushTextWrapPos(0);
  muted(words);
  ImGui::PopTextWrapPos();
}

void tooltip(std::string_view words) {
  if (words.empty() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(22));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool button(const char* label, std::string_view help, bool lit) {
  ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetStyleColorVec4(lit ? ImGuiCol_ButtonActive : ImGuiCol_Button));
  const bool pressed = ImGui::Button(label);
  ImGui::PopStyleColor();
  tooltip(help);
  return pressed;
}

bool checkbox(const char* label, bool& value, std::string_view help) {
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, std::max(std::round(em(0.06F)), 1.0F));
  ImGui::PushStyleColor(ImGuiCol_Border, ImGui::GetColorU32(value ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled, 0.7F));
  const bool changed = ImGui::Checkbox(label, &value);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  tooltip(help);
  return changed;
}

bool slider(const char* id, double& value, const SliderScale& scale, std::string_view help) {
  if (ImGui::GetCurrentWindowRead()->SkipItems) return false;
  const bool can_be_typed = scale.format.find('%') != std::string::npos;
  const ImGuiSliderFlags flags = (scale.logarithmic ? ImGuiSliderFlags_Logarithmic : 0) |
                                 (scale.clamps ? ImGuiSliderFlags_AlwaysClamp : 0) |
                                 (can_be_typed ? 0 : ImGuiSliderFlags_NoInput);
  if (!ImGui::TempInputIsActive(ImGui::GetID(id))) draw_slider_bar(value, scale);
  const ImU32 touched = ImGui::GetColorU32(ImGuiCol_Text, 0.07F);
  for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive})
    ImGui::PushStyleColor(part, ImU32{});
  for (const ImGuiCol part : {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}) ImGui::PushStyleColor(part, touched);
  const bool moved = ImGui::SliderScalar(id, ImGuiDataType_Double, &value, &scale.range.low, &scale.range.high,
                                         scale.format.c_str(), flags);
  ImGui::PopStyleColor(5);
  tooltip(can_be_typed ? std::format("{} Ctrl-click to type a value.", help) : help);
  return moved;
}

bool text_field(const char* id, std::string& value, const char* hint, std::string_view help) {
  const bool entered = ImGui::InputTextWithHint(id, hint, &value, ImGuiInputTextFlags_EnterReturnsTrue);
  tooltip(help);
  return entered;
}

bool choose(const char* id, int& index, const std::vector<std::string>& choices, std::string_view help) {
  const int before = index;
  if (ImGui::BeginCombo(id, choices[index].c_str(), ImGuiComboFlags_HeightLargest)) {
    for (int k = 0; k < std::ssize(choices); ++k) {
      if (ImGui::Selectable(choices[k].c_str(), k == index)) index = k;
    }
    ImGui::EndCombo();
  }
  tooltip(help);
  return index != before;
}

void flow(float width) {
  ImGui::SameLine();
  if (room().x < width) ImGui::NewLine();
}

void figures(std::initializer_list<Figure> row) {
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float pitch = std::min(room().x / static_cast<float>(row.size()), em(7.5F));
  for (const Figure& figure : row) {
    ImGui::SetCursorScreenPos(start + ImVec2(pitch * static_cast<float>(&figure - row.begin()), 0));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({pitch - 2, em(1.95F)});
    tooltip(figure.help);
    {
      const Type large(1.18F, true);
      draw_text(corner - ImVec2(0, em(0.08F)), ImGui::GetColorU32(ImGuiCol_Text), figure.value);
    }
    const Type small(small_type);
    draw_text(corner + ImVec2(0, em(1.02F)), ImGui::GetColorU32(ImGuiCol_TextDisabled), figure.label);
  }
}

std::optional<double> edit_parameter(Context& context, const Parameter& parameter, float width) {
  ImGui::PushID(parameter.name.c_str());
  std::string label = parameter.name;
  std::ranges::replace(label, '_', ' ');
  if (width == 0) {
    const float column = ImGui::GetCursorPosX() + std::min(em(6.1F), room().x / 2);
    ImGui::AlignTextToFramePadding();
    muted(label);
    ImGui::SameLine();
    ImGui::SetCursorPosX(column);
  }
  ImGui::SetNextItemWidth(width == 0 ? room().x : width);

  std::optional<double> value;
  if (parameter.kind == Parameter::Kind::flag) {
    bool on = parameter.value != 0;
    if (checkbox(width == 0 ? "##flag" : label.c_str(), on, parameter.help)) value = on ? 1 : 0;
  } else if (parameter.kind == Parameter::Kind::choice) {
    int index = static_cast<int>(parameter.value);
    if (choose("##choice", index, parameter.choices, parameter.help)) value = index;
  } else {
    value = edit_number(context, parameter);
  }
  remember_place(context, parameter.name);
  ImGui::PopID();
  return value;
}

void parameter_control(Context& context, std::string_view name, float width) {
  std::string& dragged = context.view.dragged_slider;
  if (const auto value = edit_parameter(context, context.parameter(name), width)) {
    context.send(command::Set{.name = std::string(name), .value = *value, .continues = dragged == name});
    dragged = name;
  }
  if (context.interactive && !ImGui::IsAnyItemActive()) dragged.clear();
}

void send_choice(Context& context, const std::string& name, std::string_view choice) {
  Settings scratch;
  scratch.declare(context.parameter(name));
  scratch.set(name, choice);
  context.send(command::Set{name, scratch.get(name)});
}

bool number_box(ImVec2 corner, ImVec2 size, std::string_view number, ImU32 fill, ImU32 ink) {
  ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + size - ImVec2(1, 1), fill, em(0.12F));
  const float fit = std::min(1.0F, (size.x - 3) / std::max(size_of(number).x, 1.0F));
  const Type fitted(std::max(fit * ImGui::GetFontSize() / em(), 0.3F));
  draw_text(corner + (size - size_of(number)) / 2 - ImVec2(0.5F, 0.5F), ink, number);
  return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(corner, corner + size);
}

void colour_bar(ImVec2 corner, float width, const ColourMap& map, std::string_view label, Range range, ImU32 ink) {
  const Type small(small_type);
  const std::string low = compact(range.low);
  const std::string high = compact(range.high);
  draw_text(corner, ink, label);
  const ImVec2 start = corner + ImVec2(0, em(1.1F));
  draw_text(start - ImVec2(0, em(0.22F)), ink, low);
  const ImVec2 bar = start + ImVec2(size_of(low).x + em(0.25F), 0);
  const float part = (width - em(0.5F) - size_of(low).x - size_of(high).x) / 9;
  for (std::size_t k = 0; k < 9; ++k) {
    const ImVec2 left = bar + ImVec2(part * static_cast<float>(k), 0);
    ImGui::GetWindowDrawList()->AddRectFilledMultiColor(left, left + ImVec2(part, em(0.45F)), packed(map[k]),
                                                        packed(map[k + 1]), packed(map[k + 1]), packed(map[k]));
  }
  draw_text(bar + ImVec2(9 * part + em(0.25F), -em(0.22F)), ink, high);
}

void remember_place(Context& context, const std::string& name) {
  context.view.places[name] = {ImGui::GetItemRectMin(), ImGui::GetItemRectSize()};
}

bool csv_button(Context& context, std::string_view help) {
  if (!context.interactive) {
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
    return false;
  }
  const bool pressed = button("CSV", help);
  remember_place(context, "CSV");
  return pressed;
}

void request_capture(Context& context, command::Capture::Action action) {
  context.send(command::Capture{action, context.view.capture});
  if (action != command::Capture::Action::stop) context.view.capture.replace = false;
}

void toggle_recording(Context& context) {
  using enum command::Capture::Action;
  request_capture(context, context.viewer.capture_progress ? stop : start);
}

std::string speed_unit(const SessionSnapshot& session) {
  const std::string& length = session.scene.length_unit;
  return length.empty() ? "" : length + "/" + session.time_unit;
}

std::string with_unit(std::string_view name, std::string_view unit) {
  return unit.empty() ? std::string(name) : std::format("{} ({})", name, unit);
}

}  // namespace cellglass
