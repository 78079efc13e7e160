// The view of `slots`: the cells x slots table, its waste, and its growth.
#include <algorithm>

#include <ranges>

#include "app/panels/links/pointing.hpp"
#include "app/panels/links/strip.hpp"
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_slots(Context& context, Index slots) {
  const Summary& summary = context.session.seen.summary;
  const Strip& strip = summary.strip;
  const Palette& colours = context.colours;
  const Type small(small_type);
  const Index columns = std::min(slots, Strip::entries_per_row);
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const ImVec2 label(em(2.6F), std::clamp(room().y / Strip::rows, em(0.98F), em(1.5F)));
  const ImVec2 box(std::min((room().x - label.x) / static_cast<float>(columns), em(3.2F)), label.y);
  const Index rows =
      std::min({Strip::rows, strip.keys - strip.first_key, static_cast<Index>(std::max(room().y / box.y, 1.0F))});
  for (Index r = 0; r < rows; ++r) {
    const Strip::Row& row = strip.row[r];
    const ImVec2 line = start + ImVec2(0, box.y * static_cast<float>(r));
    const bool is_lit = is_row_lit(context, r);
    if (number_box(line, label, std::to_string(strip.first_key + r), 0,
                   packed(is_lit ? colours.accent : colours.muted)))
      point_at_row(context, r);
    if (is_lit) outline_lit(context, line + ImVec2(1, 1), line + label - ImVec2(2, 1));
    for (Index slot = 0; slot < columns; ++slot) {
      const bool used = slot < row.count;
      const bool lit = used && is_entry_lit(row, slot);
      const ImU32 fill = lit    ? packed(colours.accent)
                         : used ? packed(row.count == slots ? colours.reject : colours.accent, 0.35F)
                                : packed(colours.field);
      const std::string entry = used ? std::to_string(row.entries[slot]) : "";
      const bool fits = ImGui::CalcTextSize(entry.c_str()).x < 1.25F * box.x;
      if (number_box(line + ImVec2(label.x + box.x * static_cast<float>(slot), 0), box, fits ? entry : "", fill,
                     packed(lit ? colours.panel : colours.ink))) {
        used ? point_at_entry(context, r, slot) : point_at_row(context, r);
      }
    }
  }
  ImGui::Dummy({1, box.y * static_cast<float>(rows) - 1});
}

}  // namespace

void draw_slot_table(Context& context, const StructureInfo::Table& table) {
  const SessionSnapshot& session = context.session;
  parameter_control(context, "slot_layout", em(6.5F));
  ImGui::SameLine();
  note(table.slots > Strip::entries_per_row
           ? std::format("indices, in the first {} slots; orange rows are full", Strip::entries_per_row)
           : "a row of indices for each cell; orange is full");
  figures(
      {{measure(session, "slots"), "slots a cell",
        "Every cell has as many as the fullest has ever needed, and a few more."},
       {measure(session, "wasted"), "wasted", "The share of slots that hold nothing."},
       {as_bytes(static_cast<double>(table.entries * sizeof(Index))), "table", "Cells times slots times four bytes."}});
  std::size_t told = 0;
  const std::size_t most_told = room().y > em(12) ? 3 : 1;
  for (const SessionSnapshot::Recovery& recovery : std::views::reverse(session.recoveries)) {
    if (!recovery.fault.overflowed(table.overflow_tag) || told++ >= most_told) continue;
    note(std::format("After step {}, a cell needed {} slots, so the table grew and was rebuilt.",
                     with_commas(recovery.step), recovery.fault.needed));
  }
  const Region grid("table", {0, 0}, no_scrolling);
  draw_slots(context, table.slots);
}

}  // namespace cellglass
