// Grains: soft spheres with a spring, a dashpot and Coulomb friction (Cundall and Strack's discrete elements).
// Lengths are in mean diameters, and a grain of that size has mass 1.
#include <numbers>

#include "engine/core/random.hpp"
#include "engine/device/cache_hints.hpp"
#include "engine/device/thread_list.hpp"
#include "engine/physics/contacts.hpp"
#include "engine/physics/motion.hpp"
#include "engine/physics/unobserved.hpp"

namespace cellglass {
namespace {

/// Accelerations, so that every pair collides in the same number of steps whatever its masses.
struct ContactLaw {
  float spring, dashpot, friction;
};

/// Chosen for the integrator, not the differential equation: an overlap then follows a damped sine that ends after
/// exactly `steps` steps, wherever within a step it began, so the restitution is exact.
ContactLaw contact_law(double restitution, double steps, double dt, double friction) {
  const double decay = std::pow(restitution, 1 / steps);
  const double spring = 1 + decay * decay - 2 * decay * std::cos(std::numbers::pi / steps);
  return {static_cast<float>(spring / (dt * dt)), static_cast<float>((1 - decay * decay) / dt),
          static_cast<float>(friction)};
}

/// One grain's contacts in one step.
struct ContactSum {
  OpenContacts contacts;
  ContactLaw law;
  float dt, radius;
  Vec3 force, torque;

  /// `velocity` is that of this grain's surface against the other's, and `mass` is the pair's reduced mass.
  CELLGLASS_HD void add(std::uint32_t partner, float overlap, Vec3 normal, Vec3 velocity, float mass) {
    const float parting = dot(velocity, normal);
    const float push = mass * (law.spring * overlap - law.dashpot * parting);
    const Vec3 sliding = velocity - normal * parting;

    const int slot = contacts.slot_of(partner);
    Vec3 stretch = contacts.stretch_in(slot) + sliding * dt;
    stretch -= normal * dot(stretch, normal);
    const float tangential_mass = mass * (2.0F / 7);  // a solid sphere is easier to roll than to push
    Vec3 grip = (stretch * law.spring + sliding * law.dashpot) * -tangential_mass;
    const float limit = law.friction * max(push, 0.0F);
    if (dot(grip, grip) > limit * limit) {
      grip = grip * (limit / length(grip));
      stretch = grip * -reciprocal(tangential_mass * law.spring);
    }
    contacts.keep(slot, {stretch, partner});
    force += normal * push + grip;
    torque += cross(grip, normal) * radius;
  }
};

struct Load {
  Vec3 force, torque;
};

/// "interact": the contacts with other grains, walls and obstacles.
struct InteractGrains {
  const Packed* velocities;
  const Packed* spins;  ///< with the radius
  Contacts* contacts_by_id;
  Packed* forces;
  Packed* torques;
  Walls walls;
  Obstacles obstacles;
  ContactLaw law;
  float dt;
  float least_radius;  ///< of any grain

  KernelInfo describe() const {
    return KernelInfo(StageRole::interact)
        .reads(velocities, spins)
        .writes(forces, torques)
        .within(float_tolerance)
        .updates(contacts_by_id)
        .order_dependent();
  }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const Load felt = load_on(i, neighbours);
    forces[i] = {felt.force};
    torques[i] = {felt.torque};
  }

  template <class Neighbours>
  CELLGLASS_HD Load load_on(Index i, const Neighbours& neighbours) const {
    const Position position = load(neighbours.positions + i);
    const float radius = load(spins + i).scalar;
    ContactSum sum{
        .contacts = OpenContacts(*persisting(contacts_by_id + position.id)), .law = law, .dt = dt, .radius = radius};
    Vec3 velocity, rim;
    float mass = 0;
    // It has no branch before its loads, so they all wait together.
    const auto meet = [&](Index j) {
      sum.contacts.recall();
      const Position there = load(neighbours.positions + j);
      const Packed other = load(velocities + j);
      const Packed spin = load(spins + j);
      const Vec3 separation = neighbours.space.separation(position, there);
      const float distance = quick_root(Cutoff::distance_squared(separation));
      const Vec3 normal = separation * reciprocal(distance);
      sum.add(there.id + 1, radius + spin.scalar - distance, normal,
              velocity - other.vector - cross(rim + spin.vector * spin.scalar, normal),
              mass * other.scalar * reciprocal(mass + other.scalar));
    };

    // Listing some contacts and then meeting them keeps a GPU thread from needing the registers of both at once.
    ThreadList<Contacts::most> listed;
    Index met = 0;
    Index seen = 0;
    const auto list_if_touching = [&](Index j, Vec3 /*separation*/, float squared) {
      const float distance = quick_root(squared);
      const bool touches = distance < radius + least_radius || distance < radius + load(spins + j).scalar;
      if (!touches || distance == 0) return;
      if (const Index k = seen++ - met; k < Contacts::most) listed[k] = j;
    };
    do {
      seen = 0;
      neighbours.for_each(i, of_few_neighbours(list_if_touching));
      const Packed own = velocities[i];
      velocity = own.vector;
      mass = own.scalar;
      rim = Packed(spins[i]).vector * radius;
      for (Index k = 0; k < Contacts::most && met < seen; ++k, ++met) meet(listed[k]);
    } while (met < seen);

    sum.contacts.recall();
    const Vec3 offset = neighbours.space.offset(position);
    const auto touch = [&](std::uint32_t which, Surface surface) {
      if (surface.distance >= radius) return;
      sum.add(~which, radius - surface.distance, surface.normal, velocity - cross(rim, surface.normal), mass);
    };
    for (int axis = 0; axis < 3; ++axis) {
      if (!walls.present[axis]) continue;
      const float gap = walls.from_nearer(axis, offset);
      Surface wall{std::abs(gap), {}};
      wall.normal[axis] = offset[axis] < walls.size[axis] / 2 ? 1 : -1;
      touch(axis, wall);
    }
    for (int k = 0; k < obstacles.count; ++k)
      touch(3 + k, obstacles.shapes[k].nearest(offset, neighbours.space.dimensions()));

    sum.contacts.forget_the_rest();
    return {sum.force, sum.torque};
  }
};

/// "move": a kick and then a drift (symplectic Euler).
struct MoveGrains {
  Motion motion;
  Carried<Packed> spins;
  const Packed* forces;
  const Packed* torques;
  Vec3 gravity;
  float dt;

  KernelInfo describe() const {
    return motion.described(
        KernelInfo(StageRole::move).reads(spins.current, forces, torques).writes(spins.next).within(float_tolerance));
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const { move(i, {forces[i].vector, torques[i].vector}, alarm); }

  CELLGLASS_HD Position move(Index i, Load felt, Alarm alarm) const {
    Packed velocity = motion.velocities.current[i];
    Packed spin = spins.current[i];
    velocity.vector += (felt.force / velocity.scalar + gravity) * dt;
    spin.vector += felt.torque * (dt / (0.4F * velocity.scalar * spin.scalar * spin.scalar));
    const Position moved = motion.drift(i, velocity, velocity.vector * dt, alarm);
    spins.next[i] = spin;
    return moved;
  }
};

struct InteractAndMoveGrains : MoveGrains {
  static constexpr bool shares_rows = false;

  InteractGrains interaction;

  template <class Loop>
  CELLGLASS_HD Load interact(Index i, const Loop& neighbours, Lanes /*lanes*/) const {
    return interaction.load_on(i, neighbours);
  }
};

struct DrawGrains {
  Motion motion;
  Packed* spins;
  std::uint64_t seed;
  float spread;

  CELLGLASS_HD void operator()(Index i) const {
    Random random(seed, motion.positions.current[i].id);
    const float diameter = 1 + spread * (2 * random.uniform() - 1);
    spins[i] = {{}, diameter / 2};
    // A little motion, or the lattice would stand as it was stacked.
    motion.velocities.current[i] = {random.normal_vector(motion.space.dimensions()) * 0.05F,
                                    diameter * diameter * diameter};
  }
};

class Grains final : public Model {
 public:
  explicit Grains(const World& world)
      : Model(world),
        motion_(particles()),
        spins_(particles().carry<Packed>(
            "spin", ColumnList{ColumnInfo::vector_part("spin", "rad/τ"), ColumnInfo::scalar_part("radius", "d")})),
        forces_(particles().derive<Packed>("force", ColumnList{ColumnInfo::vector_part("force", "m d/τ²")})),
        torques_(particles().derive<Packed>("torque", ColumnList{ColumnInfo::vector_part("torque", "m d²/τ²")})),
        contacts_(particles().keep_by_id<Contacts>("contacts")) {
    declare_velocities(particles(), "d/τ");
    launch(device(), {"velocities"}, particles().size(),
           DrawGrains{motion_, spins_.current, parameter<std::uint64_t>("seed"), parameter<float>("size_spread")});
  }

  double cutoff() const override { return (1 + parameter("size_spread")) * (1 + 1e-6); }

  void move() override {
    launch(device(), {"move", (Motion::bytes + 4 * sizeof(Packed)) * particles().size()}, particles().size(), mover());
  }

  void interact(const Search& search, float dt) override {
    launch_over_neighbours(search, "interact", 4 * sizeof(Packed), interaction(dt));
  }

  bool can_interact_and_move() const override { return true; }
  void interact_and_move(const Search& search, UnobservedStep step) override {
    launch_unobserved(search, step, InteractAndMoveGrains{mover(), interaction(static_cast<float>(step.dt))});
  }

  std::vector<Reading> read(const Totals& totals, const Clock& /*clock*/) const override {
    return {{"kinetic_energy", "m d²/τ²", totals.kinetic / max<Index>(particles().size(), 1)}};
  }

 private:
  MoveGrains mover() const {
    return {Motion(particles()), particles().carry<Packed>("spin"), forces_, torques_,
            gravity_in(world()), parameter<float>("timestep")};
  }

  InteractGrains interaction(float dt) const {
    const ContactLaw law =
        contact_law(parameter("restitution"), parameter("contact_steps"), timestep(), parameter("friction"));
    return {particles().find<Packed>("velocity"),
            particles().find<Packed>("spin"),
            contacts_,
            forces_,
            torques_,
            Walls(particles().box()),
            obstacles_in(world()),
            law,
            dt,
            (1 - parameter<float>("size_spread")) / 2};
  }

  Motion motion_;
  Carried<Packed> spins_;
  Packed* forces_;
  Packed* torques_;
  Contacts* contacts_;
};

void declare(Settings& settings) {
  declare_population(settings, 4000);
  settings.declare({.name = "size_spread",
                    .unit = "d",
                    .help = "Diameters are drawn evenly from this much either side of 1.",
                    .group = Parameter::Group::scene,
                    .value = 0.2,
                    .allowed = {0, 0.5},
                    .restarts = true});
  settings.declare({.name = "restitution",
                    .help = "The share of their closing speed with which two grains part.",
                    .value = 0.5,
                    .allowed = {0.1, 1}});
  settings.declare({.name = "friction",
                    .help = "Coulomb's coefficient: the most sideways force that a contact bears, per unit of push.",
                    .value = 0.4,
                    .allowed = {0, 2},
                    .slider = {0, 1}});
  declare_gravity(settings);
  declare_timestep(settings, 0.02);
  settings.declare({.name = "contact_steps",
                    .help = "How many steps a collision lasts. Fewer make the grains harder.",
                    .kind = Parameter::Kind::integer,
                    .value = 16,
                    .allowed = {10, 200},
                    .slider = {10, 50}});
}

Layout lay_out(const Recipe& recipe) {
  Layout layout = fill_regions(recipe, recipe.settings.get<Index>("particles"));
  layout.scale(1.02 + recipe.settings.get("size_spread"));
  return layout;
}

}  // namespace

ModelType grains_model() { return {"grains", "d", "τ", 0, true, declare, lay_out, make_model<Grains>}; }

}  // namespace cellglass
