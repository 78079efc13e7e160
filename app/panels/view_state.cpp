#include "app/panels/view_state.hpp"

#include "app/panels/panel.hpp"

namespace cellglass {

void pass_time(double seconds, Session& session, ViewState& view) {
  constexpr double degrees_per_second = 30;
  if (view.capture.turntable) orbit(session.display(), {-degrees_per_second * seconds / 240, 0});
  if (!view.lesson) return;
  view.lesson->pass_time(seconds, session);
  if (std::exchange(view.lesson_entries_seen, view.lesson->entries()) == view.lesson->entries()) return;
  view.highlight = view.lesson->step().panel;
  view.tab = is_tab(view.highlight) ? view.highlight : "";
  view.strip_follows = true;
}

}  // namespace cellglass
