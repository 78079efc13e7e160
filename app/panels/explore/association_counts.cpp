// Who is associated with whom: neighbours per particle, candidates against pairs, and a window on the real arrays.
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

/// As many of a row's entries as fit in `columns` boxes, with a count of those left out at either end.
void draw_entries(Context& context, const Strip::Row& row, Index own_slot, ImVec2 start, ImVec2 box, Index columns) {
  const Palette& colours = context.colours;
  const Index known = std::min(row.count, Strip::entries_per_row);
  const bool all_fit = row.count <= std::min(columns, known);
  const Index first = !all_fit && own_slot < known && own_slot + 1 >= columns ? own_slot + 3 - columns : 0;
  const Index last = all_fit ? known : std::min(known, first + columns - (first > 0 ? 2 : 1));
  const auto add = [&](const std::string& words, ImU32 fill, ImU32 ink) {
    return number_box(std::exchange(start, start + ImVec2(box.x, 0)), box, words, fill, ink);
  };
  if (row.count == 0) add("none", 0, packed(colours.muted));
  if (first > 0) add(std::format("{}+", first), 0, packed(colours.muted));
  for (Index k = first; k < last; ++k) {
    if (add(std::to_string(row.entries[k]), k == own_slot ? IM_COL32(255, 217, 77, 255) : packed(colours.accent, 0.2F),
            k == own_slot ? IM_COL32_BLACK : packed(colours.ink))) {
      ImGui::SetTooltip("Entry %u of this row's %u. It is a particle's index, not its id.", k, row.count);
    }
  }
  if (last < row.count) add(std::format("+{}", row.count - last), 0, packed(colours.muted));
}

/// One line for each key: the key, where its row starts, and the row.
void draw_arrays(Context& context, const StructureInfo::Rows& names) {
  constexpr Index lines = 3;
  const Summary& summary = context.session.seen.summary;
  const Strip& strip = summary.strip;
  const Palette& colours = context.colours;
  const Type small(small_type);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 label(em(2.9F), em(1.08F));
  const float width = room().x - 2 * label.x - em(0.3F);
  const bool long_numbers = context.session.particles > 9999;
  const auto columns = static_cast<Index>(std::max(width / em(long_numbers ? 2.7F : 2.05F), 3.0F));
  const ImVec2 content = start + ImVec2(2 * label.x + em(0.3F), 0);
  ImGui::Dummy({room().x, (lines + 1) * label.y});
  number_box(start, label, names.key, 0, packed(colours.muted));
  number_box(start + ImVec2(label.x, 0), label, names.start, 0, packed(colours.muted));
  ImGui::GetWindowDrawList()->AddText(content + ImVec2(0, 1), packed(colours.muted), names.content);

  for (Index r = 0; r < std::min(lines, strip.keys - strip.first_key); ++r) {
    const Index key = strip.first_key + r;
    const bool is_own = summary.selection.index != no_index && key == summary.selection.key;
    const ImVec2 down(0, label.y * static_cast<float>(r + 1));
    number_box(start + down, label, std::to_string(key), 0, packed(is_own ? colours.accent : colours.muted));
    number_box(start + down + ImVec2(label.x, 0), label, std::to_string(strip.row[r].first), packed(colours.field),
               packed(colours.ink));
    draw_entries(context, strip.row[r], is_own && names.keyed_by_cell ? summary.selection.slot : no_index,
                 content + down, {width / static_cast<float>(columns), label.y}, columns);
  }
}

/// A histogram over the particles, with its mean.
void draw_tally(const char* name, const Distribution& counts, const std::string& mean, ImVec2 size, glm::vec4 colour) {
  const Distribution bars = centred(counts);
  const Plot plot(std::format("##{}", name).c_str(), size,
                  counting_axis(std::format("{}, mean {}", name, mean), width_for(bars)),
                  counting_axis("particles", height_for(bars)));
  if (plot) plot_bars(bars, [&](double /*low*/) { return colour; }, true);
}

void draw_browser(Context& context, const StructureInfo::Rows& names) {
  const Strip& strip = context.session.seen.summary.strip;
  const Index lowest = 0;
  const Index highest = std::max(strip.keys, 1U) - 1;
  const Index shown = context.viewer.strip_start == no_index ? strip.first_key : context.viewer.strip_start;
  Index start = shown;
  const Type small(small_type);
  ImGui::SetNextItemWidth(room().x);
  ImGui::SliderScalar("##browse", ImGuiDataType_U32, &start, &lowest, &highest,
                      std::format("from {} %u", names.key).c_str());
  tooltip("Browse the structure's real arrays; the wheel moves one at a time. Clicking a particle jumps to its place.");
  if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0 && ImGui::IsWindowHovered())
    start = wheel < 0 ? std::min(start + 1, highest) : std::max(start, 1U) - 1;
  if (start != shown) context.send(command::BrowseArrays{start});
}

void draw_counts(Context& context) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  const auto& rows = session.structure.rows;
  heading("Association counts");
  ImGui::SameLine();
  const bool mid_step = session.next_stage != 0;
  muted(mid_step ? "of the last step" : session.structure_name);
  figures({{measure(session, "tests"), "tests", "Distances tested in one pass. Each pair is tested from both ends."},
           {measure(session, "hits"), "hits", "The tests that found a neighbour."},
           {measure(session, "hit_rate"), "hit rate", "Hits over tests."},
           {measure(session, "pairs"), "pairs", "Half the hits, since each pair is found from both ends."}});

  const ImVec2 size(room().x / 2 - em(0.2F), std::max(room().y - em(rows ? 5.9F : 2.2F), em(3)));
  draw_tally("hits", seen.neighbours, measure(session, "neighbours"), size, context.colours.accent);
  ImGui::SameLine();
  draw_tally("tests", seen.candidates, measure(session, "candidates"), size, context.colours.reject);
  if (!rows) return note("This structure keeps no rows of candidates to show.");
  if (mid_step) return note("The arrays are being rebuilt. The Step tab shows them as they stand.");
  draw_arrays(context, *rows);
  draw_browser(context, *rows);
}

}  // namespace

Panel counts_panel() {
  return {.name = "counts",
          .title = "Association counts",
          .help = "Tests, hits and pairs, and the arrays behind them.",
          .draw = draw_counts};
}

}  // namespace cellglass
