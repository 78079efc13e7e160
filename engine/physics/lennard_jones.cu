// Lennard-Jones atoms in reduced units, moved by velocity Verlet, with an optional Langevin thermostat.
#include "engine/physics/lennard_jones.hpp"

#include <numbers>

#include "engine/core/random.hpp"
#include "engine/physics/motion.hpp"
#include "engine/physics/simd_lennard_jones.hpp"
#include "engine/physics/unobserved.hpp"

namespace cellglass {
namespace {

/// "move": half a kick, then a drift. The thermostat acts midway through the drift (Leimkuhler and Matthews's BAOAB).
struct MoveAtoms {
  Motion motion;
  const Packed* forces;
  const Clock* clock;
  std::uint64_t seed;
  float dt;
  float kept, jostle;  ///< the thermostat keeps this share of a velocity, and adds noise of this size
  std::uint64_t melting_steps;
  float melting_jostle;  ///< the noise in those first steps

  KernelInfo describe() const { return motion.described(KernelInfo(StageRole::move).reads(forces, clock)); }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    const Packed force = forces[i];
    kick_and_drift(i, force.vector * (dt / 2), alarm);
  }

  CELLGLASS_HD Position kick_and_drift(Index i, Vec3 kick, Alarm alarm) const {
    const Packed velocity = motion.velocities.current[i];
    const Vec3 before = velocity.vector + kick;
    Vec3 after = before;
    if (kept < 1) {
      Random random(seed, motion.positions.current[i].id, clock->step);
      after = before * kept +
              random.normal_vector(motion.space.dimensions()) * (clock->step < melting_steps ? melting_jostle : jostle);
    }
    return motion.drift(i, {after, velocity.scalar}, (before + after) * (dt / 2), alarm);
  }
};

/// "interact": the force from every neighbour, and the second half of the kick.
struct InteractAtoms {
  Packed* forces;  ///< with the atom's half of each pair's energy
  float* virials;
  Packed* velocities;
  float dt;
  float energy_at_cutoff;
  bool in_any_order = false;  ///< lets a CPU add the pairs up several at a time

  KernelInfo describe() const {
    return KernelInfo(StageRole::interact)
        .writes(forces, virials)
        .within(float_tolerance)
        .updates(velocities)
        .within(float_tolerance);
  }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    PairSums sums;
    const Tally tally = add_pairs(i, neighbours, sums, [&](Index /*j*/, Vec3 separation, float squared) {
      const float inverse2 = reciprocal(squared);
      const float inverse6 = inverse2 * inverse2 * inverse2;
      sums.force += separation * (inverse2 * inverse6 * (48 * inverse6 - 24));
      sums.repulsion += inverse6 * inverse6;
      sums.attraction += inverse6;
    });
    const float shift = energy_at_cutoff / 2 * static_cast<float>(tally.neighbours);
    forces[i] = {sums.force, 2 * (sums.repulsion - sums.attraction) - shift};
    virials[i] = 24 * sums.repulsion - 12 * sums.attraction;
    if (dt == 0) return;
    const Packed velocity = velocities[i];
    velocities[i] = {velocity.vector + sums.force * (dt / 2), velocity.scalar};
  }

  template <class Neighbours, class AddOne>
  CELLGLASS_HD Tally add_pairs(Index i, const Neighbours& neighbours, [[maybe_unused]] PairSums& sums,
                               AddOne add_one) const {
#ifndef __CUDA_ARCH__
    if constexpr (std::is_base_of_v<TunedLoop, Neighbours>) {
      const auto add_many = [&](const Probe& probe, StridedSpan<const Index> batch) {
        return add_lennard_jones(probe, batch, sums);
      };
      if (in_any_order) return neighbours.for_each_batch(i, add_many);
    }
#endif
    return neighbours.for_each(i, add_one);
  }
};

/// The force alone. The half kick that ends one step and the one that starts the next become a whole one.
struct InteractAndMoveAtoms {
  static constexpr bool shares_rows = true;

  MoveAtoms mover;
  bool can_leap;  ///< see Leap

  template <class Loop>
  CELLGLASS_HD Vec3 interact(Index i, const Loop& neighbours, [[maybe_unused]] Lanes lanes) const {
#ifdef __CUDA_ARCH__
    prefetch(mover.motion.velocities.current + i);
    Vec3 force;
    // Nearly every candidate is a neighbour, so it is quicker to give the rest no force than to branch.
    const auto add = [&](Index j, ParticleId /*id*/, Vec3 separation) {
      const float squared = Cutoff::distance_squared(separation);
      const float inverse2 = neighbours.cutoff.admits(squared) && j != i ? reciprocal(squared) : 0;
      const float inverse4 = inverse2 * inverse2;
      force += separation * (inverse4 * inverse4 * (inverse4 * inverse2 - 0.5F));
    };
    if constexpr (std::is_same_v<Loop, ListedNeighbours>) {
      neighbours.offer_each(i, add, lanes.own, lanes.count);
    } else {
      neighbours.offer_each(i, add);
    }
    return lanes.total(force) * 48.0F;
#else
    const Probe probe = neighbours.probe_for(i);
    if constexpr (std::is_same_v<Loop, SievedNeighbours>) {
      if (const Gathered* candidates = neighbours.memo->candidates_of(neighbours.view, probe))
        return lennard_jones_force(*candidates, neighbours.memo->to_centre(probe), probe.cutoff_squared);
    } else if constexpr (std::is_same_v<Loop, ListedNeighbours>) {
      constexpr Index ahead = 4;
      const Verlet::View& table = neighbours.view;
      if (i + ahead < table.particles && table.row_stride >= most_lanes)
        return lennard_jones_force(probe, table.first_of(i), table.counts[i], table.first_of(i + ahead));
    }
    PairSums sums;
    neighbours.for_each_batch(
        i, [&](const Probe& own, StridedSpan<const Index> batch) { return add_lennard_jones(own, batch, sums); });
    return sums.force;
#endif
  }

  CELLGLASS_HD Position move(Index i, Vec3 force, Alarm alarm) const {
    return mover.kick_and_drift(i, force * mover.dt, alarm);
  }

  template <Index count>
  bool move_together(Index first, const Vec3 (&forces)[count], const SkinWatch& watch) const {
    if (!can_leap || watch.anchors == nullptr) return false;
    Packed packed[count];
    for (Index k = 0; k < count; ++k) packed[k] = {forces[k]};
    const auto& [space, positions, velocities] = mover.motion;
    return leap_together({count, packed, velocities.current + first, positions.current + first, watch.anchors + first,
                          velocities.next + first, positions.next + first, space.tick_lengths(), mover.dt,
                          watch.limit_squared});
  }
};

class OneSpecies final : public LennardJonesModel {
 public:
  using LennardJonesModel::LennardJonesModel;
  bool can_interact_and_move() const override { return true; }
};

struct DrawVelocities {
  Motion motion;
  std::uint64_t seed;

  CELLGLASS_HD void operator()(Index i) const {
    motion.velocities.current[i] = {
        Random(seed, motion.positions.current[i].id).normal_vector(motion.space.dimensions()), 1};
  }
};

struct ShiftAndScale {
  Packed* velocities;
  Vec3 drift;
  float factor;
  CELLGLASS_HD void operator()(Index i) const { velocities[i].vector = (velocities[i].vector - drift) * factor; }
};

InteractAtoms interaction_of(Particles& particles) {
  return {.forces = particles.derive<Packed>(
              "force", ColumnList{ColumnInfo::vector_part("force", "ε/σ"), ColumnInfo::scalar_part("potential", "ε")}),
          .virials = particles.derive<float>("virial", ColumnList{{"virial", "ε"}})};
}

/// The factor by which a box must grow to hold `count` atoms at the density. One atom or none gets room for the cutoff.
double scale_for_density(const Box& box, std::size_t count, const Settings& settings, double cutoff) {
  const double volume = static_cast<double>(max<std::size_t>(count, 1)) / settings.get("density");
  const double scale = std::pow(volume / box.volume(), 1.0 / box.dimensions);
  return count < 2 ? max(scale, cutoff / box.largest_cutoff()) : scale;
}

}  // namespace

LennardJonesModel::LennardJonesModel(const World& world)
    : Model(world), forces_(interaction_of(particles()).forces), virials_(particles().find<float>("virial")) {
  declare_velocities(particles(), "σ/τ");
  set_temperature();
}

auto LennardJonesModel::move_kernel() const {
  const double kept = thermostatted() ? std::exp(-timestep() / parameter("damping_time")) : 1;
  const auto jostle_at = [&](double temperature) {
    return static_cast<float>(std::sqrt((1 - kept * kept) * temperature));
  };
  return MoveAtoms{Motion(particles()),
                   forces_,
                   world().clock,
                   parameter<std::uint64_t>("seed"),
                   static_cast<float>(timestep()),
                   static_cast<float>(kept),
                   jostle_at(parameter("temperature")),
                   melting_steps(),
                   jostle_at(melting_temperature)};
}

void LennardJonesModel::move() {
  launch(device(), {"move", (Motion::bytes + sizeof(Packed)) * particles().size()}, particles().size(), move_kernel());
}

void LennardJonesModel::interact_and_move(const Search& search, UnobservedStep step) {
  // Every thread draws its noise from the clock, so no thread may advance it meanwhile.
  if (thermostatted()) advance_clock(device(), std::exchange(step.clock, nullptr), step.dt);
  const Box& box = particles().box();
  bool can_leap = !thermostatted() && box.dimensions == 3 && Space(box).is_upright();
  for (int axis = 0; axis < 3; ++axis) can_leap = can_leap && box.is_periodic(axis) && box.lengths[axis] >= 4;
  launch_unobserved(search, step, InteractAndMoveAtoms{move_kernel(), can_leap});
}

void LennardJonesModel::interact(const Search& search, float dt) {
  InteractAtoms kernel = interaction_of(particles());
  kernel.velocities = particles().find<Packed>("velocity");
  kernel.dt = dt;
  kernel.in_any_order = !device().options().deterministic;
  if (parameter<bool>("shift"))
    kernel.energy_at_cutoff = static_cast<float>(PairLaw{1, 1, cutoff()}.energy_at_cutoff());
  launch_over_neighbours(search, "interact", 3 * sizeof(Packed) + sizeof(float), kernel);
}

/// A sudden squeeze would push atoms into each other.
bool LennardJonesModel::can_follow(std::string_view name, double value) const {
  return name != "density" || value < 1.35 * parameter("density");
}

void LennardJonesModel::follow(std::string_view name) {
  const Box& box = particles().box();
  if (name == "density")
    particles().rescale(box.scaled(scale_for_density(box, particles().size(), world().settings, cutoff())));
  if (name == "temperature") set_temperature();
}

std::vector<Reading> LennardJonesModel::read(const Totals& totals, const Clock& /*clock*/) const {
  const Box& box = particles().box();
  const double atoms = max<Index>(particles().size(), 1);
  double potential = totals.potential / atoms;
  double pressure = (2 * totals.kinetic + totals.virial) / (box.dimensions * box.volume());
  if (parameter<bool>("tail_correction")) {
    // What the pairs beyond the cutoff would add, if g(r) were 1 there.
    const double density = particles().size() / box.volume();
    const bool flat = box.dimensions == 2;
    for (const auto& [law, share] : shares_of_laws()) {
      const auto power = [reach = law.cutoff / law.sigma](int exponent) { return std::pow(reach, exponent); };
      const double scale = std::numbers::pi * density * share * law.epsilon * std::pow(law.sigma, box.dimensions);
      potential += scale * (flat ? 0.4 * power(-10) - power(-4) : 8.0 / 9 * power(-9) - 8.0 / 3 * power(-3));
      pressure +=
          scale * density * (flat ? 2.4 * power(-10) - 3 * power(-4) : 32.0 / 9 * power(-9) - 16.0 / 3 * power(-3));
    }
  }
  return {{"temperature", "ε/k", temperature_of(totals)},
          {"pressure", box.dimensions == 3 ? "ε/σ³" : "ε/σ²", pressure},
          {"potential_energy", "ε", potential},
          {"total_energy", "ε", potential + totals.kinetic / atoms}};
}

/// Without the thermostat, the total momentum stays zero and is no degree of freedom.
double LennardJonesModel::temperature_of(const Totals& totals) const {
  const double free = static_cast<double>(particles().size()) - (thermostatted() ? 0 : 1);
  return free > 0 ? 2 * totals.kinetic / (particles().box().dimensions * free) : 0;
}

void LennardJonesModel::set_temperature() {
  const Motion motion(particles());
  const Index count = particles().size();
  if (totals_of(particles()).kinetic == 0) {
    launch(device(), {"velocities"}, count, DrawVelocities{motion, parameter<std::uint64_t>("seed")});
  }
  Totals totals = totals_of(particles());
  const Vec3d drift = totals.momentum / max(totals.mass, 1.0);
  totals.kinetic -= dot(drift, totals.momentum) / 2;
  const double now = count > 1 ? temperature_of(totals) : 0;
  const double factor = now > 0 ? std::sqrt(parameter("temperature") / now) : 0;
  launch(device(), {"velocities"}, count,
         ShiftAndScale{motion.velocities.current, drift.as<float>(), static_cast<float>(factor)});
}

void LennardJonesModel::declare(Settings& settings, bool with_cutoff) {
  constexpr auto flag = Parameter::Kind::flag;
  declare_population(settings, 32000);
  settings.declare({.name = "density",
                    .unit = "1/σ³",
                    .help = "Atoms in a unit of volume, or of area in 2D. The box stretches to match.",
                    .value = 0.8442,
                    .allowed = {1e-6, 4},
                    .slider = {0.02, 1.3}});
  settings.declare({.name = "temperature",
                    .unit = "ε/k",
                    .help = "Sets the velocities now, and what the thermostat aims for.",
                    .value = 1.44,
                    .allowed = {0, 1000},
                    .slider = {0, 5}});
  if (with_cutoff) {
    settings.declare({.name = "cutoff",
                      .unit = "σ",
                      .help = "Atoms closer than this are neighbours, and feel each other.",
                      .value = 2.5,
                      .allowed = {0.5, 20},
                      .slider = {1.1, 5}});
  }
  declare_timestep(settings, 0.005);
  settings.declare({.name = "thermostat",
                    .help = "Hold the temperature by Langevin friction and noise. Without it, energy is conserved.",
                    .kind = flag});
  settings.declare({.name = "damping_time",
                    .unit = "τ",
                    .help = "How long the thermostat takes to make an atom forget its velocity.",
                    .value = 1,
                    .allowed = {0.001, 1000},
                    .slider = {0.1, 10}});
  settings.declare({.name = "shift",
                    .help = "Raise the potential to zero at the cutoff, so that crossing it changes no energy.",
                    .kind = flag});
  settings.declare({.name = "tail_correction",
                    .help = "Add an estimate of the pairs beyond the cutoff to the energy and pressure.",
                    .kind = flag});
}

Layout LennardJonesModel::lay_out(const Recipe& recipe, double cutoff) {
  const auto count = recipe.settings.get<Index>("particles");
  Layout layout =
      recipe.regions.empty() && !recipe.points ? fill_box_with_crystal(recipe.box, count) : fill_regions(recipe, count);
  layout.scale(scale_for_density(layout.box, count, recipe.settings, cutoff));
  return layout;
}

ModelType lennard_jones_model() {
  return {"lennard-jones",
          "σ",
          "τ",
          0,
          false,
          [](Settings& settings) { LennardJonesModel::declare(settings, true); },
          [](const Recipe& recipe) { return LennardJonesModel::lay_out(recipe, recipe.settings.get("cutoff")); },
          make_model<OneSpecies>};
}

Totals lennard_jones_totals(const Search& search) {
  launch_over_neighbours(search, "interact", sizeof(Packed) + sizeof(float), interaction_of(search.particles()));
  return totals_of(search.particles());
}

}  // namespace cellglass
