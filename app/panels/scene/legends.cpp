#include "app/panels/scene/legends.hpp"

#include "app/panels/scene/scene_labels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

void draw_selection_legend(Context& context, ImVec2 corner) {
  const Selection& selection = context.session.seen.summary.selection;
  if (selection.index == no_index) return;
  const Tally tally = selection.tally;
  const StructureInfo& structure = context.session.structure;
  const std::string visited = structure.loop_visits_cells ? std::format("cells visited: {}", selection.cells_visited)
                              : structure.has_cells       ? "no cells visited: it reads its list"
                                                          : "this structure has no cells";
  const std::array<std::pair<glm::vec4, std::string>, 4> lines{
      {{{1, 0.85, 0.3, 1}, std::format("id {}, at index {} in memory", selection.id, selection.index)},
       {context.colours.accent, std::format("neighbours: {}", with_commas(tally.neighbours))},
       {context.colours.reject,
        std::format("rejected: {} of {} candidates", with_commas(tally.candidates - tally.neighbours),
                    with_commas(tally.candidates))},
       {context.colours.muted, visited}}};
  ImDrawList& list = *ImGui::GetWindowDrawList();
  float width = 0;
  for (const auto& line : lines) width = std::max(width, ImGui::CalcTextSize(line.second.c_str()).x);
  list.AddRectFilled(corner - ImVec2(em(0.3F), em(0.2F)), corner + ImVec2(width + em(1.3F), em(4.3F)),
                     packed(context.colours.panel, 0.8F), em(0.3F));
  for (const auto& [colour, words] : lines) {
    list.AddCircleFilled(corner + ImVec2(em(0.35F), em(0.52F)), em(0.26F), packed(colour));
    list.AddText(corner + ImVec2(em(0.9F), 0), packed(context.colours.ink), words.c_str());
    corner.y += em();
  }
}

}  // namespace

void draw_legends(Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size) {
  if (appearance.has_selection) return draw_selection_legend(context, corner + ImVec2(em(0.7F), em(0.5F)));
  const ImU32 ink = packed(context.colours.muted);
  const float width = std::min(em(7.5F), size.x / 3);
  const float y = corner.y + size.y - em(2.1F);
  const std::string speed = speed_unit(context.session);

  const auto legend = [&](float x, const ColourMap& map, const std::string& label, Range range) {
    const ImVec2 margin(em(0.3F), em(0.1F));
    ImGui::GetWindowDrawList()->AddRectFilled(ImVec2(x, y) - margin, ImVec2(x + width, y + em(1.75F)) + margin,
                                              packed(context.colours.panel, 0.85F), em(0.3F));
    colour_bar({x, y}, width, map, label, range, ink);
  };

  const std::string& colour = appearance.colour_name;
  if (appearance.is_categorical()) {
    const Type small(small_type);
    ImGui::GetWindowDrawList()->AddText({corner.x + em(0.6F), y + em(0.7F)}, ink, ("coloured by " + colour).c_str());
  } else {
    const std::string label = appearance.colour == ColourBy::speed   ? with_unit(colour, speed)
                              : appearance.colour == ColourBy::index ? "index in memory"
                                                                     : with_unit(colour, appearance.colour_unit);
    legend(corner.x + em(0.6F), particle_map(appearance), label, appearance.particle_range);
  }
  if (!appearance.shows_slice()) return;
  const std::array<std::string, 3> fields{"number density", with_unit("mean speed", speed), "velocity variance"};
  legend(corner.x + size.x - width - em(0.6F), cell_map(),
         appearance.shows_field() ? fields[static_cast<int>(appearance.overlay) - static_cast<int>(Overlay::density)]
                                  : "particles in the cell",
         appearance.shows_field() ? appearance.field_range : appearance.occupancy_range);
}

}  // namespace cellglass
