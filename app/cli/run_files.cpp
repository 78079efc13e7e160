#include "app/cli/run_files.hpp"

#include <format>
#include <iostream>

#include "app/cli/output.hpp"
#include "app/window/interrupt.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/display.hpp"

namespace cellglass {
namespace {

void tell_of_failure(const std::string& cause) {
  if (!cause.empty()) std::cerr << "warning: " << cause << '\n';
}

}  // namespace

RunFiles::RunFiles(const Arguments& arguments, Scene scene) : arguments_(arguments), scene_(std::move(scene)) {
  if (!arguments.save.empty() && scene_.is_still())
    throw InputError("a particle file does not move, so it has no state to save; give it a --model");
  if (!arguments.measures.empty() && arguments.exported.empty())
    throw InputError("--measure adds columns to an export, so it needs --export");
  if (!arguments.csv.empty()) csv_.open(open_output(arguments.csv, arguments));
  if (!arguments.exported.empty()) particles_.open(open_output(arguments.exported, arguments));
}

bool RunFiles::all_have_failed() const {
  return arguments_.save.empty() && !csv_.is_open() && !particles_.is_open() &&
         !(arguments_.csv.empty() && arguments_.exported.empty());
}

void RunFiles::add_readings(const Clock& clock, const std::vector<Reading>& readings) {
  std::string header = "step,time";
  std::string row = std::format("{},{:.9g}", clock.step, clock.time);
  for (const Reading& reading : readings) {
    header += std::string(",") + reading.key;
    row += std::format(",{:.9g}", reading.value);
  }
  const std::string text = (std::exchange(has_header_, true) ? "" : header + '\n') + row + '\n';
  tell_of_failure(csv_.use([&](ByteWriter& file) { file.write(text); }));
}

void RunFiles::add_particles(const Simulation& simulation, const Clock& clock) {
  const Progress heed_interrupt = [&](double /*share*/, const std::string& /*next*/) {
    if (interrupted() && !arguments_.export_every) throw Error("interrupted while writing " + arguments_.exported);
  };
  tell_of_failure(particles_.use([&](ParticleWriter& writer) {
    const Recipe& recipe = simulation.recipe();
    writer.add({simulation.search(), clock, recipe, arguments_.measures, bond_length_in(scene_.display, recipe)},
               heed_interrupt);
  }));
  has_particles_ = true;
}

void RunFiles::save(Simulation& simulation) {
  scene_.recipe = simulation.recipe();
  write_checkpoint(arguments_.save, scene_, simulation.save(), has_saved_ ? Overwrite::allow : arguments_.overwrite());
  has_saved_ = true;
}

void RunFiles::save_on_the_way(Simulation& simulation) {
  try {
    save(simulation);
  } catch (const DeviceError&) {
    throw;
  } catch (const Error& error) {
    tell_of_failure(error.what());
  }
}

void RunFiles::finish(Simulation* to_save) {
  attempt_each({[&] {
                  if (to_save != nullptr && !arguments_.save.empty()) save(*to_save);
                },
                [&] { csv_.commit(); },
                [&] {
                  if (has_particles_) particles_.commit();
                }});
}

}  // namespace cellglass
