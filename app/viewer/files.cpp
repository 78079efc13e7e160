// How the viewer opens, saves and exports files without holding up the window.
#include <format>

#include "app/session/workload.hpp"
#include "app/viewer/viewer.hpp"
#include "engine/core/text.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

using Write = std::function<void(const Progress&)>;

bool is_path(const std::string& name_or_path) { return name_or_path.find_first_of("./") != std::string::npos; }

Write particles_of(const Session& session, const Path& path, Overwrite overwrite) {
  return [=, frame = session.exported_frame()](const Progress& progress) {
    ParticleWriter writer(path, overwrite);
    writer.add(frame, progress);
    writer.commit();
  };
}

Write pairs_of(const Session& session, const Path& path, Overwrite overwrite) {
  constexpr std::uint64_t most_pairs = 50'000'000;  // they are sorted before the simulation can go on
  if (const std::uint64_t pairs = session.totals().neighbours / 2; pairs > most_pairs) {
    throw InputError(std::format(
        "{} pairs are more than the window exports; export the particles, and use 'cellglass inspect --pairs'",
        with_commas(pairs)));
  }
  return [=, pairs = session.simulation().search().pairs()](const Progress& progress) {
    write_pairs(path, pairs, overwrite, progress);
  };
}

}  // namespace

void Viewer::check_nothing_is_being_written() const {
  if (file_task_ && file_task_->writes) throw InputError("an export is still being written; wait for it, or cancel it");
}

void Viewer::start(FileTask task) {
  check_nothing_is_being_written();
  file_task_ = std::move(task);
  show_status();
}

void Viewer::open_path(const std::string& name_or_path) {
  if (lower_case(Path(name_or_path).extension().string()) == ".cu") {
    open_exercise(name_or_path);
    ++state_.kernel_files_opened;
    return;
  }
  const bool is_a_lesson = is_lesson(name_or_path);
  if (!is_a_lesson && is_path(name_or_path)) {
    if (const auto before = read_before_.find(absolute(Path(name_or_path))); before != read_before_.end())
      return open_file_as(name_or_path, before->second);
    check_nothing_is_being_written();
    return start(start_reading(name_or_path,
                               [=](const Progress& progress) { return load_scene_or_png(name_or_path, progress); }));
  }
  if (file_task_ && !file_task_->writes) file_task_->job->cancel();
  if (!is_a_lesson) return open_loaded({name_or_path, std::make_shared<const Scene>(load_scene(name_or_path))});
  play_lesson_from(name_or_path, 0);
}

void Viewer::open_file_as(const Path& path, const ReadOptions& options) {
  check_nothing_is_being_written();
  start(start_reading(
      path, [=](const Progress& progress) { return scene_of_file({.path = path, .reading = options}, progress); }));
}

void Viewer::open_loaded(const command::OpenLoaded& loaded) {
  Scene scene = *loaded.scene;
  size_to_machine(scene, snapshot().machine);
  if (scene.file && scene.sources.empty()) read_before_[absolute(scene.file->path)] = scene.file->reading;
  open([sized = open_command(std::move(scene))] { return sized; },
       [this, name_or_path = loaded.name_or_path] {
         lesson_.reset();
         show_lesson();
         leave_old_scene(name_or_path);
       });
  follow_ups_.emplace_front(command::Play{});
}

void Viewer::leave_old_scene(const std::string& name_or_path) {
  state_.file_question.reset();
  if (is_path(name_or_path)) state_.preferences.note_recent(name_or_path);
}

void Viewer::ask_how_to_open(const Path& path) {
  state_.file_question = FileQuestion{.path = path};
  ++state_.file_questions_asked;
  carry_out(command::PreviewFileAs{});
}

std::size_t Viewer::count_file_frames() {
  file_player_.count(stops_waiting);
  show_status();
  return file_player_.frames();
}

void Viewer::save(const command::Save& save) {
  using enum command::Save::What;
  const Path& path = save.path;
  const Overwrite overwrite = save.replace ? Overwrite::allow : Overwrite::refuse;
  check_not_input(path, snapshot().scene.inputs());
  if (!save.replace && exists(path))
    throw InputError(path.string() + " exists already; choose another name, or tick 'replace it'");
  switch (save.what) {
    case scene:
      write_file(path, format_scene(present_scene()), overwrite);
      state_.preferences.note_recent(path);
      return notify("Saved " + path.string());
    case checkpoint:
      return write_in_background(path, [this, path, overwrite, shown = present_scene()]() -> Write {
        return [=, saved = session_.state()](const Progress& /*progress*/) {
          write_checkpoint(path, shown, saved, overwrite);
        };
      });
    case particles:
      return write_in_background(path, [this, path, overwrite] { return particles_of(session_, path, overwrite); });
    case pairs:
      return write_in_background(path, [this, path, overwrite] { return pairs_of(session_, path, overwrite); });
    case trajectory:
      finish_trajectory();
      trajectory_ = std::make_unique<ParticleWriter>(path, overwrite);
      state_.trajectory_frames = 0;
      break;
  }
}

/// The worker copies what is to be written, and the simulation goes on once it has.
void Viewer::write_in_background(const Path& path, std::function<Write()> prepare) {
  check_nothing_is_being_written();
  const auto write = std::make_shared<Write>();
  on_worker(
      [this, write, prepare = std::move(prepare)] {
        session_.finish();
        *write = prepare();
      },
      [this, write, path] { start(start_writing(path, std::move(*write))); })
      .writes = true;
}

void Viewer::extend_trajectory() {
  if (!trajectory_) state_.trajectory_frames.reset();
  if (!trajectory_ || snapshot().next_stage != 0) return;
  const Scene& scene = snapshot().scene;
  const std::optional<std::uint64_t> frame =
      scene.is_still() && scene.file ? std::optional(frame_shown()) : std::nullopt;
  on_worker(
      [this, frame] {
        session_.finish();
        const std::uint64_t moment = frame.value_or(session_.clock().step);
        if (std::exchange(moment_exported_, moment) == moment && trajectory_->frames() > 0) return;
        const ExportedFrame copy = session_.exported_frame();
        // If the disk refuses, the writer goes, and the error is told once.
        std::unique_ptr<ParticleWriter> writer = std::move(trajectory_);
        writer->add(copy);
        trajectory_ = std::move(writer);
      },
      [this] { state_.trajectory_frames = trajectory_->frames(); })
      .writes = true;
}

void Viewer::finish_trajectory() {
  if (work_ && work_->writes) collect_work();
  const std::unique_ptr<ParticleWriter> writer = std::move(trajectory_);
  state_.trajectory_frames.reset();
  if (!writer) return;
  writer->commit();
  notify(std::format("Saved {} frames in {}", writer->frames(), writer->path().string()));
}

void Viewer::finish_file_task() {
  if (work_ && work_->writes) collect_work();
  if (file_task_ && file_task_->writes) take_file_task();
}

void Viewer::poll_files() {
  if (auto preview = previewer_.poll(); preview && state_.file_question)
    state_.file_question->preview = std::move(*preview);
  if (file_task_ && file_task_->job->done()) take_file_task();
}

void Viewer::take_file_task() {
  const FileTask task = std::exchange(file_task_, std::nullopt).value();
  state_.file_task.reset();
  const std::optional<FileTask::Result> result = task.job->take();
  if (!result) return;
  if (const auto* scene = std::get_if<std::shared_ptr<const Scene>>(&*result)) {
    queued_.emplace_back(command::OpenLoaded{task.path.string(), *scene});
  } else if (std::holds_alternative<FileTask::NeedsChoice>(*result)) {
    ask_how_to_open(task.path);
    notify(task.path.filename().string() + " is not open yet: choose below how to read it.");
  } else {
    if (task.path.extension() == ".state") state_.preferences.note_recent(task.path);
    notify("Saved " + task.path.string());
  }
}

}  // namespace cellglass
