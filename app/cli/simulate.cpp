// cellglass simulate: runs a scene without a window.
#include <format>

#include "app/cli/output.hpp"
#include "app/session/history.hpp"
#include "app/session/start.hpp"
#include "app/window/interrupt.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/export.hpp"

namespace cellglass {
namespace {

constexpr std::uint64_t steps_between_samples = 10;

/// The readings along the way: their means and their CSV; and the exported particles.
class Log {
 public:
  explicit Log(const Arguments& arguments)
      : average_from_(arguments.average_from.value_or(arguments.steps)),
        last_(arguments.steps),
        export_every_(arguments.export_every) {
    if (!arguments.exported.empty())
      exported_ = std::make_unique<ParticleWriter>(arguments.exported, arguments.overwrite());
    if (average_from_ > arguments.steps) throw InputError("--average-from is past the last step");
    if (!arguments.csv.empty()) csv_ = std::make_unique<AtomicFile>(arguments.csv, arguments.overwrite());
  }

  /// The first step after `step` that has to be looked at.
  std::uint64_t next_after(std::uint64_t step) const {
    const auto next_multiple = [&](std::uint64_t pace) { return (step / pace + 1) * pace; };
    const std::uint64_t next = std::min(next_multiple(csv_ || step >= average_from_ ? steps_between_samples : 1000),
                                        next_multiple(export_every_.value_or(1000)));
    return step < average_from_ ? std::min(next, average_from_) : next;
  }

  void look(Simulation& simulation, std::uint64_t step) {
    if (exported_ && (export_every_ ? step % *export_every_ == 0 : step == last_)) {
      const Clock clock = simulation.clock();
      exported_->add({simulation.particles(), clock});
    }
    const bool sampled = step % steps_between_samples == 0 || step == average_from_ || step == last_;
    if (!sampled || (!csv_ && step < average_from_)) return;
    const std::vector<Reading> readings = simulation.readings();
    if (csv_) {
      const Clock clock = simulation.clock();
      std::string header = "step,time";
      std::string row = std::format("{},{:.9g}", clock.step, clock.time);
      for (const Reading& reading : readings) {
        header += std::string(",") + reading.key;
        row += std::format(",{:.9g}", reading.value);
      }
      csv_->write((step == 0 ? header + '\n' : "") + row + '\n');
    }
    if (step < average_from_) return;
    for (const Reading& reading : readings) sums_[reading.key] = sums_.value(reading.key, 0.0) + reading.value;
    ++samples_;
  }

  void keep_files() {
    if (csv_) csv_->commit();
    if (exported_ && exported_->frames() > 0) exported_->commit();
  }

  void add_means_to(Json& result) const {
    for (const auto& [key, sum] : sums_.items()) result[key] = sum.get<double>() / samples_;
  }

 private:
  std::uint64_t average_from_, last_;
  std::optional<std::uint64_t> export_every_;
  std::unique_ptr<ParticleWriter> exported_;
  std::unique_ptr<AtomicFile> csv_;
  Json sums_ = Json::object();
  double samples_ = 0;
};

/// In batches of ten, each read while the next is running, as the viewer reads its frames.
void advance_timed(Simulation& simulation, std::uint64_t steps, KernelHistory& history) {
  Timings& timings = simulation.device().timings();
  for (std::uint64_t earlier = 0; steps > 0 || earlier > 0;) {
    const std::uint64_t batch = std::min(steps, steps_between_samples);
    timings.enable(true);
    simulation.queue(batch);
    timings.enable(false);
    const auto times = timings.end_frame();
    if (earlier > 0) history.add(times, simulation.stages(), earlier, false);
    steps -= earlier = batch;
  }
  simulation.finish();
}

}  // namespace

void simulate(const Arguments& arguments) {
  if (!arguments.save.empty()) check_writable(arguments.save, arguments.overwrite());
  check_all_differ({arguments.save, arguments.csv, arguments.exported});
  Log log(arguments);
  Scene scene = scene_from(arguments, ProgressLine().of("reading"));
  Simulation simulation(scene.recipe, arguments.device);
  resume_if_saved(simulation, scene);
  tell_of_fallback(simulation.device().fallback_reason());
  tell_of_resolution(simulation.particles().box(), simulation.search().options().cutoff);

  catch_interrupts();
  KernelHistory timings;
  std::uint64_t done = 0;
  std::chrono::duration<double> stepping{};
  try {
    ProgressLine progress;
    log.look(simulation, 0);
    for (std::uint64_t stride = 1; done < arguments.steps && !interrupted();) {
      const std::uint64_t next_look = std::min(log.next_after(done), arguments.steps);
      const std::uint64_t steps = std::min(stride, next_look - done);
      const auto start = std::chrono::steady_clock::now();
      arguments.time_kernels ? advance_timed(simulation, steps, timings) : simulation.advance(steps);
      stepping += std::chrono::steady_clock::now() - start;
      done += steps;
      stride =
          static_cast<std::uint64_t>(0.25 * static_cast<double>(done) / stepping.count()) + 1;  // to heed Ctrl-C soon
      if (done == next_look) log.look(simulation, done);
      progress.show(std::format("step {} of {}", done, arguments.steps));
    }
  } catch (const Error&) {
    log.keep_files();
    throw;
  }
  log.keep_files();
  scene.recipe = simulation.recipe();
  if (!arguments.save.empty()) write_checkpoint(arguments.save, scene, simulation.save(), arguments.overwrite());
  if (done < arguments.steps)
    throw Error(std::format("interrupted after {} steps; any --csv and --save hold the run so far", done));

  Json result{{"particles", simulation.particles().size()},
              {"steps", done},
              {"backend", simulation.device().backend_name()},
              {"structure", simulation.search().structure_name()},
              {"steps_per_second", done > 0 ? static_cast<double>(done) / stepping.count() : 0.0},
              {"state_hash", std::format("{:016x}", simulation.state_hash())}};
  log.add_means_to(result);
  for (const KernelHistory::Kernel& kernel : timings.kernels()) result["kernel_us"][kernel.name] = kernel.median;
  print_result(arguments, result);
}

}  // namespace cellglass
