// The Warps tab: what the neighbour loop asks of memory, and the switch that ruins it.
#include "app/panels/widgets.hpp"

namespace cellglass {

void draw_warps(Context& context) {
  Session& session = context.session;
  parameter_control(context, "shuffle", em(6));
  ImGui::SameLine();
  bool coloured = session.picture().colour == ColourBy::warp;
  if (checkbox("colour by warp", coloured, "Give each run of 32 particles in memory one colour."))
    session.display().set("colour_by", coloured ? "warp" : "speed");
  figures({{measure(session, "sectors"), "sectors a load",
            "Distinct 32-byte sectors of positions that a warp's 32 lanes read at once. 1 is a broadcast; 32 is the "
            "worst."},
           {measure(session, "index_sectors"), "and of indices",
            "The same for the structure's own array, where candidates are read from one."},
           {measure(session, "sectors_per_warp"), "sectors a warp", "Both, over a warp's whole loop."},
           {measure(session, "lanes"), "lanes busy",
            "A warp runs until its longest loop ends, and the other lanes wait."}});
  note(
      "A warp is 32 particles that are adjacent in memory. In cell order they are close in space too, so they read the "
      "same few "
      "candidates. These figures come from the indices that 24 warps really visit, taking each lane's k-th candidate "
      "as one load.");
  if (session.simulation().search().kernels() == Kernels::tuned &&
      session.simulation().search().as<Counting>() != nullptr)
    note(
        "They describe the plain loop. The tuned one, which is running, loads only the candidates that pass its "
        "sieve.");
  if (!session.machine().is_gpu())
    note(
        "This CPU has no warps, but the indices are the ones a GPU would read, and its caches suffer in the same way.");
}

}  // namespace cellglass
