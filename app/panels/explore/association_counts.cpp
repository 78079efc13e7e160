// Who is associated with whom: neighbours per particle, candidates against pairs, and a window on the real arrays.
#include "app/panels/charts/tables.hpp"
#include "app/panels/links/bars.hpp"
#include "app/panels/links/pointing.hpp"
#include "app/panels/links/strip.hpp"

namespace cellglass {
namespace {

/// As many of a row's entries as fit in `columns` boxes, with a count of those left out at either end.
void draw_entries(Context& context, Index r, Index own_slot, ImVec2 start, ImVec2 box, Index columns) {
  const Strip::Row& row = context.session.seen.summary.strip.row[r];
  const Palette& colours = context.colours;
  const Index known = std::min(row.count, Strip::entries_per_row);
  const bool all_fit = row.count <= std::min(columns, known);
  // The row slides to show its first lit entry, but never under the mouse.
  const bool follows_lit = row.lit != 0 && !context.viewer.hover_holds_arrays;
  const Index wanted = follows_lit ? std::countr_zero(row.lit) : own_slot;
  const Index first = !all_fit && wanted < known && wanted + 1 >= columns ? wanted + 3 - columns : 0;
  const Index last = all_fit ? known : std::min(known, first + columns - (first > 0 ? 2 : 1));
  const auto add = [&](const std::string& words, ImU32 fill, ImU32 ink) {
    return number_box(std::exchange(start, start + ImVec2(box.x, 0)), box, words, fill, ink);
  };
  if (row.count == 0 && add("none", 0, packed(colours.muted))) point_at_row(context, r);
  if (first > 0 && add(std::format("{}+", first), 0, packed(colours.muted))) point_at_row(context, r);
  for (Index k = first; k < last; ++k) {
    const bool is_lit = is_entry_lit(row, k);
    const ImU32 fill = k == own_slot ? packed(selected_colour) : packed(colours.accent, is_lit ? 1 : 0.16F);
    const ImU32 ink = k == own_slot ? IM_COL32_BLACK : packed(is_lit ? colours.panel : colours.ink);
    if (add(std::to_string(row.entries[k]), fill, ink)) point_at_entry(context, r, k);
  }
  if (last < row.count && add(std::format("+{}", row.count - last), 0, packed(colours.muted))) point_at_row(context, r);
}

float line_of_arrays() { return em(1.08F); }

/// One line for each key: the key, where its row starts, and the row.
void draw_arrays(Context& context, const StructureInfo::Rows& names, Index lines) {
  const Summary& summary = context.session.seen.summary;
  const Strip& strip = summary.strip;
  const Palette& colours = context.colours;
  const Type small(small_type);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 label(em(2.75F), line_of_arrays());
  const float width = room().x - 2 * label.x - em(0.3F);
  const bool long_numbers = context.session.particles > 9999;
  const auto columns = static_cast<Index>(std::max(width / em(long_numbers ? 2.7F : 1.9F), 3.0F));
  const ImVec2 content = start + ImVec2(2 * label.x + em(0.3F), 0);
  ImGui::Dummy({room().x, static_cast<float>(lines + 1) * label.y});
  remember_place(context, "arrays");

  number_box(start, label, names.key, 0, packed(colours.muted));
  number_box(start + ImVec2(label.x, 0), label, names.start, 0, packed(colours.muted));
  std::string heading = names.content;
  if (ImGui::CalcTextSize(names.content).x > width) heading.erase(0, heading.find(": ") + 2);
  number_box(content, {std::min(width, ImGui::CalcTextSize(heading.c_str()).x + 4), label.y}, heading, 0,
             packed(colours.muted));
  for (Index r = 0; r < std::min(lines, strip.keys - strip.first_key); ++r) {
    const Index key = strip.first_key + r;
    const bool is_own = summary.selection.index != no_index && key == summary.selection.key;
    const bool is_lit = is_row_lit(context, r);
    const ImVec2 down(0, label.y * static_cast<float>(r + 1));
    const bool on_key = number_box(start + down, label, std::to_string(key), 0,
                                   packed(is_own || is_lit ? colours.accent : colours.muted));
    const bool on_start = number_box(start + down + ImVec2(label.x, 0), label, std::to_string(strip.row[r].first),
                                     packed(colours.field), packed(colours.ink));
    if (on_key || on_start) point_at_row(context, r);
    if (is_lit) outline_lit(context, start + down, start + down + ImVec2(2 * label.x - 1, label.y - 1));
    draw_entries(context, r, is_own && names.keyed_by_cell ? summary.selection.slot : no_index, content + down,
                 {width / static_cast<float>(columns), label.y}, columns);
  }
}

/// A histogram over the particles, with its mean.
void draw_tally(Context& context, const char* name, const Bars& bars, ImVec2 size) {
  const Plot plot(std::format("##{}", name).c_str(), size,
                  counting_axis(std::format("{}, mean {}", name, measure(context.session, bars.quantity)),
                                width_for(centred(bars.counted))),
                  counting_axis("particles", height_for(bars.counted)));
  if (plot) plot_bars(context, bars);
}

/// The wheel always browses; the slider is there if there is room for it.
void browse_arrays(Context& context, const StructureInfo::Rows& names, bool has_slider) {
  const Strip& strip = context.session.seen.summary.strip;
  const Index highest = std::max(strip.keys, 1U) - 1;
  const Index shown = context.viewer.strip_start == no_index ? strip.first_key : context.viewer.strip_start;
  Index start = shown;
  const Type small(small_type);
  if (has_slider) {
    ImGui::SetNextItemWidth(room().x);
    slider("##browse", start, {.range = {0, 1.0 * highest}, .format = std::format("from {} %.0f", names.key)},
           "Browse the structure's real arrays; the wheel moves one row at a time. They turn to whatever is lit.");
  }
  if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0 && ImGui::IsWindowHovered())
    start = wheel < 0 ? std::min(start + 1, highest) : std::max(start, 1U) - 1;
  if (start != shown) context.send(command::BrowseArrays{start});
}

void draw_counts(Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const auto& rows = session.structure.rows;
  const bool mid_step = session.next_stage != 0;
  figures({{measure(session, "tests"), "tests", "Distances tested in one pass. Each pair is tested from both ends."},
           {measure(session, "hits"), "hits", "The tests that found a neighbour."},
           {measure(session, "hit_rate"), "hit rate", "Hits over tests."},
           {measure(session, "pairs"), "pairs", "Half the hits, since each pair is found from both ends."}});

  // The histograms have the first claim on the height, and the arrays get about a third of it.
  const auto lines = static_cast<Index>(std::clamp(room().y / 3 / line_of_arrays() - 1, 2.0F, 12.0F));
  const bool has_slider = room().y > em(13.5F);
  const float spacing = ImGui::GetStyle().ItemSpacing.y;
  const float arrays =
      static_cast<float>(lines + 1) * line_of_arrays() + (has_slider ? ImGui::GetFrameHeightWithSpacing() : 0);
  const ImVec2 size((room().x - em(0.2F)) / 2, std::max(room().y - (rows ? arrays : em(2)) - spacing, em(3)));
  const Palette& colours = context.colours;
  draw_tally(context, "hits", {seen.neighbours, "neighbours", true, [&](double) { return colours.accent; }}, size);
  ImGui::SameLine(0, em(0.2F));
  draw_tally(context, "tests", {seen.candidates, "candidates", true, [&](double) { return colours.reject; }}, size);

  if (!rows) return note("This structure keeps no rows of candidates to show.");
  if (mid_step) return note("The arrays are being rebuilt. The Step workspace shows them as they stand.");
  draw_arrays(context, *rows, lines);
  browse_arrays(context, *rows, has_slider);
}

}  // namespace

Panel counts_panel() {
  return {.name = "counts",
          .title = "Association counts",
          .help = "Tests, hits and pairs, and the arrays behind them.",
          .draw = draw_counts,
          .draw_title =
              [](Context& context) {
                muted(context.session.next_stage != 0 ? "of the last step" : context.session.structure_name);
              },
          .csv = counts_csv};
}

}  // namespace cellglass
