// Lennard-Jones atoms of one species, which a mixture builds on, and the energy of particles that nothing is moving.
#pragma once

#include "engine/physics/model.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// The potential 4ε((σ/r)^12 - (σ/r)^6), out to a cutoff.
struct PairLaw {
  double epsilon, sigma, cutoff;

  double energy_at_cutoff() const {
    return 4 * epsilon * (std::pow(cutoff / sigma, -12) - std::pow(cutoff / sigma, -6));
  }
};

class LennardJonesModel : public Model {
 public:
  explicit LennardJonesModel(const World& world);
  static void declare(Settings& settings, bool with_cutoff);
  static Layout lay_out(const Recipe& recipe, double cutoff);

  void move() override;
  void interact(const Search& search, float dt) override;
  bool can_follow(std::string_view name, double value) const override;
  void follow(std::string_view name) override;
  std::vector<Reading> read(const Totals& totals, const Clock& clock) const override;
  float typical_speed() const override { return 2; }
  /// Right only for a model that keeps this class's move and forces.
  void interact_and_move(const Search& search, UnobservedStep step) override;

 protected:
  static constexpr double melting_temperature = 4;

  /// How many steps the thermostat spends at that temperature, before it aims for the one that is set.
  virtual std::uint64_t melting_steps() const { return 0; }
  /// Each law, and the share of all pairs of atoms that follow it.
  virtual std::vector<std::pair<PairLaw, double>> shares_of_laws() const { return {{{1, 1, cutoff()}, 1}}; }
  Packed* forces() const { return forces_; }
  float* virials() const { return virials_; }

 private:
  bool thermostatted() const { return parameter<bool>("thermostat"); }
  auto move_kernel() const;
  double temperature_of(const Totals& totals) const;
  void set_temperature();

  Packed* forces_;
  float* virials_;
};

/// Waits. The potential and virial for σ = ε = 1, truncated at the search's cutoff, with no shift and no tail.
Totals lennard_jones_totals(const Search& search);

}  // namespace cellglass
