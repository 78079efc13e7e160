#include "app/panels/scene/legends.hpp"

#include "app/panels/explore/picked.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/scene/lab_marks.hpp"
#include "app/panels/scene/scene_labels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/scene_renderer.hpp"

namespace cellglass {
namespace {

struct CardLine {
  std::string words;
  std::optional<glm::vec4> dot;
};

void draw_isolate_toggle(Context& context, ImVec2 corner, ImVec2 size) {
  ImGui::SetCursorScreenPos(corner);
  const Region over_the_picture("isolate", size, no_scrolling);
  const Type small(small_type);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.3F), 0});
  const bool on = context.viewer.display.get<bool>("isolate");
  if (button("isolate", "Fade all but what is selected or pinned. Esc lets go of it.", on))
    context.send(command::Set{"isolate", on ? 0.0 : 1.0});
  remember_place(context, "isolate toggle");
  ImGui::PopStyleVar();
}

/// Its first line is a heading. Returns its height.
float draw_card(Context& context, ImVec2 corner, const std::vector<CardLine>& lines, bool has_toggle) {
  if (lines.empty()) return 0;
  const ImVec2 padding(em(0.45F), em(0.25F));
  const ImVec2 toggle(has_toggle && context.interactive ? em(3.1F) : 0, em());
  const float indent = em(0.85F);
  const auto type_of = [&](const CardLine& line) { return Type(0.94F, &line == lines.data()); };
  float width = 0;
  for (const CardLine& line : lines) {
    const Type type = type_of(line);
    const float beside = &line == lines.data() && toggle.x > 0 ? toggle.x + em(0.5F) : 0;
    width = std::max(width, indent + ImGui::CalcTextSize(line.words.c_str()).x + beside);
  }
  const ImVec2 size = ImVec2(width, em() * static_cast<float>(lines.size())) + padding * 2;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, packed(context.colours.panel, 0.88F), em(0.3F));
  ImVec2 at = corner + padding;
  for (const CardLine& line : lines) {
    const Type type = type_of(line);
    if (line.dot) list.AddCircleFilled(at + ImVec2(em(0.28F), em(0.5F)), em(0.26F), packed(*line.dot));
    list.AddText(at + ImVec2(indent, 0), packed(context.colours.ink), line.words.c_str());
    at.y += em();
  }
  if (toggle.x > 0) draw_isolate_toggle(context, corner + padding + ImVec2(width - toggle.x, em(0.05F)), toggle);
  return size.y;
}

/// A labelled scene fills the picture, so there it is one line.
std::vector<CardLine> selection_lines(const Context& context) {
  const Selection& selection = context.session.seen.summary.selection;
  if (!context.viewer.appearance.has_selection || selection.index == no_index) return {};
  const Tally tally = selection.tally;
  const StructureInfo& structure = context.session.structure;
  const TreeSample& tree = context.session.seen.summary.tree;
  const Palette& colours = context.colours;
  std::vector<CardLine> lines{
      {name_particle(selection.id, selection.index), selected_colour},
      {std::format("neighbours: {}", with_commas(tally.neighbours)), colours.accent},
      {std::format("rejected: {} of {} candidates", with_commas(tally.candidates - tally.neighbours),
                   with_commas(tally.candidates)),
       colours.reject},
      {structure.loop_visits_cells ? std::format("cells visited: {}", selection.cells_visited)
       : structure.is_tree && tree.tested > 0
           ? std::format("boxes tested: {}; leaves entered: {}", tree.tested, tree.leaves_entered)
       : structure.has_cells ? "no cells visited: it reads its list"
                             : "this structure has no cells",
       colours.muted}};
  if (has_room_for_labels(context.session)) {
    lines[0].words += std::format("; {}; {}", lines[1].words, lines[2].words);
    lines.resize(1);
    return lines;
  }
  constexpr std::size_t most_values = 4;  // the Columns panel has them all
  auto values = file_values_of(context.session, selection.id);
  values.resize(std::min(values.size(), most_values));
  for (const auto& [name, value] : values) lines.push_back({shortened(std::format("{}: {}", name, value), em(16))});
  if (selection.images > 0)
    lines.push_back({std::format("periodic images drawn: {}", with_commas(selection.images)), colours.muted * 0.6F});
  return lines;
}

/// And so is this.
std::vector<CardLine> lit_lines(const Context& context) {
  const SessionSnapshot& session = context.session;
  const Pointer at = session.next_stage != 0 ? pointer_of(context.viewer, session) : session.seen.pointer;
  const Index index = lit_in(context).index;
  const bool is_selection = context.viewer.appearance.has_selection && index == session.seen.summary.selection.index;
  if (is_nothing(at) || (is_selection && index != no_index)) return {};
  std::vector<CardLine> lines;
  for (std::string& words : describe_lit(at, session)) {
    if (!lines.empty() && has_room_for_labels(session)) {
      lines[0].words += "; " + words;
    } else {
      lines.push_back({std::move(words), lines.empty() ? std::optional(context.colours.accent) : std::nullopt});
    }
  }
  return lines;
}

/// A dot and a name for each, in a row that ends at `end`. False if they would be wider than `most`.
bool draw_species_key(const Context& context, ImVec2 end, float most) {
  if (!context.session.data) return false;
  const std::vector<std::string>& names = context.session.data->species;
  const auto width_of = [](const std::string& name) { return em(1.5F) + ImGui::CalcTextSize(name.c_str()).x; };
  ImVec2 size(em(0.3F), em(1.3F));
  for (const std::string& name : names) size.x += width_of(name);
  if (size.x > most) return false;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(end - size, end, packed(context.colours.panel, 0.85F), em(0.3F));
  const std::vector<SpeciesStyle> styles = species_styles(*context.session.data);
  ImVec2 at = end - size + ImVec2(em(0.3F), em(0.15F));
  for (std::size_t k = 0; k < names.size(); ++k) {
    list.AddCircleFilled(at + ImVec2(em(0.4F), em(0.5F)), em(0.33F), packed(rgb(styles[k].colour)));
    list.AddCircle(at + ImVec2(em(0.4F), em(0.5F)), em(0.33F), packed(context.colours.muted));
    list.AddText(at + ImVec2(em(0.95F), 0), packed(context.colours.ink), shaped(names[k]).c_str());
    at.x += width_of(names[k]);
  }
  return true;
}

/// From the bottom right corner, leftwards if there is room and otherwise upwards.
void draw_colour_legends(const Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size) {
  const ImU32 ink = packed(context.colours.muted);
  const ImVec2 card(em(8.1F), em(1.95F));
  const ImVec2 margin(em(0.3F), em(0.1F));
  const ImVec2 pitch = size.x > 4 * card.x ? ImVec2(card.x + em(0.3F), 0) : ImVec2(0, card.y + em(0.2F));
  ImVec2 at = corner + size - card - ImVec2(em(0.3F), em(0.3F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const auto legend = [&](const ColourMap& map, const std::string& label, Range range) {
    list.AddRectFilled(at, at + card, packed(context.colours.panel, 0.85F), em(0.3F));
    colour_bar(at + margin, card.x - 2 * margin.x, map, label, range, ink);
    at -= pitch;
  };

  const std::string speed = speed_unit(context.session);
  const std::array<std::string, 3> fields{"number density", with_unit("mean speed", speed), "velocity variance"};
  if (appearance.shows_field()) {
    legend(cell_map(), fields[static_cast<int>(appearance.overlay) - static_cast<int>(Overlay::density)],
           appearance.field_range);
  } else if (appearance.shows_slice()) {
    legend(cell_map(), "particles in the cell", appearance.occupancy_range);
  }

  const std::string& colour = appearance.colour_name;
  if (!appearance.is_categorical()) {
    return legend(particle_map(appearance),
                  appearance.colour == ColourBy::speed   ? with_unit(colour, speed)
                  : appearance.colour == ColourBy::index ? "index in memory"
                                                         : with_unit(colour, appearance.colour_unit),
                  appearance.particle_range);
  }
  if (colour == "species" && draw_species_key(context, at + card, at.x + card.x - corner.x - em(11))) return;
  const Type small(small_type);
  const std::string words = colour == "colour" ? "the file's colours" : "coloured by " + colour;
  const ImVec2 extent = ImGui::CalcTextSize(words.c_str()) + margin * 2;
  list.AddRectFilled(at + card - extent, at + card, packed(context.colours.panel, 0.85F), em(0.3F));
  list.AddText(at + card - extent + margin, ink, words.c_str());
}

}  // namespace

void draw_legends(Context& context, const Appearance& appearance, ImVec2 corner, ImVec2 size) {
  if (!appearance.isolates_selection() && !has_room_for_labels(context.session))
    draw_colour_legends(context, appearance, corner, size);
  ImVec2 at = corner + ImVec2(em(0.3F), em(0.3F));
  if (damage_on_show(context) != nullptr)
    at.y += draw_card(context, at, {{"your kernel's mistakes", context.colours.reject}}, false) + em(0.3F);
  if (const Parameter& filter = context.parameter("filter_by"); filter.value != 0) {
    const std::string passed = with_commas(context.session.seen.summary.filtered_in);
    at.y +=
        draw_card(context, at,
                  {{std::format("{} pass the filter on {}", passed, filter.text()), context.colours.muted}}, false) +
        em(0.3F);
  }
  const float height = draw_card(context, at, selection_lines(context), true);
  if (height > 0) at.y += height + em(0.3F);
  draw_card(context, at, lit_lines(context), !is_nothing(context.viewer.pinned));
}

}  // namespace cellglass
