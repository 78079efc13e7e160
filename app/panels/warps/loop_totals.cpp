// The Loop totals panel: a replay of the plain neighbour loop, and the switch that ruins its use of memory.
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {
namespace {

bool runs_plain_loop(const SessionSnapshot& session) { return session.structure.query_kernels == Kernels::plain; }

void draw_warps(Context& context) {
  const SessionSnapshot& session = context.session;
  parameter_control(context, "shuffle", em(6));
  ImGui::SameLine();
  bool coloured = context.viewer.appearance.colour == ColourBy::warp;
  if (checkbox("colour by warp", coloured, "Give each group of 32 particles in memory one colour."))
    send_choice(context, "colour_by", coloured ? "warp" : "speed");
  if (!runs_plain_loop(session)) {
    note(
        "This panel replays the plain loop. The tuned one is running, which loads other candidates in another order, "
        "so those figures would not describe it.");
    if (button("Run the plain kernels", "Set kernels to plain, and show the replay."))
      send_choice(context, "kernels", "plain");
    return;
  }
  figures({{measure(session, "lanes"), "lanes in loop",
            "Of 32, on an average trip round the inner loop. A warp stays in each row until its longest ends."},
           {measure(session, "force_lanes"), "in the branch",
            "Of 32, whenever that branch runs. Only lanes that have found a neighbour take it, while the others wait: "
            "this is divergence."},
           {measure(session, "sectors"), "position sectors",
            "Distinct 32-byte sectors of positions that a warp reads in one trip. 1 is a broadcast; 32 is a load with "
            "no coalescing."},
           {measure(session, "index_sectors"), "index sectors",
            "The same for the structure's own array, where candidates are read from one."},
           {measure(session, "sectors_per_warp"), "sectors a warp", "Both kinds, over all of a warp's trips."}});
  const WarpCounts& counts = session.seen.summary.warps;
  note(std::format(
      "A replay of the plain loop on the real arrays, for {} of {} warps{}; no hardware counter is read. A warp is 32 "
      "particles that are adjacent in memory, run in step. It enters the force branch on {} of its trips, and "
      "its other lanes then wait: that is divergence.",
      counts.warps, with_commas((session.particles + 31) / 32),
      counts.cut_short > 0 ? std::format(", up to {} trips each", with_commas(WarpCounts::most_loads)) : "",
      measure(session, "force_trips")));
  if (!session.machine.is_gpu())
    note("This CPU has no warps. The replay shows what a GPU would do with these particles.");
}

}  // namespace

Panel warps_panel() {
  return {.name = "warps",
          .title = "Loop totals",
          .help = "Divergence and coalescing over the whole of the engine's neighbour loop.",
          .draw = draw_warps,
          .request = [](const SessionSnapshot& session) { return DataRequest{.warps = runs_plain_loop(session)}; }};
}

}  // namespace cellglass
