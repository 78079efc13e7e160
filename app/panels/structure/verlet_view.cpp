// The view of `verlet`: the list's age, its cost, and how far the selected particle has strayed.
#include "app/panels/structure/views.hpp"
#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

void draw_verlet_view(Context& context, double skin) {
  const SessionSnapshot& session = context.session;
  const Snapshot& seen = session.seen;
  ImGui::AlignTextToFramePadding();
  muted("skin");
  ImGui::SameLine();
  parameter_control(context, "skin", em(7.5F));
  if (skin < 0.999 * session.search.skin * session.search.cutoff) {
    ImGui::SameLine();
    muted("shrunk to fit the box");
  }
  figures({{std::format("{:.3g} {}", skin, session.scene.length_unit), "skin",
            "How far beyond the cutoff the list reaches."},
           {with_commas(seen.verlet.age), "times reused",
            "Searches since the list was built: one for each step, and one for each change of a parameter."},
           {with_commas(seen.verlet.rebuilds), "builds",
            "The first included. A triangle on the timing history marks a frame with one."},
           {measure(session, "candidates"), "listed each", "The mean length of a particle's row."},
           {measure(session, "hit_rate"), "hit rate", "The share of the list that is within the cutoff now."}});

  const Selection& selection = seen.summary.selection;
  if (selection.index == no_index)
    return note("Click a particle to see its skin, and how far it has strayed since the list was built.");
  const double share = skin > 0 ? selection.strayed / (skin / 2) : 0;
  ImGui::ProgressBar(static_cast<float>(share), {std::min(room().x, em(20)), em(0.6F)}, "");
  note(std::format(
      "The particle with id {} has strayed {:.0f}% of half the skin. The outer orange ring is what its list reached, "
      "and the inner one is how "
      "far it may go. When any particle passes that, the device rebuilds the list without asking the host.",
      selection.id, 100 * share));
}

}  // namespace cellglass
