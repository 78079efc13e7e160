// cellglass simulate: runs a scene without a window.
#include <format>
#include <iostream>

#include "app/cli/file_frames.hpp"
#include "app/cli/output.hpp"
#include "app/cli/run_files.hpp"
#include "app/session/start.hpp"
#include "app/session/timed_steps.hpp"
#include "app/window/interrupt.hpp"

namespace cellglass {
namespace {

constexpr std::uint64_t steps_between_samples = 10;

/// Decides at which steps something is sampled or written, and keeps the readings' means.
class Log {
 public:
  Log(const Arguments& arguments, RunFiles& files, std::uint64_t last)
      : arguments_(arguments), files_(files), average_from_(arguments.average_from.value_or(last)), last_(last) {
    if (average_from_ > last) throw InputError("--average-from is past the last step");
  }

  /// The first step after `step` that has to be looked at.
  std::uint64_t next_after(std::uint64_t step) const {
    const auto next_multiple = [&](std::uint64_t pace) { return (step / pace + 1) * pace; };
    const bool sampling = files_.logs_readings() || step >= average_from_;
    return std::min(
        {next_multiple(sampling ? steps_between_samples : 1000), next_multiple(arguments_.export_every.value_or(1000)),
         next_multiple(arguments_.save_every.value_or(1000)), step < average_from_ ? average_from_ : last_});
  }

  void look(Simulation& simulation, std::uint64_t step, const Clock& clock) {
    if (arguments_.save_every && step % *arguments_.save_every == 0 && step > 0 && step < last_)
      files_.save_on_the_way(simulation);
    if (arguments_.export_every ? step % *arguments_.export_every == 0 : step == last_)
      files_.add_particles(simulation, clock);
    const bool sampled = step % steps_between_samples == 0 || step == average_from_ || step == last_;
    if (!sampled || (!files_.logs_readings() && step < average_from_)) return;
    const std::vector<Reading> readings = simulation.readings();
    files_.add_readings(clock, readings);
    if (step < average_from_) return;
    for (const Reading& reading : readings) sums_[reading.key] = sums_.value(reading.key, 0.0) + reading.value;
    ++samples_;
  }

  void add_means_to(Json& result) const {
    for (const auto& [key, sum] : sums_.items()) result[key] = sum.get<double>() / samples_;
  }

 private:
  const Arguments& arguments_;
  RunFiles& files_;
  std::uint64_t average_from_, last_;
  Json sums_ = Json::object();
  double samples_ = 0;
};

/// Nothing moves the particles of a file that is being exported, so a step goes on to its next frame.
std::uint64_t steps_with_frames(const FileFrames& frames, std::uint64_t wanted) {
  const std::uint64_t left = frames.size() - 1 - frames.source().frame;
  if (wanted > left) {
    std::cerr << std::format("warning: with no --model, a step is a frame of {}, which ends at frame {}\n",
                             frames.source().path.string(), frames.size() - 1);
  }
  return std::min(wanted, left);
}

}  // namespace

void simulate(const Arguments& arguments) {
  check_outputs(arguments);
  const Scene scene = scene_from(arguments, ProgressLine().of("reading"));
  check_outputs(arguments, scene);
  RunFiles files(arguments, scene);
  std::optional<FileFrames> frames;
  if (scene.is_still() && scene.file && !arguments.exported.empty()) frames.emplace(*scene.file);
  const std::uint64_t last = frames ? steps_with_frames(*frames, arguments.steps) : arguments.steps;
  Log log(arguments, files, last);
  auto running = std::make_unique<Simulation>(scene.recipe, arguments.device);
  check_measures(arguments, running->particles());
  resume_if_saved(*running, scene);
  tell_of_fallback(running->device().fallback_reason());
  tell_of_resolution(running->particles().box(), running->search().options().cutoff);

  catch_interrupts();
  KernelHistory timings;
  std::uint64_t done = 0;
  std::chrono::duration<double> stepping{};
  bool is_sound = false;  // a state that has blown up must not replace the last checkpoint
  const auto run = [&] {
    ProgressLine progress;
    const auto look = [&] {
      log.look(*running, done, frames ? Clock{.step = scene.file->frame + done} : running->clock());
    };
    look();
    for (std::uint64_t stride = 1; done < last && !interrupted() && !files.all_have_failed();) {
      const std::uint64_t next_look = std::min(log.next_after(done), last);
      const std::uint64_t steps = frames ? next_look - done : std::min(stride, next_look - done);
      const auto start = std::chrono::steady_clock::now();
      if (frames) {
        frames->go_to(scene.file->frame + next_look, running, arguments.device);
      } else {
        arguments.time_kernels ? advance_timed(*running, steps, timings) : running->advance(steps);
      }
      stepping += std::chrono::steady_clock::now() - start;
      done += steps;
      // A quarter of a second's worth, to heed Ctrl-C soon.
      stride = static_cast<std::uint64_t>(0.25 * static_cast<double>(done) / stepping.count()) + 1;
      if (done == next_look) look();
      progress.show(std::format("step {} of {}", done, last));
    }
    is_sound = true;
  };
  attempt_each({run, [&] { files.finish(is_sound ? running.get() : nullptr); }});
  if (done < last)
    throw Error(std::format("interrupted after {} steps; any --csv, --save and trajectory hold the run so far", done));

  Simulation& simulation = *running;
  Json result{{"particles", simulation.particles().size()},
              {"steps", done},
              {"backend", simulation.device().backend_name()},
              {"structure", simulation.search().structure_name()},
              {"steps_per_second", done > 0 ? static_cast<double>(done) / stepping.count() : 0.0},
              {"state_hash", std::format("{:016x}", simulation.state_hash())}};
  log.add_means_to(result);
  if (arguments.time_kernels) result.update(timings_as_json(timings, simulation.device()));
  print_result(arguments, result);
}

}  // namespace cellglass
