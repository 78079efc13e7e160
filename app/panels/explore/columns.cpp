// The Columns panel: the species, what colours, sizes and filters the particles, and the selected one's every value.
#include "app/panels/explore/picked.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "engine/analysis/measures.hpp"
#include "engine/io/display.hpp"

namespace cellglass {
namespace {

void set_filter(Context& context, Range range) {
  context.send(command::Set{"filter_low", range.low});
  context.send(command::Set{"filter_high", range.high});
}

void draw_species(Context& context) {
  const SessionSnapshot& session = context.session;
  if (!session.data || session.data->species.empty()) return;
  const Settings& display = context.viewer.display;
  const std::vector<SpeciesStyle> styles = species_styles(*session.data);
  for (std::size_t k = 0; k < styles.size(); ++k) {
    const std::string& name = session.data->species[k];
    const std::string label = std::format("     {}  {}", name, with_commas(session.species_counts[k]));
    const auto own = static_cast<double>(k);
    const bool is_alone = display.at("filter_by").text() == "species" && display.get("filter_low") == own &&
                          display.get("filter_high") == own;
    if (k > 0) flow(ImGui::CalcTextSize(label.c_str()).x + em());
    if (button(label.c_str(), "Draw only this species, or all of them again.", is_alone)) {
      send_choice(context, "filter_by", is_alone ? "none" : "species");
      set_filter(context, {own, own});
    }
    remember_place(context, "species " + name);
    const ImVec2 centre(ImGui::GetItemRectMin().x + em(0.7F),
                        (ImGui::GetItemRectMin().y + ImGui::GetItemRectMax().y) / 2);
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, em(0.3F), packed(rgb(styles[k].colour)));
    ImGui::GetWindowDrawList()->AddCircle(centre, em(0.3F), packed(context.colours.muted));
  }
}

void draw_filter(Context& context) {
  const Parameter& chooser = context.parameter("filter_by");
  if (const auto chosen = edit_parameter(context, chooser)) {
    context.send(command::Set{"filter_by", *chosen});
    set_filter(context, context.parameter("filter_low").allowed);
  }
  const Summary& summary = context.session.seen.summary;
  if (chooser.value == 0 || summary.filter_range.low > summary.filter_range.high) return;
  const auto& quantities = context.session.quantities;
  const auto quantity = std::ranges::find(quantities, chooser.text(), &QuantityInfo::name);
  const bool is_whole =
      quantity != quantities.end() &&
      (quantity->is_integer || quantity->name.starts_with("cluster") || quantity->name.starts_with("coordination"));
  const Range range{summary.filter_range.low, summary.filter_range.high};
  const float width = (room().x - ImGui::GetStyle().ItemSpacing.x) / 2;
  for (const auto& [name, word] : {std::pair{"filter_low", "from"}, {"filter_high", "to"}}) {
    const Parameter& end = context.parameter(name);
    double value = std::abs(end.value) == end.allowed.high ? std::clamp(end.value, range.low, range.high) : end.value;
    if (end.name == "filter_high") ImGui::SameLine();
    ImGui::SetNextItemWidth(width);
    const SliderScale scale{range, word + std::string(is_whole ? " %.0f" : " %.5g"), false, false};
    if (slider(("##" + end.name).c_str(), value, scale, end.help))
      context.send(command::Set{name, is_whole ? std::round(value) : value, !ImGui::IsItemActivated()});
    remember_place(context, name);
  }
  note(std::format("{} of {} pass", with_commas(summary.filtered_in), with_commas(context.session.particles)));
}

void draw_bond_length(Context& context) {
  const Settings& display = context.viewer.display;
  constexpr std::array choosers{"colour_by",  "size_by",    "filter_by", "quantity_1",
                                "quantity_2", "quantity_3", "quantity_4"};
  if (std::ranges::none_of(choosers, [&](const char* name) { return is_measure(display.at(name).text()); })) return;
  const SessionSnapshot& session = context.session;
  Parameter length = display.at("bond_length");
  length.value = std::min(bond_length_in(display, session.scene.recipe), session.box.largest_cutoff());
  length.slider = {session.search.cutoff / 10, std::min(2 * session.search.cutoff, session.box.largest_cutoff())};
  length.unit = session.scene.length_unit;
  if (const auto value = edit_parameter(context, length))
    context.send(command::Set{length.name, *value, !ImGui::IsItemActivated()});
}

void draw_selected_values(Context& context) {
  const SessionSnapshot& session = context.session;
  const Selection& selection = session.seen.summary.selection;
  if (!context.viewer.appearance.has_selection || selection.index == no_index)
    return note("Click a particle to see its values.");
  auto values = file_values_of(session, selection.id);
  for (std::size_t k = 0; k < session.seen.picked.size(); ++k)
    values.emplace_back(session.seen.picked[k], std::format("{:.7g}", session.seen.summary.picked[k]));
  const Type small(small_type + 0.04F);
  for (const auto& [name, value] : values) {
    if (&name != &values.front().first) flow(ImGui::CalcTextSize((name + value).c_str()).x + em(1.5F));
    muted(name);
    ImGui::SameLine(0, em(0.3F));
    text(value + "  ");
  }
}

void draw_columns(Context& context) {
  draw_species(context);
  const bool is_wide = room().x > em(28) && ImGui::BeginTable("choosers", 2);
  if (is_wide) ImGui::TableNextColumn();
  parameter_control(context, "colour_by");
  parameter_control(context, "size_by");
  draw_bond_length(context);
  if (is_wide) ImGui::TableNextColumn();
  draw_filter(context);
  if (is_wide) ImGui::EndTable();
  draw_selected_values(context);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> file_values_of(const SessionSnapshot& session, ParticleId id) {
  std::vector<std::pair<std::string, std::string>> values;
  if (!session.data || id >= session.data->count) return values;
  const ParticleData& data = *session.data;
  if (!data.species.empty()) values.emplace_back("species", data.species[data.species_of[id]]);
  for (const DataColumn& column : data.columns) {
    if (column.name == "velocity" && !session.scene.is_still()) continue;  // it is only where the model started
    std::vector<std::string> parts(column.components);
    for (int c = 0; c < column.components; ++c)
      parts[c] = std::format("{:.{}g}", column.at(id, c), column.is_integer ? 17 : column.components > 1 ? 5 : 12);
    values.emplace_back(column.name == "id" ? "id in the file" : column.shown_name(), joined(parts));
  }
  return values;
}

Panel columns_panel() {
  return {.name = "columns",
          .title = "Columns",
          .help = "Colour, size and filter by any quantity, and read the selected particle's values.",
          .draw = draw_columns,
          .request = [](const SessionSnapshot& /*session*/) { return DataRequest{.picked = true}; }};
}

}  // namespace cellglass
