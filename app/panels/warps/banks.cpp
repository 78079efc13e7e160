// Bank conflicts: the words of shared memory that one request wants, piled on their banks.
#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

void draw_banks(const TraceView& view) {
  const lab::TraceEvent& event = view.event;
  const Palette& colours = view.context.colours;
  // Lanes that want the same word share it, at no cost.
  std::array<std::map<std::int64_t, std::vector<int>>, 32> banks;
  for (const lab::TraceEvent::Address& address : event.addresses)
    banks[address.offset >> 2 & 31][address.offset >> 2].push_back(address.lane);
  std::size_t tallest = 1;
  for (const auto& words : banks) tallest = std::max(tallest, words.size());
  chart::Area area = view.headline(
      event.bytes <= 4
          ? std::format("{}. The busiest bank holds {} that lanes want, so the request takes {} pass{}.",
                        access_words(event), counted(tallest, "word"), event.conflicts + 1,
                        event.conflicts == 0 ? "" : "es")
          : std::format(
                "{}, {} bytes a lane, so parts of the warp are served in turn. Conflicts add {} to those passes. Each "
                "lane is drawn at its first word.",
                access_words(event), event.bytes, event.conflicts));
  const Type small(small_type);
  chart::label(area.cut_bottom(em()).low, {0, 0}, "banks, each with the lanes that want its words", colours.muted);
  const chart::Area floor = area.cut_bottom(em(1.4F));
  const ImVec2 size(area.width() / 32, std::min(area.height() / static_cast<float>(tallest), em(2)));
  for (int bank = 0; bank < 32; ++bank) {
    ImVec2 corner(area.low.x + size.x * static_cast<float>(bank), area.high.y);
    chart::fill({{corner.x, area.low.y}, {corner.x + size.x - 1, area.high.y}}, colours.field, 0.5F);
    number_box(corner + ImVec2(0, 2), {size.x, floor.height() - 2}, std::to_string(bank), packed(colours.field),
               packed(colours.muted));
    for (const auto& [word, lanes] : banks[bank]) {
      const glm::vec4 colour = word == banks[bank].begin()->first ? colours.accent : colours.reject;
      corner.y -= size.y;
      const std::string label = size.y < em(0.85F) ? ""
                                : lanes.size() > 1 ? std::format("×{}", lanes.size())
                                                   : std::to_string(lanes[0]);
      if (number_box(corner, size, label, packed(colour), ink_on(colour)))
        view.point_at_lane(view.event_index(), lanes[0]);
      if (std::ranges::count(lanes, view.place.lane) > 0) outline_chosen(corner, corner + size);
    }
  }
}

}  // namespace

Panel banks_panel() {
  return trace_panel<Picture::banks, draw_banks>("banks", "Shared-memory banks",
                                                 "Bank conflicts: the passes that one request of a warp takes.");
}

}  // namespace cellglass
