// A student's file for one exercise: edited here or in any editor, kept on disk, and marked whenever it changes.
#pragma once

#include <chrono>

#include "app/jobs/job.hpp"
#include "app/lab/race_story.hpp"
#include "engine/lab/exercises/marker.hpp"

namespace cellglass {

struct BenchStatus {
  struct Result {
    std::string source;
    lab::Marking marking;
    std::optional<RaceStory> race;
    std::string failure;  ///< why it could not be marked; empty if it was
  };

  std::shared_ptr<const lab::Exercise> exercise;
  Path path;
  std::string text;
  bool is_on_disk = false;  ///< the file is made at the first edit
  std::string save_failure;
  bool can_undo = false, can_redo = false;
  std::shared_ptr<const Result> result;  ///< the latest, which may be of an earlier text

  bool is_marked() const { return result && result->source == text; }
};

class Workbench {
 public:
  /// A built-in exercise, whose file is NAME.cu in the working folder, or a .cu file that names its exercise. Throws
  /// InputError.
  explicit Workbench(const std::string& exercise_or_file);

  void edit(std::string text);
  void undo() { go_through_history(undone_, done_); }
  void redo() { go_through_history(done_, undone_); }
  /// Throws Error if the text is not on disk afterwards.
  void save();
  /// Saves if there are edits to lose.
  void keep_text();

  /// Saves after a pause in the typing, takes in an outside change, and keeps the marking going. Whether anything has
  /// changed. With `waits`, the result is then of the present text.
  bool poll(bool waits = false);
  bool is_at_rest() const { return status_.is_marked() && (!is_edited_ || !status_.save_failure.empty()); }

  const BenchStatus& status() const { return status_; }
  /// Something that the student must be told, once.
  std::optional<std::string> take_news() { return std::exchange(news_, std::nullopt); }

 private:
  using Clock = std::chrono::steady_clock;

  void replace_text(std::string text, bool is_new_change);
  void go_through_history(std::vector<std::string>& to, std::vector<std::string>& from);
  std::optional<std::string> read_disk() const;
  bool follow_disk();
  bool mark(bool waits);

  BenchStatus status_;
  std::optional<std::string> on_disk_;  ///< as it was last read or written
  bool is_edited_ = false;              ///< since then
  Clock::time_point edited_, looked_;
  std::vector<std::string> done_, undone_;
  std::optional<std::string> news_;
  std::shared_ptr<std::optional<lab::Marker>> marker_ = std::make_shared<std::optional<lab::Marker>>();
  std::unique_ptr<Job<BenchStatus::Result>> marking_;
};

}  // namespace cellglass
