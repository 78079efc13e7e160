#include "app/lab/study.hpp"

#include <algorithm>
#include <format>
#include <numeric>

#include "app/lab/occupancy.hpp"
#include "app/text/wording.hpp"
#include "engine/core/embedded.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/exercises/cases.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_teaching_kernels();

namespace {

constexpr Specimen all_specimens[] = {
    {"move", Picture::blocks, LabTask::count, 128, "One thread for each particle."},
    {"coalesced", Picture::sectors, LabTask::count, 128, "Adjacent lanes read adjacent floats."},
    {"strided", Picture::sectors, LabTask::count, 128, "Each lane reads one member of a 16-byte struct."},
    {"gathered", Picture::sectors, LabTask::count, 128, "Each lane reads through a shuffled index."},
    {"branch", Picture::lanes, LabTask::count, 128, "An if and an else, chosen by each particle's cell."},
    {"neighbours", Picture::lanes, LabTask::neighbours, 128,
     "The neighbour loop, whose trips differ from lane to lane."},
    {"rows", Picture::banks, LabTask::count, 32, "A warp reads a row of a tile."},
    {"columns", Picture::banks, LabTask::count, 32, "A warp reads a column of a tile."},
    {"padded", Picture::banks, LabTask::count, 32, "The same column, in a tile with one spare word in each row."},
    {"racy", Picture::race, LabTask::count, 256, "A count with no atomic."},
    {"queued", Picture::atomics, LabTask::count, 256, "Every thread adds to a counter in global memory."},
    {"privatised", Picture::atomics, LabTask::count, 256, "A block counts in shared memory, and adds its totals once."},
    {"aggregated", Picture::atomics, LabTask::count, 256, "The lanes that share a counter make one atomic."},
    {"kogge-stone", Picture::scan_tree, LabTask::scan, 16, "The fewest levels, with the most additions."},
    {"brent-kung", Picture::scan_tree, LabTask::scan, 16, "Up a tree and down again, with few additions."}};

LiveInputs study_inputs(LabTask task, const SceneCopy& copy, Study& study) {
  const std::size_t most_cells = task == LabTask::neighbours ? 1 << 21 : Study::most_particles;
  LiveInputs inputs = live_inputs(task, copy, {.most_cells = most_cells, .renumbers = true});
  const auto add_particle = [&](Index i) {
    study.items.push_back({copy.positions[i].id, copy.point(i), copy.grid.cell_of(copy.positions[i])});
  };
  if (task == LabTask::scan) {
    for (Index c = 0; c < inputs.counts.size(); ++c)
      study.items.push_back({.cell = inputs.cells.empty() ? copy.grid.cell_at(c) : inputs.cells[c]});
  } else {
    for (Index i = 0; i < copy.positions.size(); ++i) add_particle(inputs.sites.empty() ? i : inputs.sites[i].particle);
  }
  study.input =
      copy.positions.size() == copy.in_scene
          ? counted(copy.in_scene, "particle")
          : std::format("the first {} of {} particles", with_commas(copy.positions.size()), with_commas(copy.in_scene));
  return inputs;
}

/// The arrays that the specimens have beside the exercises'.
void add_specimen_arrays(LiveInputs& inputs, const SceneCopy& copy, std::size_t threads) {
  std::vector<float> x;
  std::vector<std::array<float, 4>> positions;
  for (Index i = 0; i < copy.positions.size(); ++i) {
    const Vec3 at = (copy.point(i) - copy.box.origin).as<float>();
    x.push_back(at.x);
    positions.push_back({at.x, at.y, at.z, 0});
  }
  std::vector<int> order(x.size());
  std::iota(order.begin(), order.end(), 0);
  Random random(1, 0);
  for (std::size_t k = order.size(); k > 1; --k) std::swap(order[k - 1], order[random.bits() % k]);
  for (lab::CaseValue value :
       {case_value("x", float_type, x), case_value("positions", float4_type, positions),
        case_value("order", int_type, order), case_value("out", float_type, std::vector<float>(threads)),
        case_value("counts", int_type, std::vector<int>(inputs.counts.size())),
        case_value("sums", int_type, std::vector<int>(threads))}) {
    if (value_named(inputs.values, value.array.name) == nullptr) inputs.values.push_back(std::move(value));
  }
}

const lab::CompiledFile* compiled_once(CompiledKernels& compiled, const std::string& source,
                                       const std::function<lab::CompiledFile()>& compile) {
  constexpr std::size_t most_kept = 32;
  if (compiled.size() > most_kept) compiled.clear();
  const lab::CompiledFile& file = compiled.contains(source) ? compiled.at(source) : compiled[source] = compile();
  if (!file.findings.empty())
    throw InputError(std::format("line {} does not compile: {}", file.findings[0].line, file.findings[0].message));
  return &file;
}

void trace_call(Study& study, const lab::CompiledFile& file, const lab::KernelCall& call, std::uint32_t block) {
  study.blocks = static_cast<std::uint32_t>(lab::volume(call.grid));
  study.threads_per_block = static_cast<std::uint32_t>(lab::volume(call.block));
  study.block = block = std::min(block, study.blocks - 1);
  const lab::Dim3 place{block % call.grid.x, block / call.grid.x % call.grid.y, block / call.grid.x / call.grid.y};
  study.report =
      lab::interpret(file.module, call, {.most_instructions = 10'000'000, .most_seconds = 10, .traced_block = place});
  const auto race = std::ranges::find(study.report.findings, lab::Finding::Kind::race, &lab::Finding::kind);
  if (race != study.report.findings.end()) study.race = story_of_race(*race, call, study.report.trace);
}

/// Its parameters are given the arrays that have their names.
void study_specimen(Study& study, std::uint32_t block, const SceneCopy& copy, CompiledKernels& compiled) {
  const Specimen& specimen = *std::ranges::find(all_specimens, study.name, &Specimen::name);
  study.source = teaching_kernel(study.name);
  const lab::CompiledFile& file = *compiled_once(compiled, study.source, [&] { return lab::compile(study.source); });
  LiveInputs inputs = study_inputs(specimen.inputs, copy, study);
  const std::uint32_t threads = specimen.threads_per_block;
  const auto blocks =
      static_cast<std::uint32_t>(std::max<std::size_t>((study.items.size() + threads - 1) / threads, 1));
  add_specimen_arrays(inputs, copy, std::size_t{blocks} * threads);
  lab::KernelCall call{file.kernels[0].entry, {blocks, 1, 1}, {threads, 1, 1}};
  if (specimen.picture == Picture::atomics) call.shared_bytes = inputs.counts.size() * sizeof(int);
  for (const lab::KernelParameter& parameter : file.kernels[0].parameters) {
    lab::HostArray& array = inputs.values[value_named(inputs.values, parameter.name) - inputs.values.data()].array;
    call.arguments.push_back(parameter.is_pointer ? lab::CallArgument{&array}
                                                  : lab::CallArgument{nullptr, array.bytes});
  }
  trace_call(study, file, call, block);
  if (specimen.picture != Picture::race && specimen.picture != Picture::atomics) return;
  const lab::CaseValue& counts = *value_named(inputs.values, "counts");
  study.counted = 0;
  for (std::size_t c = 0; c < counts.size(); ++c) *study.counted += static_cast<std::int64_t>(counts.at(c));
}

/// Its first launch: on the scene if it is part of a step, and otherwise on the exercise's case for costs.
void study_own_kernel(Study& study, const StudyRequest& request, const SceneCopy& copy, CompiledKernels& compiled) {
  if (!request.exercise) throw InputError("open an exercise in the Lab workspace, and its kernel is traced here");
  const lab::Exercise& exercise = *request.exercise;
  study.source = request.source;
  const lab::CompiledFile& file = *compiled_once(compiled, exercise.name + '\n' + study.source, [&] {
    return lab::compile_for(exercise, study.source, lab::compile_options_for(exercise));
  });
  lab::CaseSetUp set_up;
  if (const std::optional<LabTask> task = task_of_exercise(exercise.name)) {
    set_up = lab::set_up_case(exercise, {"the scene", lab::ExerciseCase::Use::full_size},
                              study_inputs(*task, copy, study).values);
  } else {
    const auto costed = std::ranges::find(exercise.cases, lab::ExerciseCase::Use::costs, &lab::ExerciseCase::use);
    set_up = lab::set_up_case(exercise, costed != exercise.cases.end() ? *costed : exercise.cases.front());
    study.input = set_up.name;
  }
  lab::CaseValues values = set_up.values;
  trace_call(study, file, lab::calls_of(exercise, set_up, file, values).front(), request.block);
}

}  // namespace

std::span<const Specimen> specimens() { return all_specimens; }

std::string_view teaching_kernel(std::string_view name) {
  return find_embedded(embedded_teaching_kernels(), std::string(name) + ".cu");
}

Settings default_study() {
  using enum Parameter::Kind;
  Settings study;
  std::vector<std::string> names, card_names;
  for (const Specimen& specimen : all_specimens) names.emplace_back(specimen.name);
  names.emplace_back(own_specimen);
  for (const Card& card : cards()) card_names.emplace_back(card.name);
  const auto declare_whole = [&](const char* name, const char* help, double value, Range allowed,
                                 const char* unit = "") {
    study.declare({.name = name, .unit = unit, .help = help, .kind = integer, .value = value, .allowed = allowed});
  };
  study.declare({.name = "trace", .help = "The kernel that is traced.", .kind = choice, .choices = names});
  declare_whole("trace_block", "The block that is traced.", 0, {0, 1e6});
  declare_whole("trace_warp", "The warp of that block that is shown.", 0, {0, 31});
  declare_whole("trace_stop", "How far the picture has gone through the trace, from 0.", 0, {0, 1e6});
  declare_whole("trace_lane", "The lane whose values are shown.", 0, {0, 31});
  study.declare({.name = "card", .help = "The GPU whose limits are used.", .kind = choice, .choices = card_names});
  declare_whole("block_size", "Threads in a block.", 256, {1, 1024}, "threads");
  declare_whole("registers", "Registers for each thread, as nvcc -Xptxas -v reports them.", 32, {1, 255}, "registers");
  declare_whole("shared_kib", "Shared memory for each block.", 0, {0, 227}, "KiB shared");
  study.declare({.name = "show_bug", .help = "Draw what a swapped-in kernel got wrong, in the scene.", .kind = flag});
  return study;
}

std::string specimen_for(const Settings& study, Picture picture) {
  std::string chosen = study.at("trace").text();
  const auto* known = std::ranges::find(all_specimens, chosen, &Specimen::name);
  if (known == std::end(all_specimens) || known->picture == picture) return chosen;
  return std::ranges::find(all_specimens, picture, &Specimen::picture)->name;
}

Study run_study(const StudyRequest& request, const SceneCopy& copy, CompiledKernels& compiled) {
  Study study{.name = request.name, .step = copy.step};
  try {
    request.name == own_specimen ? study_own_kernel(study, request, copy, compiled)
                                 : study_specimen(study, request.block, copy, compiled);
  } catch (const Error& error) {
    study.failure = as_sentence(error.what());
  }
  return study;
}

}  // namespace cellglass
