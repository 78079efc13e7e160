// What `simulate` writes: the readings, the particles and the checkpoint. A failure in one leaves the others going.
#pragma once

#include "app/cli/arguments.hpp"
#include "engine/io/export.hpp"
#include "engine/io/outputs.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

class RunFiles {
 public:
  RunFiles(const Arguments& arguments, Scene scene);

  bool logs_readings() const { return csv_.is_open(); }
  /// Whether files were asked for and none can be written any more, so that running on is in vain.
  bool all_have_failed() const;

  void add_readings(const Clock& clock, const std::vector<Reading>& readings);
  /// Ctrl-C gives up a lone frame. A trajectory's frame is finished, so that those before it can be kept.
  void add_particles(const Simulation& simulation, const Clock& clock);
  /// A failure is only told of, since the disk may have room by the next time.
  void save_on_the_way(Simulation& simulation);

  /// Puts the files in place, starting with the checkpoint if `to_save` is not null. Throws Error with every failure.
  void finish(Simulation* to_save);

 private:
  void save(Simulation& simulation);

  const Arguments& arguments_;
  Scene scene_;
  IndependentOutput<ByteWriter> csv_;
  IndependentOutput<ParticleWriter> particles_;
  bool has_header_ = false, has_particles_ = false, has_saved_ = false;
};

}  // namespace cellglass
