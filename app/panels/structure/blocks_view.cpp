// The view of `sparse`: the blocks that exist, their memory against a dense grid's, and one block by component.
#include <algorithm>

#include "app/panels/links/pointing.hpp"
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// A block is 4 x 4 x 4 cells, or 8 x 8, and x runs fastest.
Cell cell_in(const BlockSample& block, Index column, int dimensions) {
  const int edge = dimensions == 3 ? 4 : 8;
  const auto place = static_cast<int>(column);
  return block.corner + Cell{place % edge, place / edge % edge, place / edge / edge};
}

void draw_block(Context& context, const BlockSample& block) {
  constexpr std::array<const char*, BlockSample::components> names{"density", "vx",  "vy",  "vz",  "cxx", "cxy", "cxz",
                                                                   "cyx",     "cyy", "cyz", "czx", "czy", "czz"};
  const ImVec2 start = ImGui::GetCursorScreenPos() + ImVec2(em(4.1F), 0);
  const ImVec2 box((room().x - em(4.1F)) / cells_per_block, std::min(room().y / BlockSample::components, em(2.2F)));
  const int dimensions = context.session.box.dimensions;
  const Type small(small_type);
  // Each name is centred on its rows, but kept clear of the one above.
  float clear = 0;
  for (const auto& [middle, name] : {std::pair{0.5F, "density"}, {2.5F, "velocity"}, {8.5F, "covariance"}}) {
    const float top = std::max(middle * box.y - ImGui::GetFontSize() / 2, clear);
    ImGui::GetWindowDrawList()->AddText(start + ImVec2(-em(4.1F), top), packed(context.colours.muted), name);
    clear = top + ImGui::GetFontSize();
  }
  for (Index component = 0; component < BlockSample::components; ++component) {
    const auto& values = block.values[component];
    const float largest = std::max(std::ranges::max(values), -std::ranges::min(values));
    for (Index cell = 0; cell < cells_per_block; ++cell) {
      const bool held = (block.mask >> cell & 1) != 0;
      const glm::vec4 colour = held ? sample(cell_map(), std::abs(values[cell]) / largest) : context.colours.field;
      if (number_box(start + ImVec2(static_cast<float>(cell), static_cast<float>(component)) * box, box, "",
                     packed(colour), 0)) {
        point_at(context, pointer::AtCell{cell_in(block, cell, dimensions)});
        hint(std::format("{} of {}, at float {} of the block: {}", names[component],
                         name_cell(cell_in(block, cell, dimensions), dimensions), component * cells_per_block + cell,
                         held ? compact(values[cell]) : "empty"));
      }
    }
  }
  for (Index cell = 0; cell < cells_per_block; ++cell) {
    if (!lit_in(context).has_cell || lit_in(context).cell != cell_in(block, cell, dimensions)) continue;
    const ImVec2 top = start + ImVec2(box.x * static_cast<float>(cell) - 1, 0);
    outline_lit(context, top, top + ImVec2(box.x + 1, box.y * BlockSample::components));
  }
  ImGui::Dummy({1, box.y * BlockSample::components - 1});
}

}  // namespace

void draw_blocks_view(Context& context) {
  const SessionSnapshot& session = context.session;
  const BlockSample& block = session.seen.summary.block;
  parameter_control(context, "overlay", em(6.8F));
  ImGui::SameLine();
  note(std::format("the block at ({}, {}{}), a column a cell", block.corner.x, block.corner.y,
                   session.home.dimensions == 3 ? std::format(", {}", block.corner.z) : ""));
  figures({{measure(session, "blocks"), "blocks", "Only blocks with a particle in them exist. Each has 64 cells."},
           {measure(session, "sparse_memory"), "in blocks",
            "The hash table, offsets, masks and pending inserts, as the Memory panel lists them."},
           {measure(session, "dense_memory"), "if dense",
            "What the offsets of a grid with every cell stored would take."}});
  if (room().y > em(10))
    note(
        "A second block map holds these fields, each row shaded by its own largest size. A row is contiguous in "
        "memory.");
  const Region grid("block", {0, 0}, no_scrolling);
  draw_block(context, block);
}

}  // namespace cellglass
