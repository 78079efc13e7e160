// The view of `hashed`: the first buckets, and how many cells have landed in each.
#include <algorithm>

#include "app/panels/links/pointing.hpp"
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_buckets(Context& context, Index shown) {
  const BucketSample& sample = context.session.seen.summary.buckets;
  const Palette& colours = context.colours;
  const ImVec2 space(room().x, std::max(room().y, 1.0F));
  const float side = std::min(std::sqrt(space.x * space.y / static_cast<float>(shown)), em(4));
  const auto columns = std::max(static_cast<Index>(std::ceil(space.x / side)), 1U);
  const Index rows = (shown + columns - 1) / columns;
  const ImVec2 box(space.x / static_cast<float>(columns), std::min(side, space.y / static_cast<float>(rows)));
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const Type small(small_type);
  for (Index bucket = 0; bucket < shown; ++bucket) {
    const Index cells = sample.cells_in[bucket];
    const Index row = bucket / columns;
    const ImVec2 corner = start + box * ImVec2(static_cast<float>(bucket % columns), static_cast<float>(row));
    const ImU32 fill = cells == 0 ? packed(colours.field) : packed(colours.accent, cells == 1 ? 0.25F : 1);
    const std::string number = cells > 1 && std::min(box.x, box.y) > em() ? std::to_string(cells) : "";
    if (number_box(corner, box, number, fill, packed(colours.panel)))
      hint(std::format("Bucket {}: {} occupied {}", bucket, cells < 255 ? std::to_string(cells) : "255 or more",
                       cells == 1 ? "cell" : "cells"));
    if (lit_in(context).bucket == bucket) outline_lit(context, corner, corner + box);
  }
  ImGui::Dummy({1, box.y * static_cast<float>(rows) - 1});
}

}  // namespace

void draw_buckets_view(Context& context, Index buckets) {
  const SessionSnapshot& session = context.session;
  bool is_drawn = context.viewer.appearance.overlay == Overlay::buckets;
  if (checkbox("show collisions", is_drawn,
               "Outline the cells that share one of these buckets, and join them. With a particle selected, those that "
               "collide with the cells that it visits."))
    send_choice(context, "overlay", is_drawn ? "buckets" : "occupancy");
  figures(
      {{measure(session, "buckets"), "buckets", "The table's size, which follows the particles and not the box."},
       {measure(session, "hashed_cells"), "cells in use", "Cells with a particle in them."},
       {measure(session, "colliding"), "collide", "Of the cells in use, those that share their bucket with another."},
       {measure(session, "selected_strangers"), "strangers",
        "Particles that the selected one reads and passes over, because they are not in the cell that it is "
        "visiting."}});
  const Index shown = std::min(buckets, BucketSample::most_shown);
  if (room().y > em(6))
    note(std::format("{} {} buckets. A bright one holds several cells.", shown < buckets ? "The first" : "All",
                     with_commas(shown)));
  const Region grid("buckets", {0, 0}, no_scrolling);
  draw_buckets(context, shown);
}

}  // namespace cellglass
