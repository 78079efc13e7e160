// Birds at one speed, which steer by Reynolds's three rules (align, cohere, separate) and are jostled by noise as in
// Vicsek's model. Lengths are in wingspans and the speed is 1.
#include "engine/core/random.hpp"
#include "engine/physics/motion.hpp"
#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

CELLGLASS_HD Vec3 heading(Vec3 velocity) {
  return dot(velocity, velocity) > 0 ? velocity / length(velocity) : Vec3{1, 0, 0};
}

/// "interact": how each bird wants to turn.
struct Steer {
  const Packed* velocities;
  Packed* forces;
  float alignment, cohesion;
  Vec3 roost;
  float range, homing;  ///< beyond this range from the roost, a bird turns for home

  KernelInfo describe() const {
    return KernelInfo(StageRole::interact).reads(velocities).writes(forces).within(float_tolerance);
  }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    constexpr float personal_space = 1.5F;
    Vec3 headings;
    Vec3 from_others;
    Vec3 force;
    const Tally tally = neighbours.for_each(i, [&](Index j, Vec3 separation, float squared) {
      const Packed other = velocities[j];
      headings += other.vector;
      from_others += separation;
      if (squared < personal_space * personal_space)
        force += separation * (personal_space / std::sqrt(squared + 0.01F) - 1);
    });
    if (tally.neighbours > 0)
      force += (headings * alignment - from_others * cohesion) / static_cast<float>(tally.neighbours);

    const Vec3 to_roost = roost - neighbours.space.offset(neighbours.positions[i]);
    force += heading(to_roost) * (homing * clamped(length(to_roost) / range - 1, 0.0F, 1.0F));
    forces[i] = {force};
  }
};

/// "move": turn, and fly on at the same speed.
struct Fly {
  Motion motion;
  const Packed* forces;
  const Clock* clock;
  std::uint64_t seed;
  float dt, jostle;

  KernelInfo describe() const { return motion.described(KernelInfo(StageRole::move).reads(forces, clock)); }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    Random random(seed, motion.positions.current[i].id, clock->step);
    const Vec3 turn = forces[i].vector * dt + random.normal_vector(motion.space.dimensions()) * jostle;
    const Vec3 velocity = heading(motion.velocities.current[i].vector + turn);
    motion.drift(i, {velocity, 1}, velocity * dt, alarm);
  }
};

struct TakeOff {
  Motion motion;
  std::uint64_t seed;

  CELLGLASS_HD void operator()(Index i) const {
    Random random(seed, motion.positions.current[i].id);
    motion.velocities.current[i] = {heading(random.normal_vector(motion.space.dimensions())), 1};
  }
};

class Flock final : public Model {
 public:
  explicit Flock(const World& world)
      : Model(world),
        forces_(particles().derive<Packed>("force", ColumnList{ColumnInfo::vector_part("force", "m w/τ²")})) {
    declare_velocities(particles(), "w/τ");
    launch(device(), {"velocities"}, particles().size(),
           TakeOff{Motion(particles()), parameter<std::uint64_t>("seed")});
  }

  void move() override {
    const auto dt = parameter<float>("timestep");
    launch(device(), {"move", (Motion::bytes + sizeof(Packed)) * particles().size()}, particles().size(),
           Fly{Motion(particles()), forces_, world().clock, parameter<std::uint64_t>("seed"), dt,
               parameter<float>("noise") * std::sqrt(dt)});
  }

  void interact(const Search& search, float /*dt*/) override {
    const Box& home = world().layout.box;
    const Vec3d roost = home.point_at({0.5, 0.5, home.dimensions == 3 ? 0.5 : 0}) - particles().box().origin;
    const auto range = static_cast<float>(home.lengths.y / 4);
    launch_over_neighbours(
        search, "interact", 2 * sizeof(Packed),
        Steer{particles().find<Packed>("velocity"), forces_, parameter<float>("alignment"),
              parameter<float>("cohesion"), roost.as<float>(), range, parameter<float>("homing") / range});
  }

  std::vector<Reading> read(const Totals& totals, const Clock& /*clock*/) const override {
    return {{"order", "", length(totals.momentum) / max(totals.mass, 1.0)}};
  }

 private:
  Packed* forces_;
};

void declare(Settings& settings) {
  declare_population(settings, 4000);
  settings.declare({.name = "noise",
                    .unit = "1/√τ",
                    .help = "How much each bird turns at random. Enough of it breaks the flock's order.",
                    .value = 0.15,
                    .allowed = {0, 10},
                    .slider = {0, 1.5}});
  settings.declare({.name = "alignment",
                    .unit = "1/τ",
                    .help = "How fast a bird turns to its neighbours' heading.",
                    .value = 1,
                    .allowed = {0, 10},
                    .slider = {0, 3}});
  settings.declare({.name = "cohesion",
                    .unit = "1/τ²",
                    .help = "How strongly a bird makes for the middle of its neighbours.",
                    .value = 0.1,
                    .allowed = {0, 1},
                    .slider = {0, 0.4}});
  settings.declare({.name = "homing",
                    .help = "How sharply birds that have strayed turn back to the middle of the scene.",
                    .value = 4,
                    .allowed = {0, 50},
                    .slider = {0, 10}});
  settings.declare({.name = "cutoff",
                    .unit = "w",
                    .help = "How far a bird sees.",
                    .value = 3,
                    .allowed = {1.5, 20},
                    .slider = {1.5, 6}});
  declare_timestep(settings, 0.1);
}

Layout lay_out(const Recipe& recipe) {
  Layout layout = fill_regions(recipe, recipe.settings.get<Index>("particles"));
  layout.scale(1.8);
  return layout;
}

}  // namespace

ModelType flock_model() { return {"flock", "w", "τ", 0, false, declare, lay_out, make_model<Flock>, Body::birds}; }

}  // namespace cellglass
