// Ties a model to a neighbour search, and runs its steps. The viewer, the command line and the tests all go through it.
#pragma once

#include <map>
#include <optional>

#include "engine/observe/subject.hpp"
#include "engine/physics/hand.hpp"
#include "engine/physics/model.hpp"
#include "engine/physics/state.hpp"
#include "engine/search/search.hpp"
#include "engine/space/partition.hpp"
#include "engine/unobserved_steps.hpp"

namespace cellglass {

class Simulation {
 public:
  /// An overflow or an escape that was recovered from.
  struct Recovery {
    std::uint64_t step;
    Fault fault;
  };

  /// Ends with the structure built and the forces known. Throws InputError, or CapacityError with the number of
  /// particles that would fit. `spare_bytes` for each particle are left free for the caller.
  explicit Simulation(Recipe recipe, DeviceOptions options = {}, std::size_t spare_bytes = 0);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Queues steps and does not wait. They are timed if the device's timings are on, and replayed as a graph if not.
  void queue(std::uint64_t steps);
  /// Waits for the queue. After an overflow or an escape it makes room, and carries on from that step.
  /// After a blow-up it throws BlowUp, with the state as it was before the step that failed.
  void finish();
  /// Queues and finishes.
  void advance(std::uint64_t steps);

  /// One step: move, rebuild, partition, interact, clock.
  const Stages& stages() const { return stages_; }
  /// The stages with the plain kernels, even while the tuned ones are in use. They are for reading, and cannot be run.
  const Stages& plain_stages() const { return plain_stages_; }
  /// Runs the next stage and waits. A step that is begun this way uses the plain kernels, and so may change stages().
  /// After an overflow, the next stage is the first of the rebuild again.
  /// Until the step ends the structure is half built, so do not search it. Anything that finishes completes the step.
  void advance_stage();
  /// The same, through `around(stage, run)`, which must call `run()`, and may look at the arrays before and after.
  void advance_stage(const std::function<void(const Stage&, const std::function<void()>&)>& around);
  /// Whether a step is under way whose newest positions are in the next copy.
  bool is_before_reorder() const;
  /// Zero between steps.
  std::size_t next_stage() const { return next_stage_; }

  /// Launches, on device(), what is to run in place of a stage. It is called again whenever the step is recorded
  /// afresh, since the arrays may then have moved.
  using Replacement = std::function<void(const Stage& original)>;
  /// From the next step on. Throws InputError unless the id is one of plain_stages(). While any of those is replaced,
  /// steps run the plain kernels, with no graph. A null replacement brings the original back.
  void replace_stage(const std::string& id, Replacement replacement);

  /// Whether set() can make this change. If not, make a new simulation.
  bool can_set(std::string_view name, double value) const;
  /// Changes a parameter between steps. If it throws, the simulation goes on as it was.
  void set(std::string_view name, double value);
  /// For the model `still`: as many other points, such as a trajectory's next frame. If it throws, the old ones stay.
  void replace_points(const Box& box, std::shared_ptr<const std::vector<Vec3d>> points,
                      std::shared_ptr<const ParticleData> data = nullptr);
  void touch(const Hand& hand);

  /// These finish first.
  State save();
  Totals totals();
  std::vector<Reading> readings();
  std::uint64_t state_hash();
  Clock clock();

  /// Continues from a state saved with the same recipe, matching attributes by name. One that the state lacks keeps its
  /// values or, if it is derived, is worked out afresh. Throws InputError if the state does not belong to the recipe.
  void restore(const State& state);
  /// Continues from the current arrays, which the caller has overwritten, with another box, clock and settings.
  void resume(const Box& box, const Clock& clock, const Settings& settings);

  const Recipe& recipe() const { return recipe_; }
  const ModelType& type() const { return type_; }
  const Layout& layout() const { return layout_; }
  const Model& model() const { return *model_; }
  Device& device() { return device_; }
  Particles& particles() { return particles_; }
  const Particles& particles() const { return particles_; }
  const Search& search() const { return *search_; }
  /// Null unless `ranks` is 2 or more.
  const Partition* partition() const { return partition_ ? &*partition_ : nullptr; }
  Subject subject() const { return {search(), partition(), clock_.data(), model_->radii()}; }
  /// The latest few, oldest first.
  const std::vector<Recovery>& recoveries() const { return recoveries_; }

 private:
  Layout lay_out(std::size_t spare_bytes);
  void configure();
  void prime();
  void record_stages();
  void replace(Stage& stage, const Replacement& replacement);
  bool has_replacements() const;
  void step_plainly(bool plainly);
  void rebuild_and_interact(float dt);
  void recover(const Fault& fault);
  void recover_in_step(const Fault& fault);

  Recipe recipe_;
  const ModelType& type_;
  Device device_;
  Layout layout_;
  Particles particles_;
  Buffer<Clock> clock_;
  std::unique_ptr<Model> model_;
  std::optional<Search> search_;
  Box searched_box_;
  std::optional<Partition> partition_;

  Stages stages_, plain_stages_;
  std::map<std::string, Replacement> replacements_;
  std::size_t move_stages_ = 0;
  std::size_t next_stage_ = 0;
  std::function<void()> graph_;
  std::size_t stages_before_interaction_ = 0;
  std::optional<UnobservedSteps> unobserved_;
  std::uint64_t last_step_ = 0;  ///< where the clock will stand when the queue is done
  std::uint64_t strokes_ = 0;
  std::vector<Recovery> recoveries_;
};

}  // namespace cellglass
