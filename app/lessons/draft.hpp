// A lesson that is being written. Every change is saved at once, even while the lesson is unfinished.
#pragma once

#include "app/lessons/lesson.hpp"

namespace cellglass {

class Draft {
 public:
  /// A file that does not exist is made at the first change. Throws InputError if it exists and is no lesson.
  Draft(const Path& path, std::vector<std::string> panels);

  /// A run of changes that are `typing` is undone together. Returns where the file was copied first, if it held
  /// comments or outside changes that saving would have lost.
  std::optional<Path> replace(LessonText text, bool is_typing = false);
  void undo();
  bool can_undo() const { return !earlier_.empty(); }

  const Path& path() const { return path_; }
  const LessonText& text() const { return text_; }
  /// The first thing that would stop it playing, short of reading its scenes; empty if there is none.
  std::string problem() const;

 private:
  std::optional<Path> save(const LessonText& text);

  Path path_;
  std::vector<std::string> panels_;
  LessonText text_;
  std::vector<LessonText> earlier_;
  bool was_typing_ = false;
};

std::string format_lesson(const LessonText& lesson);

/// A step's `set_up`, for a scene after some steps, with a study's settings and any cell that is pinned.
std::string set_up_of(const Scene& scene, std::uint64_t steps, const Settings& study, std::optional<Index> cell);

}  // namespace cellglass
