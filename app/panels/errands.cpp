#include "app/panels/errands.hpp"

#include <algorithm>
#include <format>

#include "app/panels/files/open_as.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

bool is_path(const std::string& name_or_path) { return name_or_path.find_first_of("./") != std::string::npos; }

/// A reader names the option that would mend its refusal. A scene's file is chosen in the scene, and not here.
bool wants_a_choice(const Path& path, std::string_view refusal) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".toml" || extension == ".png" || extension == ".state") return false;
  return std::ranges::any_of(std::array{"--format", "--columns", "--atom-style"},
                             [&](const char* option) { return refusal.find(option) != std::string_view::npos; });
}

void start_afresh(const std::string& name_or_path, ViewState& view) {
  view.channels = {};
  view.open_as.reset();
  view.strip_follows = true;
  if (is_path(name_or_path)) view.preferences.note_recent(name_or_path);
}

void show_scene(Scene scene, const std::string& name_or_path, Session& session, ViewState& view) {
  size_to_machine(scene, session.machine());
  if (scene.file && scene.sources.empty()) view.read_before[absolute(scene.file->path)] = scene.file->reading;
  session.open(std::move(scene));
  session.playing = true;
  view.lesson.reset();
  view.highlight.clear();
  start_afresh(name_or_path, view);
}

void check_nothing_is_being_written(const ViewState& view) {
  if (view.errand && view.errand->writes)
    throw InputError("an export is still being written; wait for it, or cancel it");
}

void write_in_background(const Path& path, std::function<void(const Progress&)> write, ViewState& view) {
  view.errand = {"Writing " + path.filename().string(), true,
                 std::make_shared<Job<Errand::Sequel>>([path, write = std::move(write)](const Progress& progress) {
                   write(progress);
                   return [path](Session& session, ViewState& /*view*/) { session.notify("Saved " + path.string()); };
                 })};
}

ExportedFrame present_frame(Session& session) {
  Simulation& simulation = session.run().simulation;
  const Clock clock = simulation.clock();
  return {simulation.particles(), clock};
}

}  // namespace

Scene load_scene_or_png(const std::string& name_or_path, const Progress& progress) {
  const Path path = name_or_path;
  if (lower_case(path.extension().string()) != ".png") return load_scene(name_or_path, progress);
  Scene scene = parse_scene(scene_in_png(path), path, progress);
  scene.sources.push_back(absolute(path));
  return scene;
}

Errand errand_to_open(const Path& path, std::function<Scene(const Progress&)> load) {
  const auto read = [path, load = std::move(load)](const Progress& progress) -> Errand::Sequel {
    try {
      return [path, scene = load(progress)](Session& session, ViewState& view) {
        show_scene(scene, path.string(), session, view);
      };
    } catch (const InputError& error) {
      if (!wants_a_choice(path, error.what())) throw;
      return [path](Session& session, ViewState& view) {
        ask_how_to_open(path, view);
        session.notify(path.filename().string() + " is not open yet: choose below how to read it.");
      };
    }
  };
  return {"Reading " + path.filename().string(), false, std::make_shared<Job<Errand::Sequel>>(read)};
}

void open_particle_file(const Path& path, const ReadOptions& options, ViewState& view) {
  check_nothing_is_being_written(view);
  view.errand = errand_to_open(
      path, [=](const Progress& progress) { return scene_of_file({.path = path, .reading = options}, progress); });
}

void open_anything(const std::string& name_or_path, Session& session, ViewState& view) {
  const bool lesson = is_lesson(name_or_path);
  if (!lesson && is_path(name_or_path)) {
    if (const auto before = view.read_before.find(absolute(Path(name_or_path))); before != view.read_before.end())
      return open_particle_file(name_or_path, before->second, view);
    check_nothing_is_being_written(view);
    view.errand = errand_to_open(name_or_path,
                                 [=](const Progress& progress) { return load_scene_or_png(name_or_path, progress); });
    return;
  }
  if (view.errand && !view.errand->writes) view.errand->job->cancel();
  if (!lesson) return show_scene(load_scene(name_or_path), name_or_path, session, view);
  view.lesson = LessonPlayer(load_lesson(name_or_path), session);
  view.lesson_entries_seen = 0;
  view.preferences.settings.set("offer_lesson", 0.0);
  start_afresh(name_or_path, view);
}

void export_particles(const Path& path, Overwrite overwrite, Session& session, ViewState& view) {
  check_nothing_is_being_written(view);
  write_in_background(
      path,
      [=, frame = present_frame(session)](const Progress& progress) {
        ParticleWriter writer(path, overwrite);
        writer.add(frame, progress);
        writer.commit();
      },
      view);
}

void export_pairs(const Path& path, Overwrite overwrite, Session& session, ViewState& view) {
  constexpr std::uint64_t most_pairs = 50'000'000;  // they are sorted before the window can go on
  check_nothing_is_being_written(view);
  Simulation& simulation = session.run().simulation;
  if (const std::uint64_t pairs = simulation.totals().neighbours / 2; pairs > most_pairs) {
    throw InputError(std::format(
        "{} pairs are more than the window exports; export the particles, and use 'cellglass inspect --pairs'",
        with_commas(pairs)));
  }
  write_in_background(
      path,
      [=, pairs = simulation.search().pairs()](const Progress& progress) {
        write_pairs(path, pairs, overwrite, progress);
      },
      view);
}

void extend_exported_trajectory(Session& session, ViewState& view) {
  if (!view.trajectory || session.simulation().next_stage() != 0) return;
  const Scene& scene = session.scene();
  const std::uint64_t moment =
      scene.is_still() && scene.file ? scene.file->frame : session.run().simulation.clock().step;
  if (view.trajectory->frames() > 0 && moment == view.moment_exported) return;
  view.moment_exported = moment;
  const ExportedFrame frame = present_frame(session);
  // If the disk refuses, the writer goes, and the error is told once.
  std::unique_ptr<ParticleWriter> writer = std::move(view.trajectory);
  writer->add(frame);
  view.trajectory = std::move(writer);
}

void finish_exported_trajectory(Session& session, ViewState& view) {
  const std::unique_ptr<ParticleWriter> writer = std::move(view.trajectory);
  if (!writer) return;
  writer->commit();
  session.notify(std::format("Saved {} frames in {}", writer->frames(), writer->path().string()));
}

}  // namespace cellglass
