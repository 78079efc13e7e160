// Coalescing: the lanes of one request, and the 32-byte sectors of global memory that they fall in.
#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

struct SectorBox {
  chart::Area area;
  glm::vec4 colour;
};

using SectorBoxes = std::map<std::pair<std::string, std::int64_t>, SectorBox>;

/// In the order of their addresses, with a gap wherever memory is left out.
SectorBoxes lay_out_sectors(const lab::TraceEvent& event, chart::Area strip) {
  SectorBoxes boxes;
  for (const lab::TraceEvent::Address& address : event.addresses) boxes[{address.array, address.offset >> 5}];
  float units = 0;
  for (auto& [sector, box] : boxes) {
    const bool follows = units == 0 || boxes.contains({sector.first, sector.second - 1});
    box.area.low.x = units + (follows ? 0 : 0.3F);
    units = box.area.low.x + 1;
  }
  const float width = std::min(strip.width() / units, strip.width() / 4);
  const float left = strip.low.x + (strip.width() - width * units) / 2;
  int number = 0;
  for (auto& [sector, box] : boxes) {
    const float x = left + width * box.area.low.x;
    box = {{{x, strip.low.y}, {x + width - 2, strip.high.y}}, category_colour(number++)};
  }
  return boxes;
}

void draw_sectors(const TraceView& view) {
  const lab::TraceEvent& event = view.event;
  const Palette& colours = view.context.colours;
  const std::size_t wanted = bytes_wanted(event);
  chart::Area area = view.headline(std::format(
      "{}. {} want {} bytes, and memory moves {}: {} bytes, of which {:.0f}% are used.", access_words(event),
      counted(event.addresses.size(), "lane"), wanted, counted(event.sectors, "sector"), 32 * event.sectors,
      100.0 * static_cast<double>(wanted) / std::max(32.0 * event.sectors, 1.0)));
  const Type small(small_type);
  chart::label(area.cut_top(em()).low, {0, 0}, std::format("lanes of warp {}", event.warp), colours.muted);
  chart::label(area.cut_bottom(em()).low, {0, 0}, "32-byte sectors, numbered from the array's start", colours.muted);
  const chart::Area numbers = area.cut_bottom(em());
  const chart::Area lanes = area.cut_top(std::min(area.height() / 4, em(2)));
  const SectorBoxes boxes = lay_out_sectors(event, area.cut_bottom(lanes.height()));
  for (const auto& [sector, box] : boxes) {
    chart::fill(box.area, box.colour, 0.2F);
    ImGui::GetWindowDrawList()->AddRect(box.area.low, box.area.high, packed(box.colour));
    number_box({box.area.low.x, numbers.low.y}, {box.area.width() + 2, em()}, std::to_string(sector.second), 0,
               packed(colours.muted));
  }

  const ImVec2 size(lanes.width() / 32, lanes.height());
  for (int lane = 0; lane < 32; ++lane) {
    const ImVec2 corner = lanes.low + ImVec2(size.x * static_cast<float>(lane), 0);
    const auto address = std::ranges::find(event.addresses, lane, &lab::TraceEvent::Address::lane);
    const SectorBox* box =
        address != event.addresses.end() ? &boxes.at({address->array, address->offset >> 5}) : nullptr;
    const glm::vec4 colour = box != nullptr ? box->colour : colours.field;
    if (number_box(corner, size, std::to_string(lane), packed(colour),
                   box != nullptr ? ink_on(colour) : packed(colours.muted)))
      view.point_at_lane(view.event_index(), lane);
    if (lane == view.place.lane) outline_chosen(corner, corner + size);
    if (box == nullptr) continue;
    const float byte = box->area.width() / 32;
    const float left = box->area.low.x + byte * static_cast<float>(address->offset & 31);
    const float right = left + byte * static_cast<float>(event.bytes);
    chart::fill({{left, box->area.low.y}, {std::max(right - 1, left + 1), box->area.high.y}}, colour);
    ImGui::GetWindowDrawList()->AddLine(corner + ImVec2(size.x / 2, size.y), {(left + right) / 2, box->area.low.y},
                                        packed(colour, 0.85F), em(lane == view.place.lane ? 0.18F : 0.07F));
  }
}

}  // namespace

Panel sectors_panel() {
  return trace_panel<Picture::sectors, draw_sectors>("sectors", "Lanes to sectors",
                                                     "Coalescing: the memory that one request of a warp moves.");
}

}  // namespace cellglass
