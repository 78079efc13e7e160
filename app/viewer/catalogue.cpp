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
    CatalogueEntry entry{name, lesson.title, lesson.description, lesson.unit};
    for (const LessonStep& step : lesson.steps) {
      if (step.question) entry.questions.push_back(step.question->ask);
      if (!step.exercise.empty() && std::ranges::count(entry.exercises, step.exercise) == 0)
        entry.exercises.push_back(step.exercise);
    }
    catalogue.lessons.push_back(std::move(entry));
  }
  for (const std::string& name : lab::built_in_exercises())
    catalogue.exercises.push_back({name, lab::load_exercise(name).title});
  catalogue.figures = quotable_names();
  return catalogue;
}

}  // namespace cellglass
