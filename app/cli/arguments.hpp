// The command line, parsed. Each subcommand is one function, in a file of its own.
#pragma once

#include <optional>

#include "app/cli/lab/commands.hpp"
#include "app/lessons/lesson.hpp"
#include "app/viewer/commands.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

struct Arguments {
  void (*command)(const Arguments&) = nullptr;
  bool (*judge)(const Arguments&) = nullptr;  ///< in place of a command: whether a kernel is sound and right
  std::string subject;                        ///< a scene, a lesson or a file
  bool json = false;
  bool force = false;
  DeviceOptions device;
  std::string structure;
  std::vector<std::string> settings;  ///< KEY=VALUE

  // inspect and race
  std::optional<double> cutoff;
  std::optional<std::size_t> frame;
  std::string box;
  ReadOptions reading;
  std::optional<std::uint64_t> warm_up;
  bool lennard_jones = false;
  double queries_per_build = 1;
  std::string pairs, exported;
  std::string model;
  std::optional<double> scale;
  std::string rdf, frame_range;
  std::size_t rdf_bins = 100;
  std::vector<std::string> measures;
  std::string queries, radii;
  std::optional<Index> nearest;
  bool lists = false, half = false;

  // simulate
  std::uint64_t steps = 0;
  std::optional<std::uint64_t> average_from;
  std::string csv, save;
  std::optional<std::uint64_t> export_every, save_every;
  bool time_kernels = false;

  // record, and the viewer
  std::string out;
  std::optional<int> frames;
  std::string size = "1920x1080";
  bool no_panels = false, transparent = false, turntable = false, light = false;
  bool no_interop = false, nondeterministic = false;
  std::string panel, tab, caption, workspace, sweep;
  std::vector<std::string> ramps;
  std::string exercise;
  std::vector<std::string> study;   ///< KEY=VALUE
  std::optional<std::size_t> step;  ///< of a lesson, from 1

  // bench
  std::string suite;
  Index shrink = 1;

  // list
  bool parameters = false, keys = false;

  LabArguments lab;

  bool names_a_query() const { return !queries.empty() || !radii.empty() || nearest || lists || half; }
  Overwrite overwrite() const { return force ? Overwrite::allow : Overwrite::refuse; }
};

/// Parses the command line and runs it. Returns the exit status: 0 done, 2 bad input or usage, 3 findings or a wrong
/// answer in the lab, 1 anything else.
int run_command_line(int argc, const char* const* argv);

void view(const Arguments& arguments);
void inspect(const Arguments& arguments);
void simulate(const Arguments& arguments);
void record(const Arguments& arguments);
void race_structures(const Arguments& arguments);
void bench(const Arguments& arguments);
void list(const Arguments& arguments);
void doctor(const Arguments& arguments);

/// Applies --structure, --cutoff and --set.
void apply_settings(const Arguments& arguments, Scene& scene);
/// The scene that the subject names, with --frame, --box and --model if it is a particle file, and then the settings.
Scene scene_from(const Arguments& arguments, const Progress& progress = {});
/// Throws InputError if --measure names something that these particles cannot be measured for.
void check_measures(const Arguments& arguments, const Particles& particles);
/// The lesson that the subject names, if it names one, with the settings applied to each of its scenes.
std::optional<Lesson> lesson_from(const Arguments& arguments);
/// The commands that --exercise and --study stand for, and those that start the lesson at --step.
std::vector<Command> opening_commands(const Arguments& arguments, std::optional<Lesson> lesson);

/// Numbers with a separator between them. Throws InputError, naming the option.
std::vector<double> parse_numbers(std::string_view option, std::string_view text, char separator);

}  // namespace cellglass
