#include "app/panels/view_state.hpp"

#include <algorithm>

#include "app/panels/panels.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

Scene load_scene_or_png(const std::string& name_or_path) {
  const Path path = name_or_path;
  return lower_case(path.extension().string()) == ".png" ? parse_scene(scene_in_png(path), path)
                                                         : load_scene(name_or_path);
}

void open_anything(const std::string& name_or_path, Session& session, ViewState& view) {
  if (is_lesson(name_or_path)) {
    view.lesson = LessonPlayer(load_lesson(name_or_path), session);
    view.lesson_entries_seen = 0;
    view.preferences.settings.set("offer_lesson", 0.0);
  } else {
    Scene scene = load_scene_or_png(name_or_path);
    size_to_machine(scene, session.machine());
    session.open(std::move(scene));
    session.playing = true;
    view.lesson.reset();
    view.highlight.clear();
  }
  view.channels = {};
  view.strip_follows = true;
  if (Path(name_or_path).has_extension()) view.preferences.note_recent(name_or_path);
}

void pass_time(double seconds, Session& session, ViewState& view) {
  constexpr double degrees_per_second = 30;
  if (view.capture.turntable) orbit(session.display(), {-degrees_per_second * seconds / 240, 0});
  if (!view.lesson) return;
  view.lesson->pass_time(seconds, session);
  if (std::exchange(view.lesson_entries_seen, view.lesson->entries()) == view.lesson->entries()) return;
  view.highlight = view.lesson->step().panel;
  view.tab = std::ranges::count(tab_panels(), std::string_view(view.highlight), &Panel::name) > 0 ? view.highlight : "";
  view.strip_follows = true;
}

}  // namespace cellglass
