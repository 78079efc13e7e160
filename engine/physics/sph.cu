// Water, by weakly compressible smoothed-particle hydrodynamics. Lengths are in particle spacings, so a particle's
// mass and the density at rest are both 1. Walls are mirrors, which makes them free-slip and needs no wall particles.
#include <numbers>

#include "engine/physics/motion.hpp"
#include "engine/search/neighbour_pass.hpp"

namespace cellglass {
namespace {

/// What the two passes share: the kernel, the equation of state and the mirrors.
struct Fluid {
  const Packed* velocities;
  Walls walls;
  Vec3 density_gradient;  ///< of water at rest under this gravity
  float h;
  float gradient_scale;
  float sound_speed;

  struct Other {
    Vec3 separation, velocity;
    float squared, density;
    float slope;  ///< the gradient of Wendland's C2 kernel is -slope times the separation
  };

  /// Water bears no tension, or it would clump and cling to its own reflection.
  CELLGLASS_HD float pressure(float density) const { return sound_speed * sound_speed * greater(density - 1, 0.0F); }

  /// Visits every neighbour, and its reflections and the particle's own in the walls nearby.
  /// A reflection is never nearer than its original, so the search has already found all that matter.
  template <class Neighbours, class Visit>
  CELLGLASS_HD void for_each(Index i, const Neighbours& neighbours, const float* densities, Visit visit) const {
    const Vec3 offset = neighbours.space.offset(neighbours.positions[i]);
    Vec3 from_wall;
    unsigned near_walls = 0;
    for (int axis = 0; axis < 3; ++axis) {
      from_wall[axis] = walls.from_nearer(axis, offset);
      if (walls.present[axis] && std::abs(from_wall[axis]) < 2 * h) near_walls |= 1U << axis;
    }
    const float inverse_reach = 1 / (2 * h);
    const auto meet = [&](Vec3 separation, Vec3 velocity, float squared, float density) {
      const float left = 1 - quick_root(squared) * inverse_reach;
      if (left > 0) visit(Other{separation, velocity, squared, density, gradient_scale * left * left * left});
    };
    const auto meet_reflections = [&](Vec3 separation, Vec3 velocity, float density) {
      for (unsigned mirrors = near_walls; mirrors != 0; mirrors = (mirrors - 1) & near_walls) {
        Vec3 mirrored = separation;
        Vec3 mirrored_velocity = velocity;
        for (int axis = 0; axis < 3; ++axis) {
          if ((mirrors >> axis & 1) == 0) continue;
          mirrored[axis] = 2 * from_wall[axis] - separation[axis];
          mirrored_velocity[axis] = -velocity[axis];
        }
        meet(mirrored, mirrored_velocity, dot(mirrored, mirrored),
             density + dot(density_gradient, separation - mirrored));
      }
    };
    meet_reflections({}, velocities[i].vector, densities[i]);
    neighbours.for_each(i, [&](Index j, Vec3 separation, float squared) {
      const Packed velocity = velocities[j];
      meet(separation, velocity.vector, squared, densities[j]);
      meet_reflections(separation, velocity.vector, densities[j]);
    });
  }
};

/// "density": the continuity equation, with diffusion of the part that gravity does not explain (delta-SPH).
struct AdvanceDensity {
  Fluid fluid;
  const float* before;
  float* after;
  float dt;

  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const Vec3 velocity = fluid.velocities[i].vector;
    const float density = before[i];
    const float diffusion = 0.2F * fluid.h * fluid.sound_speed;
    float rate = 0;
    fluid.for_each(i, neighbours, before, [&](const Fluid::Other& other) {
      const float excess = other.density - density + dot(fluid.density_gradient, other.separation);
      rate += other.slope * (diffusion * excess - dot(velocity - other.velocity, other.separation));
    });
    // Spray is held near the rest density: lower, and it would sink into the water before pushing back.
    after[i] = greater(density + rate * dt, 0.98F);
  }
};

/// "interact": pressure, Monaghan's artificial viscosity, and a spring that keeps water out of obstacles.
struct InteractWater {
  Fluid fluid;
  const float* densities;
  Packed* forces;
  Obstacles obstacles;
  float viscosity;

  template <class Neighbours>
  CELLGLASS_HD void operator()(Index i, const Neighbours& neighbours) const {
    const Vec3 velocity = fluid.velocities[i].vector;
    const float density = densities[i];
    const float pressure = fluid.pressure(density);
    const float drag = viscosity * fluid.h * fluid.sound_speed;
    Vec3 force;
    fluid.for_each(i, neighbours, densities, [&](const Fluid::Other& other) {
      const float closing = greater(-dot(velocity - other.velocity, other.separation), 0.0F);
      const float push = (pressure + fluid.pressure(other.density)) * reciprocal(density * other.density) +
                         drag * closing * reciprocal(other.squared + 0.01F * fluid.h * fluid.h);
      force += other.separation * (push * other.slope);
    });
    const Vec3 offset = neighbours.space.offset(neighbours.positions[i]);
    for (int k = 0; k < obstacles.count; ++k) {
      const Surface surface = obstacles.shapes[k].nearest(offset, neighbours.space.dimensions());
      if (surface.distance >= 0.5F) continue;
      const float c = fluid.sound_speed;
      force += surface.normal *
               (c * c / 2 * (0.5F - surface.distance) - c / 2 * lesser(dot(velocity, surface.normal), 0.0F));
    }
    forces[i] = {force};
  }
};

/// "move": a kick and then a drift (symplectic Euler).
struct MoveWater {
  Motion motion;
  const Packed* forces;
  const float* densities;
  float* staged_densities;
  Vec3 gravity;
  float dt;

  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    Packed velocity = motion.velocities.current[i];
    velocity.vector += (forces[i].vector + gravity) * dt;
    staged_densities[i] = densities[i];
    motion.drift(i, velocity, velocity.vector * dt, alarm);
  }
};

struct StartAtRest {
  Motion motion;
  float* densities;
  float surface, compression;

  CELLGLASS_HD void operator()(Index i) const {
    motion.velocities.current[i] = {{}, 1};
    densities[i] = 1 + compression * (surface - motion.space.offset(motion.positions.current[i]).y);
  }
};

/// "keep density": the new densities replace the old once every particle has read them.
struct KeepDensity {
  const float* from;
  float* to;
  CELLGLASS_HD void operator()(Index i) const { to[i] = from[i]; }
};

class Sph final : public Model {
 public:
  explicit Sph(const World& world)
      : Model(world),
        densities_(particles().carry<float>("density")),
        new_densities_(particles().derive<float>("new density")),
        forces_(particles().derive<Packed>("force")) {
    double surface = 0;
    for (const Vec3d& point : world.layout.points) {
      column_width_ = greater(column_width_, point.x + 0.5);
      surface = greater(surface, point.y + 0.5 - particles().box().origin.y);
    }
    const Motion motion(particles());
    launch(device(), {"velocities"}, particles().size(),
           StartAtRest{motion, densities_.current, static_cast<float>(surface),
                       greater(-fluid().density_gradient.y, 0.0F)});
  }

  double cutoff() const override { return 2 * parameter("smoothing"); }

  void move() override {
    launch(device(), {"move", (Motion::bytes + sizeof(Packed) + 8) * particles().size()}, particles().size(),
           MoveWater{Motion(particles()), forces_, densities_.current, densities_.staged, gravity_in(world()),
                     parameter<float>("timestep")});
  }

  void interact(const Search& search, float dt) override {
    const Index count = particles().size();
    if (dt != 0) {
      launch_over_neighbours(search, "density", sizeof(Packed) + 8,
                             AdvanceDensity{fluid(), densities_.current, new_densities_, dt});
      launch(device(), {"keep density", std::size_t{8} * count}, count,
             KeepDensity{new_densities_, densities_.current});
    }
    launch_over_neighbours(
        search, "interact", 2 * sizeof(Packed) + 4,
        InteractWater{fluid(), densities_.current, forces_, obstacles_in(world()), parameter<float>("viscosity")});
  }

  /// The front and the time are in Martin and Moyce's terms, for a column of width a against the left wall.
  std::vector<Reading> read(const Totals& totals, const Clock& clock) const override {
    return {{"front", "a", (totals.furthest_x + 0.5) / column_width_},
            {"scaled_time", "√(a/2g)", clock.time * std::sqrt(2 * length(gravity_in(world())) / column_width_)},
            {"kinetic_energy", "m Δ²/τ²", totals.kinetic / greater<Index>(particles().size(), 1)}};
  }

  Radii radii() const override { return {0.6F}; }

 private:
  Fluid fluid() const {
    const double h = parameter("smoothing");
    const double peak = particles().box().dimensions == 2 ? 7 / (4 * h * h) : 21 / (16 * h * h * h);
    const auto c = parameter<float>("sound_speed");
    return {particles().find<Packed>("velocity"),
            Walls(particles().box()),
            gravity_in(world()) / (c * c),
            static_cast<float>(h),
            static_cast<float>(5 * peak / (std::numbers::pi * h * h)),
            c};
  }

  Carried<float> densities_;
  float* new_densities_;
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

ModelType sph_model() { return {"sph", "Δ", "τ", 60, true, declare, lay_out, make_model<Sph>}; }

}  // namespace cellglass
