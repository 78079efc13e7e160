// The Structure tab: a choice of structure, and the view of whichever is in use.
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

void draw_structure(Context& context) {
  const Search& search = context.session.simulation().search();
  parameter_control(context, "structure", em(6));
  ImGui::SameLine();
  if (search.as<Slots>() != nullptr) return draw_slot_table(context);
  if (search.as<Sorted>() != nullptr) return draw_curve_key(context);
  if (search.as<Sparse>() != nullptr) return draw_blocks_view(context);
  if (search.as<Verlet>() != nullptr) return draw_verlet_view(context);

  ImGui::NewLine();
  Session& session = context.session;
  figures({{measure(session, "cells"), "cells", "The box is cut into this many."},
           {measure(session, "candidates"), "candidates each", "Distances that a particle tests, on average."},
           {measure(session, "neighbours"), "neighbours each", "Those that pass."}});
  note(search.as<Brute>() != nullptr
           ? "Brute force builds nothing. Every particle tests every other, so twice the particles is about four times "
             "the "
             "work."
           : "Counting builds two arrays. Each particle adds one to its cell's counter, a scan turns the counters into "
             "offsets, and each particle then takes a place in the content. Association counts shows both arrays, and "
             "the Step tab runs those kernels one at a time.");
}

}  // namespace cellglass
