#include "app/panels/scene/guides.hpp"

#include <format>

#include "app/panels/widgets/widgets.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

void draw_axes(const Context& context, const Camera& camera, ImVec2 origin) {
  constexpr std::array<ImU32, 3> inks{IM_COL32(226, 96, 92, 255), IM_COL32(86, 176, 96, 255),
                                      IM_COL32(84, 146, 240, 255)};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::vector<int> axes{0, 1, 2};
  axes.resize(context.session.box.dimensions);
  std::ranges::sort(axes, std::greater(), [&](int axis) { return camera.back[axis]; });
  std::vector<ImVec2> labelled;
  for (const int axis : axes) {
    const ImVec2 way(static_cast<float>(camera.right[axis]), static_cast<float>(-camera.up[axis]));
    list.AddLine(origin, origin + way * em(1.15F), inks[axis], em(0.11F));
    const ImVec2 tip = origin + way * em(1.15F) + way * em(0.45F) / std::max(std::hypot(way.x, way.y), 0.2F);
    // Of two that would overlap, the nearer keeps its name.
    if (std::ranges::any_of(labelled,
                            [&](ImVec2 other) { return std::hypot(tip.x - other.x, tip.y - other.y) < em(0.8F); }))
      continue;
    labelled.push_back(tip);
    const char* name = std::array{"x", "y", "z"}[axis];
    list.AddText(tip - ImGui::CalcTextSize(name) / 2, inks[axis], name);
  }
}

/// What the trails and arrows stand for; nothing if there are none.
std::vector<std::string> motion_notes(const Context& context) {
  const MotionRequest& motion = context.viewer.appearance.motion;
  const auto sample = [&](Index most) {
    const Index stride = MotionRequest::stride(context.session.particles, most);
    return stride == 1 ? std::string() : std::format(", of 1 particle in {}", with_commas(stride));
  };
  std::vector<std::string> notes;
  if (context.viewer.appearance.isolates_selection()) return notes;
  if (motion.arrow_time > 0)
    notes.push_back(std::format("arrows: velocity × {:g} {}{}", motion.arrow_time, context.session.time_unit,
                                sample(MotionRequest::most_arrows)));
  if (motion.trails)
    notes.push_back(std::format("trails: {} frames{}", MotionMarks::trail_length, sample(MotionRequest::most_trails)));
  return notes;
}

}  // namespace

ScaleBar scale_bar_for(const Camera& camera, float picture_height, float widest) {
  const double per_unit = picture_height * camera.focal.y / (2 * camera.distance);
  const double length = round_down(widest / per_unit);
  return {length, static_cast<float>(length * per_unit)};
}

void draw_guides(Context& context, const Camera& camera, ImVec2 corner, ImVec2 size) {
  if (size.x < em(22) || size.y < em(10)) return;
  const Type small(small_type);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImU32 ink = packed(context.colours.ink, 0.85F);
  const ScaleBar bar = scale_bar_for(camera, size.y, em(5.5F));
  const std::string& unit = context.session.scene.length_unit;
  const std::string label =
      std::format("{:g}{}{}{}", bar.length, unit.empty() ? "" : " ", unit, camera.orthographic ? "" : " at the centre");

  // A 2D scene can fill the corner, so they have a ground of their own.
  const ImVec2 foot(corner.x + em(0.4F), corner.y + size.y - em(0.4F));
  const ImVec2 start = foot + ImVec2(em(4.1F), -em(0.55F));
  const float width = std::max(bar.width, ImGui::CalcTextSize(label.c_str()).x);
  const ImU32 ground = packed(context.colours.panel, 0.6F);
  list.AddCircleFilled(foot + ImVec2(em(1.9F), -em(1.9F)), em(1.9F), ground);
  list.AddRectFilled(start - ImVec2(em(0.25F), em(1.25F)), start + ImVec2(width + em(0.25F), em(0.4F)), ground,
                     em(0.3F));
  draw_axes(context, camera, foot + ImVec2(em(1.9F), -em(1.9F)));
  list.AddRectFilled(start, start + ImVec2(bar.width, em(0.16F)), ink);
  list.AddText(start - ImVec2(0, em(1.05F)), ink, label.c_str());

  ImVec2 line = foot - ImVec2(-em(0.2F), em(4.9F));
  for (const std::string& words : motion_notes(context)) {
    list.AddRectFilled(line - ImVec2(em(0.2F), 0), line + ImGui::CalcTextSize(words.c_str()) + ImVec2(em(0.2F), 0),
                       ground, em(0.2F));
    list.AddText(line, ink, words.c_str());
    line.y -= em();
  }
}

}  // namespace cellglass
