// How the viewer keeps a student's file marked, swaps it into the scene, and traces kernels for the pictures of warps.
#include "app/viewer/viewer.hpp"

namespace cellglass {

bool Viewer::has_built_in_exercise() const {
  return std::ranges::count(lab::built_in_exercises(), bench_->status().exercise->name) > 0;
}

void Viewer::open_exercise(const std::string& exercise_or_file) {
  if (bench_ && bench_->status().exercise->name == exercise_or_file) return;
  keep_text();
  bench_ = std::make_unique<Workbench>(exercise_or_file);
  state_.bench = bench_->status();
  if (snapshot().swap) follow_ups_.emplace_back(command::SwapKernel{});
}

void Viewer::keep_text() {
  if (bench_) bench_->keep_text();
}

void Viewer::change_bench(const std::function<void(Workbench&)>& change) {
  if (!bench_) throw InputError("no exercise is open in the Lab");
  change(*bench_);
  state_.bench = bench_->status();
}

bool Viewer::poll_bench(bool waits) {
  if (!bench_) return false;
  const std::shared_ptr<const BenchStatus::Result> before = bench_->status().result;
  if (!bench_->poll(waits)) return false;
  const BenchStatus& bench = *(state_.bench = bench_->status());
  if (const std::optional<std::string> news = bench_->take_news()) notify(*news, true);
  if (bench.result == before) return true;
  if (bench.result->marking.passed && state_.progress.exercises.insert(bench.exercise->name).second) save_progress();
  // While a kernel is swapped in, each new version of it that compiles takes its place.
  const bool compiles = bench.result->marking.passed || bench.result->marking.failed_case;
  if (snapshot().swap && compiles && bench.is_marked() && bench.text != swapped_text_)
    queued_.emplace_back(command::SwapIn{});
  return true;
}

void Viewer::swap_in() {
  if (!bench_) throw InputError("no exercise is open in the Lab");
  const BenchStatus& bench = bench_->status();
  const std::optional<LabTask> task = task_of_exercise(bench.exercise->name);
  if (task && *task <= LabTask::fill && snapshot().structure_name != "counting") {
    const std::vector<std::string>& structures = parameter("structure").choices;
    const auto counting = std::ranges::find(structures, "counting") - structures.begin();
    follow_ups_.emplace_back(command::Set{"structure", static_cast<double>(counting)});
  }
  follow_ups_.emplace_back(command::SwapKernel{bench.exercise->name, swapped_text_ = bench.text});
  if (snapshot().playing) return;
  if (snapshot().next_stage != 0) follow_ups_.emplace_back(command::Step{});
  follow_ups_.emplace_back(command::Step{});
}

/// While the scene plays a trace stays as it is, and a paused scene is always traced as it stands.
void Viewer::keep_trace(const DataRequest& wanted, bool waits) {
  if (wanted.flop_rate && state_.flop_rate == 0) state_.flop_rate = measure_flop_rate(snapshot().machine.options);
  tracer_.poll();
  if (wanted.trace) {
    if (wanted.picture != Picture::none || state_.picture == Picture::none)
      state_.picture = wanted.picture != Picture::none ? wanted.picture : Picture::lanes;
    StudyRequest study{specimen_for(state_.study, state_.picture), state_.study.get<std::uint32_t>("trace_block")};
    if (study.name == own_specimen && bench_ && bench_->status().result) {
      study.exercise = bench_->status().exercise;
      study.source = bench_->status().result->source;
    }
    if (!snapshot().playing) traced_step_ = snapshot().seen.clock.step;
    const std::uint64_t moment = scramble(scramble(trace_epoch_) + traced_step_) + frame_shown();
    tracer_.want(study, moment, [&] { return session_.copy_particles(Study::most_particles); }, waits);
  }
  state_.trace = tracer_.study();
  state_.is_tracing = tracer_.is_busy();
}

}  // namespace cellglass
