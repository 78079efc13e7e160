// The view of `tree`: its top levels, and the way that the selected particle's query takes through them.
#include <algorithm>

#include "app/panels/links/pointing.hpp"
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

/// A bar for each branch, under its parent's, as wide as its share of the slots.
void draw_top_of_tree(Context& context, int level_drawn) {
  using enum TreeSample::Visit;
  const Summary& summary = context.session.seen.summary;
  const auto& top = summary.tree.top;
  const Palette& colours = context.colours;
  const ImVec2 start = ImGui::GetCursorScreenPos();
  const float per_slot = room().x / static_cast<float>(std::max(top[1].count, 1U));
  const float height = std::min(room().y / TreeSample::levels_shown, em(4));
  const Type small(small_type);
  std::array<Index, 1 << TreeSample::levels_shown> firsts{};
  for (Index k = 1; k < firsts.size(); ++k) {
    const auto [count, visit] = top[k];
    firsts[k] = firsts[k / 2] + (k % 2 == 1 ? top[k - 1].count : 0);
    if (count == 0) continue;
    const int level = highest_bit(k);
    const ImVec2 size(per_slot * static_cast<float>(count), height);
    const bool is_bright = summary.selection.index != no_index ? visit == entered : level == level_drawn;
    const ImU32 fill = is_bright           ? packed(colours.accent)
                       : visit == rejected ? packed(colours.reject, 0.45F)
                                           : packed(colours.field);
    const std::string number = with_commas(count);
    const bool fits = ImGui::CalcTextSize(number.c_str()).x + em(0.3F) < size.x && height > em(0.9F);
    if (!number_box(start + ImVec2(per_slot * static_cast<float>(firsts[k]), height * static_cast<float>(level)), size,
                    fits ? number : "", fill, packed(is_bright ? colours.panel : colours.ink)))
      continue;
    hint(std::format("Level {}: slots {} to {}{}.{}", level, firsts[k], firsts[k] + count - 1,
                     count <= Tree::leaf_size ? ", a leaf" : "",
                     visit == entered    ? " The query enters it."
                     : visit == rejected ? " Its box is out of reach."
                                         : ""));
  }
  ImGui::Dummy({1, height * TreeSample::levels_shown - 1});
}

}  // namespace

void draw_tree_view(Context& context) {
  const SessionSnapshot& session = context.session;
  ImGui::AlignTextToFramePadding();
  muted("level");
  ImGui::SameLine();
  parameter_control(context, "tree_level", em(6));
  figures({{measure(session, "tree_depth"), "levels", "From the root to the deepest leaf."},
           {measure(session, "tree_leaves"), "leaves", "Each holds up to 16 particles."},
           {measure(session, "selected_boxes"), "boxes tested", "By the selected particle's query."},
           {measure(session, "selected_leaves"), "leaves entered", "Their particles are its candidates."}});
  if (room().y > em(8)) {
    note(session.seen.summary.selection.index == no_index
             ? "The top of the tree, with the particles in each branch. Click a particle to see its query's path."
             : "The query enters the blue branches, and turns back at the brown ones.");
  }
  const Region bars("tree", {0, 0}, no_scrolling);
  draw_top_of_tree(context, static_cast<int>(context.parameter("tree_level").value));
}

}  // namespace cellglass
