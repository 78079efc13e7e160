#include "app/panels/widgets/fills.hpp"

#include <algorithm>
#include <cstring>

namespace cellglass {
namespace {

/// In pixels of the framebuffer, from its bottom left.
struct Area {
  GLint left, bottom, right, top;

  Area(ImVec2 top_left, ImVec2 bottom_right) {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 low = ImVec2(top_left.x, io.DisplaySize.y - bottom_right.y) * io.DisplayFramebufferScale;
    const ImVec2 high = ImVec2(bottom_right.x, io.DisplaySize.y - top_left.y) * io.DisplayFramebufferScale;
    left = static_cast<GLint>(std::lround(low.x));
    bottom = static_cast<GLint>(std::lround(low.y));
    right = static_cast<GLint>(std::lround(high.x));
    top = static_cast<GLint>(std::lround(high.y));
  }

  Size size() const { return {right - left, top - bottom}; }
  void scissor() const { glScissor(left, bottom, std::max(right - left, 0), std::max(top - bottom, 0)); }
};

/// Runs `command()` at this point of the window's drawing. ImGui sets the scissor again for whatever follows.
template <class Command>
void add_gl_command(Command command) {
  ImGui::GetWindowDrawList()->AddCallback(
      [](const ImDrawList* /*list*/, const ImDrawCmd* drawn) {
        alignas(Command) std::byte copy[sizeof(Command)];
        (*static_cast<const Command*>(std::memcpy(copy, drawn->UserCallbackData, sizeof copy)))();
      },
      &command, sizeof command);
}

/// A figure is read from the draw lists, and would lack whatever went straight to OpenGL.
bool is_for_a_figure() { return !ImGui::GetStyle().AntiAliasedFill; }

}  // namespace

void add_panel_background(ImVec2 top_left, ImVec2 bottom_right, glm::vec4 colour, float rounding) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 fill = ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 1});
  if (is_for_a_figure()) return list.AddRectFilled(top_left, bottom_right, fill, rounding);
  const float band = std::min(2 * std::ceil(rounding) + 2, bottom_right.y - top_left.y);
  list.AddRectFilled(top_left, {bottom_right.x, top_left.y + band}, fill, rounding, ImDrawFlags_RoundCornersTop);
  list.AddRectFilled({top_left.x, bottom_right.y - band}, bottom_right, fill, rounding, ImDrawFlags_RoundCornersBottom);
  add_gl_command([colour, area = Area(top_left + ImVec2(0, band / 2), bottom_right - ImVec2(0, band / 2))] {
    area.scissor();
    glClearBufferfv(GL_COLOR, 0, &colour.r);
  });
}

void add_premultiplied_image(const Target& image, ImVec2 top_left, ImVec2 bottom_right, bool is_opaque) {
  if (const Area area(top_left, bottom_right); is_opaque && area.size() == image.size && !is_for_a_figure()) {
    return add_gl_command([area, source = image.framebuffer.name()] {
      area.scissor();
      glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
      glBlitFramebuffer(0, 0, area.size().width, area.size().height, area.left, area.bottom, area.right, area.top,
                        GL_COLOR_BUFFER_BIT, GL_NEAREST);
    });
  }
  ImDrawList& list = *ImGui::GetWindowDrawList();
  add_gl_command([] { glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA); });
  list.AddImage(image.texture.name(), top_left, bottom_right, {0, 1}, {1, 0});
  list.AddCallback(ImDrawCallback_ResetRenderState, nullptr);
}

}  // namespace cellglass
