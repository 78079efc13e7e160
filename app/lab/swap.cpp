#include "app/lab/swap.hpp"

#include <algorithm>
#include <cstring>
#include <format>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"
#include "engine/lab/native.hpp"

namespace cellglass {
namespace {

constexpr Index most_swapped_natively = 17'000'000;

bool builds_cells(LabTask task) { return task <= LabTask::fill; }

std::vector<int> output_of(const lab::Exercise& exercise, const lab::CaseValues& values) {
  const auto output =
      std::ranges::find(exercise.variables, lab::ExerciseVariable::Role::output, &lab::ExerciseVariable::role);
  const std::vector<std::byte>& bytes = values[output - exercise.variables.begin()].array.bytes;
  std::vector<int> numbers(bytes.size() / sizeof(int));
  std::ranges::copy(bytes, reinterpret_cast<std::byte*>(numbers.data()));
  return numbers;
}

void overwrite_array(const Search& search, std::string_view name, const std::vector<int>& values) {
  const std::vector<ArrayInfo> arrays = search.arrays();
  const ArrayInfo& array = *std::ranges::find(arrays, name, &ArrayInfo::name);
  search.particles().device().copy_now(const_cast<void*>(array.data), values.data(), values.size() * sizeof(int));
}

std::vector<Tally> tallies_of(const Search& search) {
  return download(search.particles().device(), search.tallies(), search.particles().size());
}

}  // namespace

Swap::Swap(const std::string& exercise, std::string_view source) {
  const std::optional<LabTask> task = task_of_exercise(exercise);
  if (!task)
    throw InputError(std::format("the exercise '{}' is no stage of a step, so it cannot be swapped in", exercise));
  report = {.exercise = exercise, .task = *task};
  exercise_ = lab::load_exercise(exercise);
  file_ = lab::compile_for(exercise_, source, {.architecture = 75});
  if (!file_.findings.empty())
    throw InputError(std::format("line {} does not compile: {}", file_.findings[0].line, file_.findings[0].message));
}

std::string Swap::stage_in(const Simulation& simulation) const {
  constexpr std::array ids{"counting.count", "counting.scan", "counting.fill"};
  std::string found;
  for (const Stage& stage : simulation.plain_stages()) {
    if (builds_cells(report.task) ? stage.id == ids[static_cast<int>(report.task)] : stage.role == StageRole::interact)
      found = stage.id;
  }
  return found;
}

void Swap::check_fits(const Simulation& simulation) const {
  if (stage_in(simulation).empty())
    throw InputError("only the structure 'counting' has this stage, and only if the scene has particles");
  const bool has_gpu = simulation.particles().device().is_gpu();
  const Index most = has_gpu ? most_swapped_natively : SwapReport::most_interpreted(report.task);
  if (simulation.particles().size() <= most) return;
  throw InputError(std::format("the scene has {}, and {} this kernel can take {}",
                               counted(simulation.particles().size(), "particle"),
                               has_gpu ? "on a GPU" : "without a GPU", with_commas(most)));
}

void Swap::put_in(Simulation& simulation) {
  check_fits(simulation);
  stage_ = stage_in(simulation);
  simulation.replace_stage(stage_, [this, owner = shared_from_this(), &simulation](const Stage& original) {
    // The histogram and the neighbour counts feed no later stage, and the forces are still wanted.
    simulation.device().submit(original.label, [this, owner, &simulation, engine = original.enqueue](Gate /*gate*/) {
      if (!builds_cells(report.task)) engine();
      if (!stand_in(simulation) && builds_cells(report.task)) engine();
    });
  });
}

void Swap::take_out(Simulation& simulation) {
  if (!stage_.empty()) simulation.replace_stage(stage_, nullptr);
  stage_.clear();
}

void Swap::follow(Simulation& simulation) {
  if (stage_.empty() || (report.stopped.empty() && stage_in(simulation) == stage_)) return;
  if (simulation.next_stage() != 0) return;
  take_out(simulation);
  move_to(simulation);
}

void Swap::move_to(Simulation& simulation) {
  stage_.clear();
  try {
    if (report.stopped.empty()) put_in(simulation);
  } catch (const InputError& error) {
    report.stopped = as_sentence(error.what());
  }
}

bool Swap::stand_in(Simulation& simulation) {
  Device& device = simulation.device();
  if (!report.stopped.empty() || read(device, device.fault_address())) return false;
  try {
    return run_and_check(simulation);
  } catch (const Error& error) {
    report.stopped = as_sentence(error.what());
    return false;
  }
}

Swap::Run Swap::run(const lab::CompiledFile& file, const lab::CaseSetUp& set_up, lab::RunOptions options) const {
  Run run{set_up.values};
  const std::vector<lab::KernelCall> calls = lab::calls_of(exercise_, set_up, file, run.values);
  if (report.is_native) {
    lab::NativeReport native = lab::run_natively(file.ptx, calls, {.most_seconds = 20});
    run.finished = native.findings.empty();
    run.findings = std::move(native.findings);
    run.microseconds = native.microseconds;
    return run;
  }
  const auto items = static_cast<std::uint64_t>(value_named(set_up.values, "n")->at(0));
  options.most_instructions = 200'000 + items * (report.task == LabTask::neighbours ? 1500 : 100);
  options.most_seconds = 10;
  for (const lab::KernelCall& call : calls) {
    lab::RunReport one = lab::interpret(file.module, call, options);
    std::ranges::move(one.findings, std::back_inserter(run.findings));
    run.trace = std::move(one.trace);
    run.finished = one.finished;
    if (!run.finished) break;
  }
  return run;
}

bool Swap::run_and_check(Simulation& simulation) {
  const Search& search = simulation.search();
  const SceneCopy copy = copy_scene(search, no_index, builds_cells(report.task));
  report.is_native = copy.in_scene > SwapReport::most_interpreted(report.task);
  const std::size_t most_cells = report.is_native ? 32 << 20 : report.task == LabTask::scan ? 1 << 17 : 1 << 20;
  LiveInputs inputs = live_inputs(report.task, copy, {.most_cells = most_cells, .has_images = true});
  const lab::CaseSetUp set_up =
      lab::set_up_case(exercise_, {"the scene", lab::ExerciseCase::Use::full_size}, std::move(inputs.values));

  Run own = run(file_, set_up);
  ++report.steps;
  report.step = read(simulation.device(), simulation.subject().clock).step + 1;
  report.findings = std::move(own.findings);
  report.time = own.microseconds;
  report.damage = {};
  if (!own.finished) {
    ++report.wrong_steps;
    report.stopped = "It did not finish, so it was taken out.";
    return false;
  }
  if (report.is_native && std::exchange(reference_timed_, copy.in_scene) != copy.in_scene) {
    const auto reference = lab::compile_for(exercise_, exercise_.files.at("reference.cu"), {.architecture = 75});
    report.reference_time = run(reference, set_up).microseconds;
  }

  const auto trace = [&](const lab::RunOptions& options) {
    return report.is_native ? std::vector<lab::TraceEvent>() : run(file_, set_up, options).trace;
  };
  LiveResult result{copy, inputs, output_of(exercise_, own.values), {}, trace, set_up.shapes[0].block.x};
  if (report.task == LabTask::neighbours) {
    for (const Tally& tally : tallies_of(search))
      result.engine_neighbours.push_back(static_cast<int>(tally.neighbours));
  } else if (report.task == LabTask::histogram) {
    report.histogram = result.output;
    report.right_histogram = inputs.counts;
  }
  report.damage = damage_of(report.task, result);
  if (report.is_right()) hand_over(search, result);
  report.wrong_steps += report.is_right() ? 0 : 1;
  return report.is_right();
}

/// The engine keeps counts and offsets in one array. Its scan leaves the rows' ends there, and its fill their starts.
void Swap::hand_over(const Search& search, const LiveResult& result) const {
  const LiveInputs& inputs = result.inputs;
  if (report.task == LabTask::count) {
    overwrite_array(search, "offsets", result.output);
  } else if (report.task == LabTask::scan) {
    std::vector<int> ends = result.output;
    for (std::size_t c = 0; c < ends.size(); ++c) ends[c] += inputs.counts[c];
    ends.push_back(ends.back());
    overwrite_array(search, "offsets", ends);
  } else if (report.task == LabTask::fill) {
    overwrite_array(search, "offsets", inputs.offsets);
    overwrite_array(search, "content", result.output);
  } else if (report.task == LabTask::neighbours) {
    std::vector<Tally> tallies = tallies_of(search);
    for (std::size_t site = 0; site < inputs.sites.size(); ++site) {
      if (!inputs.sites[site].is_image) tallies[inputs.sites[site].particle].neighbours = result.output[site];
    }
    search.particles().device().copy_now(search.tallies(), tallies.data(), tallies.size() * sizeof(Tally));
  }
}

}  // namespace cellglass
