// Water, by weakly compressible smoothed-particle hydrodynamics. Lengths are in particle spacings, so a particle's
// mass and the density at rest are both 1. Walls are mirrors, which makes them free-slip and needs no wall particles.
#include <numbers>

#include "engine/physics/motion.hpp"
#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

/// Up to this Courant number, c dt / h, one pass over the neighbours is stable. It fails from 0.53.
constexpr float one_pass_courant = 0.4F;

/// Spray is held near the rest density: lower, and it would sink into the water before pushing back.
constexpr float least_density = 0.98F;

/// The kernel, the mirrors and gravity's mark on the density.
struct Fluid {
  const Packed* flow;  ///< velocities, with densities
  Walls walls;
  Vec3 density_gradient;  ///< of water at rest under this gravity
  float h;
  float inverse_reach = 1 / (2 * h);

  struct Other {
    Vec3 separation, velocity;
    float squared, density;
    float slope;  ///< the gradient of Wendland's C2 kernel is -slope times the separation, times a constant
  };

  /// In units of the sound speed squared. Water bears no tension, or it would clump and cling to its own reflection.
  CELLGLASS_HD static float pressure(float density) { return max(density, 1.0F) - 1; }

  /// Visits every neighbour, and its reflections and the particle's own in the walls nearby.
  /// A reflection is never nearer than its original, so the search has already found all that matter.
  template <class Neighbours, class Visit>
  CELLGLASS_HD void for_each(Index i, const Neighbours& neighbours, Visit visit) const {
    const Vec3 offset = neighbours.space.offset(neighbours.positions[i]);
    Vec3 from_image;
    unsigned near_walls = 0;
    for (int axis = 0; axis < 3; ++axis) {
      from_image[axis] = 2 * walls.from_nearer(axis, offset);
      if (walls.present[axis] && std::abs(from_image[axis]) < 4 * h) near_walls |= 1U << axis;
    }
    const auto meet = [&](Vec3 separation, Vec3 velocity, float squared, float density) {
      const float left = 1 - quick_root(squared) * inverse_reach;
      visit(Other{separation, velocity, squared, density, left * left * left});
    };
    const auto meet_reflections = [&](Vec3 separation, Packed other) {
      for (unsigned mirrors = near_walls; mirrors != 0; mirrors = (mirrors - 1) & near_walls) {
        Vec3 mirrored = separation;
        Vec3 velocity = other.vector;
        for (int axis = 0; axis < 3; ++axis) {
          if ((mirrors >> axis & 1) == 0) continue;
          mirrored[axis] = from_image[axis] - separation[axis];
          velocity[axis] = -velocity[axis];
        }
        const float squared = dot(mirrored, mirrored);
        if (!neighbours.cutoff.admits(squared)) continue;
        meet(mirrored, velocity, squared, other.scalar + dot(density_gradient, separation - mirrored));
      }
    };
    meet_reflections({}, load(flow + i));
    neighbours.for_each(i, [&](Index j, Vec3 separation, float squared) {
      const Packed other = load(flow + j);
      meet(separation, other.vector, squared, other.scalar);
      meet_reflections(separation, other);
    });
  }
};

/// "pack": a velocity and a density side by side, so that each neighbour costs one load and not two.
struct PackFlow {
  const Packed* velocities;
  const float* densities;
  Packed* flow;

  KernelInfo describe() const { return KernelInfo(StageRole::other).reads(velocities, densities).writes(flow); }
  CELLGLASS_HD void operator()(Index i) const {
    flow[i] = {load(velocities + i).vector, max(densities[i], least_density)};
  }
};

/// "interact": pressure and Monaghan's artificial viscosity give the force. The continuity equation advances the
/// density, with diffusion of the part that gravity does not explain (delta-SPH).
struct InteractWater {
  Fluid fluid;
  float* densities;
  float* new_densities;  ///< as they will be after another step, if they change as in this one
  Packed* forces;
  Obstacles obstacles;
  float gradient_scale, c, viscosity, dt;
  float softening = 0.01F * fluid.h * fluid.h;

  KernelInfo describe() const {
    return KernelInfo(StageRole::interact)
        .reads(fluid.flow)
        .writes(forces, new_densities)
        .within(float_tolerance)
        .updates(densities)
        .within(float_tolerance);
  }
  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const Packed own = load(fluid.flow + i);
    const float pressure = Fluid::pressure(own.scalar);
    const float drag = viscosity * fluid.h / c * own.scalar;
    Vec3 force;
    float spreading = 0;
    float excess = 0;
    fluid.for_each(i, neighbours, [&](const Fluid::Other& other) {
      const float parting = dot(own.vector - other.velocity, other.separation);
      const float push = (pressure + Fluid::pressure(other.density)) * reciprocal(other.density) -
                         drag * min(parting, 0.0F) * reciprocal(other.squared + softening);
      force += other.separation * (push * other.slope);
      spreading += other.slope * parting;
      excess += other.slope * (other.density - own.scalar + dot(fluid.density_gradient, other.separation));
    });
    forces[i] = {force * (gradient_scale * c * c / own.scalar) +
                 from_obstacles(neighbours.space, neighbours.positions[i], own.vector)};
    if (dt == 0) return;

    const float change = gradient_scale * (0.2F * fluid.h * c * excess - spreading) * dt;
    const float density = max(densities[i] + change, least_density);
    densities[i] = density;
    new_densities[i] = density + change;
  }

  /// A spring and a dashpot keep water out of them.
  CELLGLASS_HD Vec3 from_obstacles(const Space& space, const Position& position, Vec3 velocity) const {
    Vec3 force;
    for (int k = 0; k < obstacles.count; ++k) {
      const Surface surface = obstacles.shapes[k].nearest(space.offset(position), space.dimensions());
      if (surface.distance >= 0.5F) continue;
      force +=
          surface.normal * (c * c / 2 * (0.5F - surface.distance) - c / 2 * min(dot(velocity, surface.normal), 0.0F));
    }
    return force;
  }
};

/// "move": a kick and then a drift (symplectic Euler).
struct MoveWater {
  Motion motion;
  const Packed* forces;
  Carried<float> densities, new_densities;
  Vec3 gravity;
  float dt;

  KernelInfo describe() const {
    return motion.described(KernelInfo(StageRole::move)
                                .reads(forces, densities.current, new_densities.current)
                                .writes(densities.next, new_densities.next));
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    Packed velocity = motion.velocities.current[i];
    velocity.vector += (forces[i].vector + gravity) * dt;
    densities.next[i] = densities.current[i];
    new_densities.next[i] = new_densities.current[i];
    motion.drift(i, velocity, velocity.vector * dt, alarm);
  }
};

struct StartAtRest {
  Motion motion;
  float *densities, *new_densities;
  float surface, compression;

  CELLGLASS_HD void operator()(Index i) const {
    motion.velocities.current[i] = {{}, 1};
    densities[i] = 1 + compression * (surface - motion.space.offset(motion.positions.current[i]).y);
    new_densities[i] = densities[i];
  }
};

class Sph final : public Model {
 public:
  explicit Sph(const World& world)
      : Model(world),
        densities_(particles().carry<float>(
            "density", ColumnList{{"density", particles().box().dimensions == 3 ? "m/Δ³" : "m/Δ²"}})),
        new_densities_(particles().carry<float>("new density", ColumnList())),
        flow_(particles().annotate<Packed>("flow")),
        forces_(particles().derive<Packed>("force", ColumnList{ColumnInfo::vector_part("force", "m Δ/τ²")})) {
    declare_velocities(particles(), "Δ/τ");
    double surface = 0;
    for (const Vec3d& point : world.layout.points) {
      column_width_ = max(column_width_, point.x + 0.5);
      surface = max(surface, point.y + 0.5 - particles().box().origin.y);
    }
    const Motion motion(particles());
    launch(device(), {"velocities"}, particles().size(),
           StartAtRest{motion, densities_.current, new_densities_.current, static_cast<float>(surface),
                       max(-fluid().density_gradient.y, 0.0F)});
  }

  double cutoff() const override { return 2 * parameter("smoothing"); }

  void move() override {
    launch(device(), {"move", (Motion::bytes + sizeof(Packed) + 16) * particles().size()}, particles().size(),
           MoveWater{Motion(particles()), forces_, densities_, new_densities_, gravity_in(world()),
                     parameter<float>("timestep")});
  }

  /// The force needs every neighbour's new density. A short step does with the forecast, and a long one waits for them.
  void interact(const Search& search, float dt) override {
    if (dt == 0) return pass(search, densities_.current, 0);
    if (parameter("sound_speed") * dt <= one_pass_courant * parameter("smoothing"))
      return pass(search, new_densities_.current, dt);
    pass(search, densities_.current, dt);
    device().scoped("second", [&] { pass(search, densities_.current, 0); });
  }

  /// The front and the time are in Martin and Moyce's terms, for a column of width a against the left wall.
  std::vector<Reading> read(const Totals& totals, const Clock& clock) const override {
    return {{"front", "a", (totals.furthest_x + 0.5) / column_width_},
            {"scaled_time", "√(a/2g)", clock.time * std::sqrt(2 * length(gravity_in(world())) / column_width_)},
            {"kinetic_energy", "m Δ²/τ²", totals.kinetic / max<Index>(particles().size(), 1)}};
  }

  Radii radii() const override { return {0.6F}; }

 private:
  Fluid fluid() const {
    const auto c = parameter<float>("sound_speed");
    return {flow_, Walls(particles().box()), gravity_in(world()) / (c * c), parameter<float>("smoothing")};
  }

  void pass(const Search& search, const float* densities, float dt) {
    const double h = parameter("smoothing");
    const double peak = particles().box().dimensions == 2 ? 7 / (4 * h * h) : 21 / (16 * h * h * h);
    launch(device(), {"pack", (2 * sizeof(Packed) + 4) * particles().size()}, particles().size(),
           PackFlow{particles().find<Packed>("velocity"), densities, flow_});
    launch_over_neighbours(
        search, "interact", 2 * sizeof(Packed) + 12,
        InteractWater{fluid(), densities_.current, new_densities_.current, forces_, obstacles_in(world()),
                      static_cast<float>(5 * peak / (std::numbers::pi * h * h)), parameter<float>("sound_speed"),
                      parameter<float>("viscosity"), dt});
  }

  Carried<float> densities_, new_densities_;
  Packed* flow_;
  Packed* forces_;
  double column_width_ = 1;
};

void declare(Settings& settings) {
  declare_population(settings, 5000);
  settings.declare({.name = "smoothing",
                    .unit = "Δ",
                    .help = "The smoothing length h, in particle spacings. The cutoff is twice this.",
                    .value = 1.5,
                    .allowed = {1, 3},
                    .slider = {1.1, 2}});
  settings.declare(
      {.name = "sound_speed",
       .unit = "Δ/τ",
       .help = "At ten times the fastest flow, density varies by about 1%. Raising it needs a shorter step.",
       .value = 12,
       .allowed = {1, 1000},
       .slider = {4, 30}});
  settings.declare({.name = "viscosity",
                    .help = "Monaghan's artificial viscosity, which damps particles that approach each other.",
                    .value = 0.03,
                    .allowed = {0, 2},
                    .slider = {0, 0.5}});
  declare_gravity(settings);
  declare_timestep(settings, 0.04);
}

Layout lay_out(const Recipe& recipe) { return fill_regions(recipe, recipe.settings.get<Index>("particles")); }

}  // namespace

ModelType sph_model() { return {"sph", "Δ", "τ", 0, true, declare, lay_out, make_model<Sph>, Body::water}; }

}  // namespace cellglass
