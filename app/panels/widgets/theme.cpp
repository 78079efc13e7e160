#include "app/panels/widgets/theme.hpp"

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void colour_imgui(const Palette& p) {
  const auto set = [](std::initializer_list<ImGuiCol> parts, glm::vec4 colour, float alpha = 1) {
    for (const ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = vec(colour, alpha);
  };
  set({ImGuiCol_Text, ImGuiCol_InputTextCursor}, p.ink);
  set({ImGuiCol_TextDisabled}, p.muted);
  set({ImGuiCol_WindowBg}, p.window);
  set({ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg, ImGuiCol_TableHeaderBg, ImGuiCol_BorderShadow}, p.panel, 0);
  set({ImGuiCol_PopupBg, ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header}, p.field);
  set({ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered},
      p.field_hovered);
  set({ImGuiCol_ScrollbarGrab}, p.muted, 0.35F);
  set({ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive}, p.muted, 0.7F);
  set({ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong}, p.border);
  set({ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavCursor}, p.accent);
  set({ImGuiCol_SliderGrab, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg}, p.accent, 0.45F);
  set({ImGuiCol_SliderGrabActive}, p.accent, 0.7F);
}

void style_implot(const Palette& p, float scale) {
  ImPlotStyle& style = ImPlot::GetStyle();
  style.PlotPadding = ImVec2(3, 3) * scale;
  style.LabelPadding = ImVec2(3, 1) * scale;
  style.LegendPadding = style.LegendInnerPadding = ImVec2(4, 2) * scale;
  style.PlotMinSize = {10, 10};
  style.PlotBorderSize = style.MinorAlpha = 0;
  style.MajorTickLen = style.MinorTickLen = {0, 0};
  style.LineWeight = 1.8F * scale;
  style.MarkerSize = 3.5F * scale;
  style.Colors[ImPlotCol_FrameBg] = style.Colors[ImPlotCol_LegendBorder] = {};
  style.Colors[ImPlotCol_PlotBg] = vec(p.field, 0.4F);
  style.Colors[ImPlotCol_LegendBg] = vec(p.panel, 0.7F);
  style.Colors[ImPlotCol_AxisText] = vec(p.muted);
  style.Colors[ImPlotCol_AxisGrid] = vec(p.muted, 0.14F);
}

}  // namespace

void apply_theme(const Palette& colours, float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style = ImGuiStyle();
  style.WindowPadding = {9, 6};
  style.FramePadding = {6, 2};
  style.ItemSpacing = {7, 3};
  style.CellPadding = {4, 0};
  style.WindowBorderSize = 0;
  style.ChildRounding = style.PopupRounding = 5;
  style.FrameRounding = style.GrabRounding = 3;
  style.GrabMinSize = 8;
  style.ScrollbarSize = 9;
  style.ScaleAllSizes(scale);
  style.FontSizeBase = std::round(17 * scale);
  ImGui::GetIO().ConfigInputTextCursorBlink = false;  // a paused window would have to keep drawing
  colour_imgui(colours);
  style_implot(colours, scale);
}

}  // namespace cellglass
