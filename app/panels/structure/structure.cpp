// The Structure panel: a choice of structure, and the view of whichever is in use.
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

void draw_structure(Context& context) {
  const SessionSnapshot& session = context.session;
  const StructureInfo& structure = session.structure;
  parameter_control(context, "structure", em(5.6F));
  ImGui::SameLine();
  if (structure.slot_table) return draw_slot_table(context, *structure.slot_table);
  if (structure.curve) return draw_curve_key(context, structure.curve->curve);
  if (structure.blocks) return draw_blocks_view(context);
  if (structure.skin) return draw_verlet_view(context, structure.skin->width);
  if (structure.buckets) return draw_buckets_view(context, *structure.buckets);
  if (structure.is_tree) return draw_tree_view(context);

  ImGui::NewLine();
  figures({{structure.has_cells ? measure(session, "cells") : "no", "cells", "How many the box is cut into."},
           {measure(session, "candidates"), "candidates each", "Distances that a particle tests, on average."},
           {measure(session, "neighbours"), "neighbours each", "Those that pass."}});
  note(structure.summary);
}

}  // namespace

Panel structure_panel() {
  return {.name = "structure",
          .title = "Structure",
          .help = "The inside of the neighbour structure in use.",
          .draw = draw_structure,
          .request = [](const SessionSnapshot& session) {
            const StructureInfo& structure = session.structure;
            return DataRequest{.fields = structure.blocks || structure.buckets || structure.is_tree};
          }};
}

}  // namespace cellglass
