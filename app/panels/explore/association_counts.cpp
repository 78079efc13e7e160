// Who is associated with whom: neighbours per particle, candidates against pairs, and a window on the real arrays.
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

struct StripNames {
  const char* key;
  const char* offsets;
  const char* content;  ///< and what its entries are
};

StripNames names_for(const Search& search) {
  if (const auto* verlet = search.as<Verlet>())
    return {"index", verlet->is_tuned() ? "address" : "offset", "list: indices in memory"};
  if (search.as<Slots>() != nullptr) return {"cell", "address", "slots: indices in memory"};
  return {search.as<Sparse>() != nullptr ? "place" : "cell", search.as<Sorted>() != nullptr ? "begin" : "offset",
          search.options().reorder ? "content: indices before reorder" : "content: indices in memory"};
}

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
void draw_arrays(Context& context, const StripNames& names) {
  constexpr Index lines = 3;
  const Summary& summary = context.session.snapshot().summary;
  const Strip& strip = summary.strip;
  const bool keyed_by_cell = context.session.simulation().search().as<Verlet>() == nullptr;
  const Palette& colours = context.colours;
  const Type small(small_type);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 label(em(2.9F), em(1.08F));
  const float width = room().x - 2 * label.x - em(0.3F);
  const bool long_numbers = context.session.simulation().particles().size() > 9999;
  const auto columns = static_cast<Index>(std::max(width / em(long_numbers ? 2.7F : 2.05F), 3.0F));
  const ImVec2 content = start + ImVec2(2 * label.x + em(0.3F), 0);
  ImGui::Dummy({room().x, (lines + 1) * label.y});
  number_box(start, label, names.key, 0, packed(colours.muted));
  number_box(start + ImVec2(label.x, 0), label, names.offsets, 0, packed(colours.muted));
  ImGui::GetWindowDrawList()->AddText(content + ImVec2(0, 1), packed(colours.muted), names.content);

  for (Index r = 0; r < std::min(lines, strip.keys - strip.first_key); ++r) {
    const Index key = strip.first_key + r;
    const bool is_own = summary.selection.index != no_index && key == summary.selection.key;
    const ImVec2 down(0, label.y * static_cast<float>(r + 1));
    number_box(start + down, label, std::to_string(key), 0, packed(is_own ? colours.accent : colours.muted));
    number_box(start + down + ImVec2(label.x, 0), label, std::to_string(strip.row[r].first), packed(colours.field),
               packed(colours.ink));
    draw_entries(context, strip.row[r], is_own && keyed_by_cell ? summary.selection.slot : no_index, content + down,
                 {width / static_cast<float>(columns), label.y}, columns);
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

void draw_browser(Context& context, const StripNames& names) {
  ViewState& view = context.view;
  const Strip& strip = context.session.snapshot().summary.strip;
  const Index lowest = 0;
  const Index highest = std::max(strip.keys, 1U) - 1;
  if (view.strip_follows) view.strip_start = strip.first_key;
  const Type small(small_type);
  ImGui::SetNextItemWidth(room().x);
  if (ImGui::SliderScalar("##browse", ImGuiDataType_U32, &view.strip_start, &lowest, &highest,
                          std::format("from {} %u", names.key).c_str())) {
    view.strip_follows = false;
  }
  tooltip("Browse the structure's real arrays; the wheel moves one at a time. Clicking a particle jumps to its place.");
  if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0 && ImGui::IsWindowHovered()) {
    view.strip_start = wheel < 0 ? std::min(view.strip_start + 1, highest) : std::max(view.strip_start, 1U) - 1;
    view.strip_follows = false;
  }
  context.session.wishes.strip_start = view.strip_follows ? no_index : view.strip_start;
}

}  // namespace

void draw_counts(Context& context) {
  Session& session = context.session;
  const Snapshot& seen = session.snapshot();
  const Search& search = session.simulation().search();
  heading("Association counts");
  ImGui::SameLine();
  const bool mid_step = session.simulation().next_stage() != 0;
  muted(mid_step ? "of the last step" : search.structure_name());
  figures({{measure(session, "tests"), "tests", "Distances tested in one pass. Each pair is tested from both ends."},
           {measure(session, "hits"), "hits", "The tests that found a neighbour."},
           {measure(session, "hit_rate"), "hit rate", "Hits over tests."},
           {measure(session, "pairs"), "pairs", "Half the hits, since each pair is found from both ends."}});

  const ImVec2 size(room().x / 2 - em(0.2F), std::max(room().y - em(5.9F), em(3)));
  draw_tally("hits", seen.neighbours, measure(session, "neighbours"), size, context.colours.accent);
  ImGui::SameLine();
  draw_tally("tests", seen.candidates, measure(session, "candidates"), size, context.colours.reject);
  if (search.as<Brute>() != nullptr)
    return note("Brute force has no arrays: every particle is a candidate for every other.");
  if (mid_step) return note("The arrays are being rebuilt. The Step tab shows them as they stand.");
  draw_arrays(context, names_for(search));
  draw_browser(context, names_for(search));
}

}  // namespace cellglass
