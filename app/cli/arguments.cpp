#include "app/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

#include "app/cli/lab/report.hpp"
#include "app/cli/numbers.hpp"
#include "app/workspaces/plans.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/formats.hpp"

namespace cellglass {
namespace {

constexpr double most_steps = 1e15;

/// CLI11's own conversions drop commas and take 010 as octal, so numbers come to us as text.
template <class T>
CLI::Option* add_number(CLI::App& command, const char* name, T& target, std::optional<Range> allowed,
                        const char* help) {
  using Number = typename decltype(std::optional(target))::value_type;
  const auto take = [name, &target, allowed](const std::string& text) {
    target = static_cast<Number>(typed_number(name, text, std::is_integral_v<Number>, allowed));
  };
  return command.add_option_function<std::string>(name, take, help)->type_name("N");
}

CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& target, const char* help) {
  const auto take = [name, &target](const std::string& text) {
    target = split_column_choices(text);
    if (target.empty()) throw InputError(std::string(name) + " takes names, with commas between them");
  };
  return command.add_option_function<std::string>(name, take, help);
}

class Parser {
 public:
  explicit Parser(Arguments& arguments) : a_(arguments) {
    app_.set_version_flag("--version", CELLGLASS_VERSION);
    app_.require_subcommand(0, 1);
    a_.command = view;
    a_.subject = "melt";
    app_.add_option(
        "SCENE", a_.subject,
        "A built-in scene or lesson, a TOML file, a checkpoint, a particle file, a PNG saved here, or a .cu file");
    add_file_options(app_);
    add_model_options(app_);
    add_engine_options(app_);
    add_interop_option(app_);
    add_view_options(app_);
    add_inspect();
    add_simulate();
    add_record();
    add_race();
    add_bench();
    add_lab();
    CLI::App& listing = add("list", "List the built-in scenes, lessons and structures", list);
    listing.add_flag("--parameters", a_.parameters, "Print every parameter, as Markdown");
    listing.add_flag("--keys", a_.keys, "Print the viewer's keys and commands, as Markdown");
    add_device_options(add("doctor", "Check the GPU, driver, OpenGL, interop, video encoder and NVRTC", doctor));
  }

  CLI::App& app() { return app_; }

 private:
  CLI::App& add(const char* name, const char* help, void (*command)(const Arguments&)) {
    CLI::App& subcommand = *app_.add_subcommand(name, help);
    subcommand.callback([this, command] { a_.command = command; });
    subcommand.add_flag("--json", a_.json, "Print the result as JSON");
    return subcommand;
  }

  CLI::App& add_to_lab(CLI::App& lab, const char* name, const char* help, auto command) {
    CLI::App& subcommand = *lab.add_subcommand(name, help);
    subcommand.callback([this, command] {
      if constexpr (std::is_void_v<decltype(command(a_))>) {
        a_.command = command;
      } else {
        a_.command = nullptr;
        a_.judge = command;
      }
    });
    subcommand.add_flag("--json", a_.json, "Print the result as JSON");
    return subcommand;
  }

  void add_backend_option(CLI::App& command, const char* help) {
    const auto choose = [this](const std::string& name) {
      a_.device.backend = name == "cuda"  ? BackendChoice::cuda
                          : name == "cpu" ? BackendChoice::cpu
                                          : BackendChoice::automatic;
    };
    command.add_option_function<std::string>("--backend", choose, help)->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  }

  void add_device_options(CLI::App& command) {
    add_backend_option(command, "Where to run");
    add_number(command, "--threads", a_.device.threads, Range{1, 1024}, "CPU threads; one for each core by default");
    command.add_flag("--deterministic", a_.device.deterministic,
                     "Make every run of a scene and seed the same on one device");
  }

  void add_engine_options(CLI::App& command) {
    add_device_options(command);
    command
        .add_option("--structure", a_.structure, "auto, counting, slots, sorted, sparse, verlet, brute, hashed or tree")
        ->type_name("NAME");
    command.add_option("--set", a_.settings, "Change a parameter; see 'list --parameters'")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }

  CLI::Option* add_file_options(CLI::App& command) {
    add_number(command, "--frame", a_.frame, Range{0, 1e12}, "Which frame of a particle file, from 0")->type_name("K");
    command.add_option("--box", a_.box, "Make a particle file periodic; two lengths mean 2D")
        ->type_name("LX,LY,LZ[,XY,XZ,YZ]");
    command.add_option("--format", a_.reading.format, "Read the file as this: " + joined(format_names()))
        ->type_name("NAME");
    const auto take_columns = [this](const std::string& text) {
      a_.reading.columns = split_column_choices(text);
      check_column_choices(a_.reading.columns);
    };
    command.add_option_function<std::string>("--columns", take_columns, "The coordinates: headings, or numbers from 1")
        ->type_name("X,Y[,Z]");
    command.add_option("--atom-style", a_.reading.atom_style, "Of a LAMMPS data file that does not name its own")
        ->type_name("STYLE");
    command.add_option("--topology", a_.reading.topology, "A file of the same particles that names their species")
        ->type_name("FILE");
    add_list(command, "--species", a_.reading.species, "Keep only these species of a particle file")->type_name("A,B");
    return add_number(command, "--cutoff", a_.cutoff, std::nullopt, "Particles closer than this are neighbours")
        ->type_name("R");
  }

  void add_model_options(CLI::App& command) {
    CLI::Option* model =
        command
            .add_option("--model", a_.model, "Start lennard-jones, mixture, grains, sph or flock from a particle file")
            ->type_name("NAME");
    add_number(command, "--scale", a_.scale, Range{1e-30, 1e30},
               "The length in the file that the model takes as 1; judged from the spacing by default")
        ->needs(model)
        ->type_name("L");
  }

  CLI::Option* add_export_option(CLI::App& command) {
    add_list(command, "--measure", a_.measures,
             "Work out and export q4, q6, psi6, cluster, cluster_size or coordination")
        ->type_name("NAME,...");
    return command
        .add_option("--export", a_.exported,
                    "Write the particles, as .xyz, .csv (with or without .gz) or .gsd; - is standard output")
        ->type_name("PATH");
  }

  void add_interop_option(CLI::App& command) {
    command.add_flag("--no-interop", a_.no_interop, "Copy what is drawn through the host");
  }
  void add_view_options(CLI::App& command) {
    const auto choose = [this](const std::string& name) { a_.workspace = workspace_named(name).name; };
    command.add_option_function<std::string>("--workspace", choose, "One of " + joined(workspace_names()))
        ->type_name("NAME");
    add_number(command, "--step", a_.step, Range{1, 1e6}, "Go to this step of a lesson, from 1")->type_name("K");
    command.add_option("--exercise", a_.exercise, "Open an exercise, or a .cu file, in the Lab")->type_name("NAME");
    command.add_option("--study", a_.study, "Set up the pictures of warps, as in trace=strided")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }
  void add_force_option(CLI::App& command) {
    command.add_flag("--force", a_.force, "Overwrite files, but never an input");
  }

  void add_query_options(CLI::App& command) {
    command.add_option("--queries", a_.queries, "Find the neighbours of this file's points, and not of the particles")
        ->type_name("FILE");
    add_number(command, "--nearest", a_.nearest, Range{1, most_particles}, "Find this many nearest neighbours of each")
        ->type_name("K");
    command.add_option("--radii", a_.radii, "A column of radii: a pair is closer than their sum, plus any cutoff")
        ->type_name("COLUMN");
  }

  void add_inspect() {
    CLI::App& command = add("inspect", "Neighbour statistics of a particle file", inspect);
    command.add_option("FILE", a_.subject, "A particle file, or a numbered series of them, quoted: 'dump.*.xyz'")
        ->required();
    add_file_options(command);
    add_query_options(command);
    command.add_flag("--lj", a_.lennard_jones, "Add the Lennard-Jones energy and virial, for sigma = epsilon = 1");
    command.add_option("--pairs", a_.pairs, "Write every pair, as .csv, .csv.gz, .npy or .npz; - is standard output")
        ->type_name("PATH");
    CLI::Option* rdf =
        command.add_option("--rdf", a_.rdf, "Write the exact g(r) out to the cutoff, as .csv; - is standard output")
            ->type_name("PATH");
    add_number(command, "--rdf-bins", a_.rdf_bins, Range{1, 100'000}, "100 by default")->needs(rdf);
    command.add_option("--frame-range", a_.frame_range, "Average over frames A to B - 1, as a slice does in Python")
        ->excludes("--frame")
        ->type_name("A:B[:STEP]");
    add_export_option(command);
    add_force_option(command);
    add_engine_options(command);
  }

  void add_simulate() {
    CLI::App& command = add("simulate", "Run a scene without a window", simulate);
    command
        .add_option("SCENE", a_.subject, "A built-in scene, a TOML file, a checkpoint, or a particle file with --model")
        ->required();
    add_number(command, "--steps", a_.steps, Range{0, most_steps}, "How many steps to take")
        ->required()
        ->type_name("N");
    add_number(command, "--average-from", a_.average_from, Range{0, most_steps},
               "Report means from this step of the run on")
        ->type_name("K");
    command.add_option("--csv", a_.csv, "Write the readings every 10 steps, as .csv or .csv.gz; - is standard output")
        ->type_name("PATH");
    CLI::Option* save = command.add_option("--save", a_.save, "Write a checkpoint at the end")->type_name("PATH");
    add_number(command, "--save-every", a_.save_every, Range{1, most_steps},
               "Also write that checkpoint every so many steps")
        ->needs(save)
        ->type_name("K");
    CLI::Option* exported = add_export_option(command);
    add_number(command, "--every", a_.export_every, Range{1, most_steps},
               "Export a trajectory, with a frame every so many steps")
        ->needs(exported)
        ->type_name("K");
    add_file_options(command);
    add_model_options(command);
    command.add_flag("--time-kernels", a_.time_kernels,
                     "Time every launch as the viewer does, and report each kernel's cost");
    add_force_option(command);
    add_engine_options(command);
  }

  void add_record() {
    CLI::App& command = add("record", "Render a scene or a lesson without a display", record);
    command.add_option("SCENE", a_.subject, "A scene, a lesson or a particle file")->required();
    command
        .add_option("--out", a_.out,
                    ".mp4, .gif or a folder; the last frame as .png, .svg, .pdf or .csv; a lesson as .html")
        ->required()
        ->type_name("PATH");
    add_number(command, "--frames", a_.frames, Range{1, 99'999},
               "150 by default; 30 for a PNG; the whole of a lesson or a trajectory")
        ->type_name("N");
    command.add_option("--size", a_.size, "In pixels")->capture_default_str()->type_name("WxH");
    CLI::Option* bare = command.add_flag("--no-panels", a_.no_panels, "The scene alone");
    command.add_option("--panel", a_.panel, "One panel alone")->excludes(bare)->type_name("NAME");
    add_view_options(command);
    command.add_option("--tab", a_.tab, "Bring a panel into view")->type_name("NAME");
    command.add_option("--sweep", a_.sweep, "Where the race is on show, sweep this setting in its place")
        ->check(CLI::IsMember({"cell-size", "skin", "particles"}));
    command.add_flag("--transparent", a_.transparent, "No background; PNG only");
    command.add_flag("--light", a_.light, "The light theme");
    command.add_option("--caption", a_.caption, "Text under the scene")->type_name("TEXT");
    command.add_flag("--turntable", a_.turntable, "Turn the camera once round in the clip");
    command.add_option("--ramp", a_.ramps, "Move a parameter, such as zoom, through evenly spaced keyframes")
        ->type_name("KEY=A,B[,C...]")
        ->allow_extra_args(false);
    command.add_option("--csv", a_.csv, "Write each frame's counts and kernel times")->type_name("PATH");
    command.add_flag("--no-deterministic", a_.nondeterministic,
                     "Time the kernels as they usually run; frames may then differ between runs");
    add_interop_option(command);
    add_force_option(command);
    add_file_options(command);
    add_model_options(command);
    add_engine_options(command);
  }

  void add_race() {
    CLI::App& command = add("race", "Time every structure on the same particles", race_structures);
    command.add_option("SCENE", a_.subject, "A scene or a particle file")->required();
    add_number(command, "--queries-per-build", a_.queries_per_build, Range{0, 1e9},
               "Searches before the structure is built again")
        ->type_name("K");
    add_number(command, "--warm-up", a_.warm_up, Range{0, most_steps},
               "Steps that a scene takes first, to leave its starting lattice")
        ->type_name("N");
    add_query_options(command);
    command.add_flag("--lists", a_.lists, "Time lists of neighbours, in the given order, and not only their counts");
    command.add_flag("--half", a_.half, "The same, with each pair once");
    add_file_options(command);
    add_engine_options(command);
  }

  void add_bench() {
    CLI::App& command = add("bench", "Time the tuned kernels against their baselines", bench);
    command.add_option("SUITE", a_.suite,
                       "cells, histogram, query, step, scale, frame, cpu or lab; or the start of a row's name");
    add_number(command, "--shrink", a_.shrink, Range{1, 1 << 20}, "Divide every size and number of steps by this")
        ->type_name("K");
    add_device_options(command);
  }

  void add_lab() {
    CLI::App& lab = *app_.add_subcommand("lab", "Run, explain and mark CUDA kernels, with or without a GPU");
    lab.require_subcommand(1);
    lab.add_flag("--json", a_.json, "Print the result as JSON");
    add_to_lab(lab, "list", "Name the built-in exercises", lab_list);
    CLI::App& show = add_to_lab(lab, "show", "Print an exercise's statement and goals", lab_show);
    add_exercise_option(show, "EXERCISE")->required();
    show.add_flag("--hints", a_.lab.hints, "Print its hints too");

    CLI::App& start = add_to_lab(lab, "new", "Write an exercise's starter file", lab_new);
    add_exercise_option(start, "EXERCISE")->required();
    start.add_option("--out", a_.out, "The file to write; - is standard output")->required()->type_name("F.cu");
    start.add_flag("--solution", a_.lab.solution, "Write the reference instead");
    add_force_option(start);

    CLI::App& check = add_to_lab(lab, "check", "Mark one file", lab_check);
    check.add_option("FILE", a_.subject, "It names its exercise in a comment, unless --exercise does")->required();
    add_exercise_option(check, "--exercise");
    check.add_flag("--watch", a_.lab.watch, "Mark it again whenever it is saved, until Ctrl-C");
    add_backend_option(check, "cpu only interprets; otherwise a file that passes also runs on any GPU");

    add_lab_run(lab);
    add_lab_mark(lab);
    CLI::App& handout = add_to_lab(lab, "handout", "Copy an exercise for students, without its reference", lab_handout);
    add_exercise_option(handout, "EXERCISE")->required();
    handout.add_option("--out", a_.out, "A new or empty folder")->required()->type_name("FOLDER");
  }

  CLI::Option* add_exercise_option(CLI::App& command, const char* name) {
    return command.add_option(name, a_.lab.exercise, "A built-in exercise, or the folder of another")->type_name("E");
  }

  void add_lab_mark(CLI::App& lab) {
    CLI::App& command = add_to_lab(lab, "mark", "Mark every .cu file in a folder", lab_mark);
    command.add_option("FOLDER", a_.subject, "Links and folders within it are not followed")->required();
    add_exercise_option(command, "--exercise")->required();
    command.add_option("--out", a_.out, "A row for each file; - is standard output")->required()->type_name("F.csv");
    command.add_flag("--native", a_.lab.native, "Also run each file that passes on the GPU, one at a time");
    add_number(command, "--threads", a_.device.threads, Range{1, 1024}, "Files at once; one for each core by default");
    add_force_option(command);
  }

  void add_lab_run(CLI::App& lab) {
    CLI::App& command = add_to_lab(lab, "run", "Run any kernel, and explain its faults and costs", lab_run);
    LabArguments& given = a_.lab;
    command.add_option("FILE", a_.subject, "CUDA C++, with no host code")->required();
    command.add_option("--kernel", given.kernel, "Such as count, or 'scan<256>'")->required()->type_name("NAME");
    command.add_option("--grid", given.grid, "Blocks in the grid")->required()->type_name("X[,Y,Z]");
    command.add_option("--block", given.block, "Threads in a block")->required()->type_name("X[,Y,Z]");
    add_number(command, "--shared", given.shared_bytes, Range{0, 1e9}, "Dynamic shared memory")->type_name("BYTES");
    command
        .add_option("--arg", given.values,
                    "For each parameter: a number; 1,2,3 for a vector; float:0.5,int:3 for a struct; and for a "
                    "pointer an .npy file, empty:N, zeros:N or null")
        ->type_name("V");
    command.add_option("--save", a_.save, "Write the arrays afterwards, as arg0.npy and so on")->type_name("DIR");
    command.add_option("--trace", given.traced_block, "Report every instruction of this block")->type_name("X[,Y,Z]");
    add_number(command, "--max-instructions", given.most_instructions, Range{1, most_steps},
               "The budget of warp instructions");
    add_number(command, "--max-seconds", given.most_seconds, Range{0.01, 1e6}, "The time limit")->type_name("S");
    add_force_option(command);
    add_backend_option(command, "cpu only interprets; otherwise a sound kernel also runs on any GPU");
  }

  Arguments& a_;
  CLI::App app_{"Cellglass shows GPU neighbour search from the inside. With no subcommand, it opens the viewer.",
                "cellglass"};
};

int report(const char* problem, int status) {
  std::cerr << "cellglass: " << printable(problem) << '\n';
  return status;
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  Arguments arguments;
  Parser parser(arguments);
  try {
    parser.app().parse(argc, argv);
    if (arguments.command != view && parser.app().count("SCENE") > 0)
      throw InputError("the subcommand must come first");
    if (arguments.command != nullptr) arguments.command(arguments);
    const int status = arguments.command != nullptr || arguments.judge(arguments) ? 0 : 3;
    return std::cout.flush() ? status : report("cannot write to standard output", 1);
  } catch (const CLI::ParseError& error) {
    return parser.app().exit(error) == 0 ? 0 : 2;
  } catch (const InputError& error) {
    return report(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return report("out of memory; use fewer particles", 1);
  } catch (const std::exception& error) {
    return report(error.what(), 1);
  }
}

}  // namespace cellglass
