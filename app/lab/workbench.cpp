#include "app/lab/workbench.hpp"

#include <algorithm>
#include <format>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/compile/source.hpp"

namespace cellglass {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t largest_kernel_file = 1 << 20;

BenchStatus::Result mark_text(const lab::Exercise& exercise, std::optional<lab::Marker>& marker, std::string source) {
  BenchStatus::Result result{std::move(source)};
  try {
    if (!marker) marker.emplace(exercise);
    const lab::Marking& marking = result.marking = marker->mark(result.source);
    if (marking.failed_case && std::ranges::count(marking.findings, lab::Finding::Kind::race, &lab::Finding::kind) > 0)
      result.race = story_of_case(exercise, marking.failed_case->name, result.source);
  } catch (const Error& error) {
    result.failure = as_sentence(error.what());
  }
  return result;
}

}  // namespace

Workbench::Workbench(const std::string& exercise_or_file) {
  const bool is_file = lower_case(Path(exercise_or_file).extension().string()) == ".cu";
  status_.path = absolute(Path(is_file ? exercise_or_file : exercise_or_file + ".cu"));
  if (is_file) check_readable(exercise_or_file);
  on_disk_ = read_disk();
  const std::optional<std::string> named = on_disk_ ? lab::exercise_named_in(*on_disk_) : std::nullopt;
  if (is_file && !named)
    throw InputError(exercise_or_file + " does not name its exercise; add a line such as // cellglass exercise: count");
  const std::string name = is_file ? *named : exercise_or_file;
  if (named && *named != name)
    throw InputError(
        std::format("{} is an answer to '{}'; rename it to begin '{}'", status_.path.string(), *named, name));
  // A teacher's own exercise is a folder beside the file.
  const std::vector<std::string> built_in = lab::built_in_exercises();
  const Path folder = status_.path.parent_path() / name;
  const bool is_own = std::ranges::count(built_in, name) == 0 && is_directory(folder);
  status_.exercise = std::make_shared<const lab::Exercise>(lab::load_exercise(is_own ? folder.string() : name));
  status_.is_on_disk = on_disk_.has_value();
  status_.text = on_disk_ ? lab::normalised_source(*on_disk_) : lab::starter_text(*status_.exercise);
}

std::optional<std::string> Workbench::read_disk() const {
  if (std::error_code unknown; !exists(status_.path, unknown)) return std::nullopt;
  return read_file(status_.path, largest_kernel_file);
}

void Workbench::replace_text(std::string text, bool is_new_change) {
  constexpr std::size_t most_undone = 500;
  if (is_new_change) done_.push_back(std::move(status_.text));
  if (done_.size() > most_undone) done_.erase(done_.begin());
  undone_.clear();
  status_.text = std::move(text);
  status_.can_undo = !done_.empty();
  status_.can_redo = false;
}

void Workbench::edit(std::string text) {
  if (text == status_.text) return;
  if (text.size() > largest_kernel_file) throw InputError("a kernel's file is at most 1 MiB");
  // A burst of typing on one line is undone together.
  const bool is_typing = std::abs(std::ssize(text) - std::ssize(status_.text)) == 1 &&
                         std::ranges::count(text, '\n') == std::ranges::count(status_.text, '\n');
  replace_text(std::move(text), !is_typing || Clock::now() - edited_ > 1s || done_.empty());
  edited_ = Clock::now();
  is_edited_ = true;
  status_.save_failure.clear();
}

void Workbench::go_through_history(std::vector<std::string>& to, std::vector<std::string>& from) {
  if (from.empty()) return;
  to.push_back(std::exchange(status_.text, std::move(from.back())));
  from.pop_back();
  status_.can_undo = !done_.empty();
  status_.can_redo = !undone_.empty();
  edited_ = {};
  is_edited_ = true;
}

void Workbench::save() {
  follow_disk();
  write_file(status_.path, status_.text, Overwrite::allow);
  on_disk_ = status_.text;
  status_.is_on_disk = true;
  status_.save_failure.clear();
  is_edited_ = false;
}

void Workbench::keep_text() {
  if (is_edited_) save();
}

/// If both have changed, the file's text wins, and the editor's is kept beside it.
bool Workbench::follow_disk() {
  std::optional<std::string> now = read_disk();
  const bool has_changed = now != on_disk_;
  status_.is_on_disk = now.has_value();
  if (has_changed && now && lab::normalised_source(*now) != status_.text) {
    if (is_edited_) {
      const Path kept = unused_path(status_.path.parent_path(), status_.path.stem().string() + "-kept", ".cu");
      write_file(kept, status_.text, Overwrite::refuse);
      news_ = std::format("{} was changed by another editor while you typed. What you had is in {}.",
                          status_.path.filename().string(), kept.filename().string());
    }
    replace_text(lab::normalised_source(*now), true);
    edited_ = {};
    is_edited_ = false;
  }
  on_disk_ = std::move(now);
  return has_changed;
}

bool Workbench::poll(bool waits) {
  const bool has_paused = waits || Clock::now() - edited_ > 300ms;
  const std::string failure_before = status_.save_failure;
  bool has_changed = false;
  if (waits || Clock::now() - looked_ > 80ms) {
    looked_ = Clock::now();
    try {
      has_changed = follow_disk() || (is_edited_ && has_paused && failure_before.empty());
      if (has_paused) keep_text();
      if (!is_edited_) status_.save_failure.clear();
    } catch (const Error& error) {
      status_.save_failure = as_sentence(error.what());
    }
  }
  has_changed |= status_.save_failure != failure_before;
  return (has_paused && mark(waits)) || has_changed;
}

bool Workbench::mark(bool waits) {
  bool has_changed = false;
  while (marking_ || !status_.is_marked()) {
    if (!marking_) {
      marking_ = std::make_unique<Job<BenchStatus::Result>>(
          [exercise = status_.exercise, marker = marker_, text = status_.text](const Progress& /*progress*/) {
            return mark_text(*exercise, *marker, text);
          });
      has_changed = true;
    }
    if (!waits && !marking_->done()) break;
    status_.result = std::make_shared<const BenchStatus::Result>(*std::exchange(marking_, nullptr)->take());
    has_changed = true;
  }
  return has_changed;
}

}  // namespace cellglass
