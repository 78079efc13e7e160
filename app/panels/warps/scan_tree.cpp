// A scan's tree: an array in shared memory after each level, with a line from each element that went into a sum.
#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

void draw_scan_tree(const TraceView& view) {
  constexpr std::size_t most_columns = 32, most_levels = 10;
  const Palette& colours = view.context.colours;
  const std::vector<ScanLevel> levels = scan_levels(view.study);
  const std::size_t now = view.place.stop;
  std::size_t elements = 0, stores = 0;
  for (const ScanLevel& level : levels) {
    elements = std::max(elements, level.stores.rbegin()->first + 1);
    stores += &level == levels.data() ? 0 : level.stores.size();
  }
  const std::size_t columns = std::min(elements, most_columns);
  chart::Area area =
      view.headline(std::format("{} The whole tree has {} and {}.{}",
                                now == 0 ? std::format("Line {} loads {} into shared memory.", view.event.line,
                                                       counted(levels[0].stores.size(), "element"))
                                         : std::format("At level {}, line {} writes {}.", now, view.event.line,
                                                       counted(levels[now].stores.size(), "sum")),
                                counted(levels.size() - 1, "level"), counted(stores, "sum"),
                                columns < elements ? " The first 32 elements are drawn." : ""));

  const std::size_t first = now / most_levels * most_levels;
  const auto rows = static_cast<float>(std::min(levels.size(), most_levels));
  const Type type(area.height() / rows > em(2) ? 1 : 0.75F);
  const chart::Area side = area.cut_left(em(3));
  const float height = std::min(area.height() / rows * 0.6F, em(1.8F));
  const ImVec2 pitch(area.width() / static_cast<float>(columns),
                     std::min((area.height() - height) / std::max(rows - 1, 1.0F), em(5)));
  const ImVec2 size(pitch.x - 2, height);
  std::vector<std::string> values(columns);
  for (std::size_t k = 0; k < std::min(levels.size(), first + most_levels); ++k) {
    for (const auto& [element, store] : levels[k].stores) {
      if (element < columns) values[element] = store.value;
    }
    if (k < first) continue;
    const auto corner_of = [&](std::size_t c) {
      return area.low + pitch * ImVec2(static_cast<float>(c), static_cast<float>(k - first));
    };
    chart::label({side.low.x, corner_of(0).y + height / 2}, {0, 0.5F}, k == 0 ? "loaded" : std::format("level {}", k),
                 k == now ? colours.ink : colours.muted);
    for (std::size_t c = 0; c < columns; ++c) {
      const auto store = levels[k].stores.find(c);
      const bool is_stored = store != levels[k].stores.end();
      const glm::vec4 colour = is_stored ? glm::mix(colours.field, colours.accent,
                                                    k == now  ? 1
                                                    : k < now ? 0.35F
                                                              : 0.1F)
                                         : colours.field;
      const bool is_over = number_box(corner_of(c), size, k <= now ? values[c] : "", packed(colour),
                                      is_stored ? ink_on(colour) : packed(colours.muted));
      if (!is_stored) continue;
      if (is_over) view.point_at_lane(store->second.event, store->second.lane);
      if (store->second.event == view.event_index() && store->second.lane == view.place.lane)
        outline_chosen(corner_of(c), corner_of(c) + size);
      for (const std::size_t source : store->second.sources) {
        if (source >= columns || k == first) continue;
        ImGui::GetWindowDrawList()->AddLine(
            corner_of(source) + ImVec2(size.x / 2, height - pitch.y), corner_of(c) + ImVec2(size.x / 2, 0),
            packed(k == now ? colours.accent : colours.muted, k <= now ? 1 : 0.35F), em(0.08F));
      }
    }
  }
}

}  // namespace

Panel scan_tree_panel() {
  return trace_panel<Picture::scan_tree, draw_scan_tree>("scan-tree", "The scan's tree",
                                                         "A prefix sum in shared memory, level by level.");
}

}  // namespace cellglass
