#include "app/viewer/catalogue.hpp"

#include "app/lessons/lesson.hpp"

namespace cellglass {

Catalogue read_catalogue(const std::vector<std::string>& panels) {
  Catalogue catalogue;
  for (const std::string& name : built_in_scenes()) {
    const Scene scene = load_scene(name);
    catalogue.scenes.push_back({name, scene.title, scene.description});
  }
  for (const std::string& name : built_in_lessons()) {
    const Lesson lesson = load_lesson(name, panels);
    catalogue.lessons.push_back({name, lesson.title, lesson.description});
  }
  return catalogue;
}

}  // namespace cellglass
