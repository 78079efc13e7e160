// Who is associated with whom: neighbours per particle, candidates against pairs, and a window on the real arrays.
#include "app/panels/plot.hpp"

namespace cellglass {
namespace {

struct StripNames {
  const char* key;
  const char* offsets;
  const char* content;
};

StripNames names_for(const Search& search) {
  if (const auto* verlet = search.as<Verlet>()) return {"particle", verlet->is_tuned() ? "address" : "offsets", "list"};
  if (search.as<Slots>() != nullptr) return {"cell", "address", "slots"};
  if (search.as<Sorted>() != nullptr) return {"cell", "begin", "content"};
  return {"cell", "offsets", "content"};
}

/// The offsets run along the top. Below, the content runs on from the first of them, tinted by the key that owns it.
void draw_arrays(Context& context, const StripNames& names) {
  const Summary& summary = context.session.snapshot().summary;
  const Strip& strip = summary.strip;
  const bool has_selection = summary.selection.index != no_index;
  const bool keyed_by_cell = context.session.simulation().search().as<Verlet>() == nullptr;
  const Palette& colours = context.colours;
  const Type small(small_type);
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(3.1F), 0);
  const float width = room().x - em(3.1F);
  const float height = em(1.08F);
  const auto columns = static_cast<Index>(
      std::max(width / em(strip.keys > 9999 || summary.strip.row[0].first > 9999 ? 2.7F : 2.05F), 1.0F));
  const ImVec2 box(width / static_cast<float>(columns), height);
  ImGui::Dummy({room().x, 4 * height});
  for (const auto& [line, name] : {std::pair{0.0F, names.key}, {1.0F, names.offsets}, {2.1F, names.content}}) {
    ImGui::GetWindowDrawList()->AddText(start + ImVec2(-em(3.1F), line * height + 1), packed(colours.muted), name);
  }

  Index drawn = 0;
  for (Index r = 0; r < std::min(Strip::rows, strip.keys - strip.first_key); ++r) {
    const Strip::Row& row = strip.row[r];
    const Index key = strip.first_key + r;
    const bool is_own = has_selection && key == summary.selection.key;
    const ImU32 tint =
        packed(is_own ? colours.accent : category_colour(static_cast<int>(key % 1024)), is_own ? 0.5F : 0.2F);
    if (r < columns) {
      const ImVec2 top = start + ImVec2(box.x * static_cast<float>(r), 0);
      number_box(top, box, std::to_string(key), 0, packed(colours.muted));
      if (number_box(top + ImVec2(0, height), box, std::to_string(row.first), tint, packed(colours.ink))) {
        ImGui::SetTooltip("%s %u has %u entries, from %s[%s]", names.key, key, row.count, names.content,
                          std::to_string(row.first).c_str());
      }
    }
    // With a selection, the content starts at its row, and close enough to show its own entry.
    if (has_selection && context.view.strip_follows && key < summary.selection.key) continue;
    const Index own_slot = is_own && keyed_by_cell ? summary.selection.slot : no_index;
    const Index first = own_slot != no_index && own_slot >= 2 * columns ? own_slot + 1 - 2 * columns : 0;
    for (Index k = first; k < std::min(row.count, Strip::entries_per_row) && drawn < 2 * columns; ++k, ++drawn) {
      const Index line = drawn / columns;
      const ImVec2 at =
          start + ImVec2(box.x * static_cast<float>(drawn % columns), (2.1F + static_cast<float>(line)) * height);
      const bool is_selected = k == own_slot;
      if (number_box(at, box, std::to_string(row.entries[k]), is_selected ? IM_COL32(255, 217, 77, 255) : tint,
                     is_selected ? IM_COL32_BLACK : packed(colours.ink))) {
        ImGui::SetTooltip("Entry %u of %s %u: the index of a particle when this was built", k, names.key, key);
      }
    }
  }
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
  muted(search.structure_name());
  figures(
      {{measure(session, "tests"), "candidates", "Distances tested in one pass. Each pair is tested from both ends."},
       {measure(session, "pairs"), "pairs found", "Pairs closer than the cutoff, each counted once."},
       {measure(session, "hit_rate"), "hit rate", "The share of candidates that turn out to be neighbours."},
       {measure(session, "neighbours"), "per particle", "The mean number of neighbours."}});

  const ImVec2 size(room().x / 2 - em(0.2F), std::max(room().y - em(5.9F), em(3)));
  if (const Plot plot("##neighbours", size, {"neighbours", width_for(seen.neighbours)},
                      {"particles", height_for(seen.neighbours)});
      plot) {
    plot_bars(seen.neighbours, [&](double /*low*/) { return context.colours.accent; });
  }
  ImGui::SameLine();
  if (const Plot plot("##candidates", size, {"candidates", width_for(seen.candidates)},
                      {"", height_for(seen.candidates)});
      plot) {
    plot_bars(seen.candidates, [&](double /*low*/) { return context.colours.reject; });
  }
  if (search.as<Brute>() != nullptr)
    return note("Brute force has no arrays: every particle is a candidate for every other.");
  draw_arrays(context, names_for(search));
  draw_browser(context, names_for(search));
}

}  // namespace cellglass
