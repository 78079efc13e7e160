// A student's kernel in the place of one stage of a simulation.
//
// In each step it is given copies of that stage's inputs. A right result goes into the engine's arrays, and the step
// goes on from it. After a wrong one the engine's own kernel runs, so no kernel can harm the scene.
#pragma once

#include "app/lab/damage.hpp"
#include "engine/lab/exercises/cases.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

/// It must be owned by a shared_ptr, which the simulation shares.
class Swap : public std::enable_shared_from_this<Swap> {
 public:
  /// Throws InputError if the exercise is no part of a step, or the source does not compile.
  Swap(const std::string& exercise, std::string_view source);
  Swap(const Swap&) = delete;
  Swap& operator=(const Swap&) = delete;

  /// Throws InputError if the simulation has no such stage, or is too large.
  void check_fits(const Simulation& simulation) const;
  /// The same, and then takes the place of the stage.
  void put_in(Simulation& simulation);
  void take_out(Simulation& simulation);
  /// After a change to the simulation, or with a new one. It stops, and says why, if it no longer fits.
  void follow(Simulation& simulation);
  void move_to(Simulation& simulation);

  SwapReport report;

 private:
  struct Run {
    lab::CaseValues values;
    std::vector<lab::Finding> findings;
    bool finished = true;
    double microseconds = 0;
    std::vector<lab::TraceEvent> trace;
  };

  std::string stage_in(const Simulation& simulation) const;
  /// Whether its result was right, and is in the engine's arrays.
  bool stand_in(Simulation& simulation);
  bool run_and_check(Simulation& simulation);
  Run run(const lab::CompiledFile& file, const lab::CaseSetUp& set_up, lab::RunOptions options = {}) const;
  void hand_over(const Search& search, const LiveResult& result) const;

  lab::Exercise exercise_;
  lab::CompiledFile file_;
  std::string stage_;          ///< the id of the one that it has replaced
  Index reference_timed_ = 0;  ///< on this many particles
};

}  // namespace cellglass
