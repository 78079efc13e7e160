// What a kind of physics must supply. A model is one file, registered in models.cpp.
#pragma once

#include "engine/physics/clock.hpp"
#include "engine/physics/recipe.hpp"
#include "engine/physics/totals.hpp"
#include "engine/search/skin_watch.hpp"

namespace cellglass {

class Search;

/// A quantity worth plotting against time.
struct Reading {
  const char* key;  ///< as in JSON and CSV
  const char* unit;
  double value;
};

/// The most species that a model tells apart.
inline constexpr int most_model_species = 4;

/// One radius for all, one for each species, or a column of them.
struct Radii {
  float common = 0.5F;
  const Packed* each = nullptr;  ///< deprecated: declare a column "radius"
  ColumnView column;
  ColumnView species;
  float of_species[most_model_species] = {};

  CELLGLASS_HD float operator[](Index i) const {
    if (species) {
      const int own = species.at<int>(i);
      return own == 0 ? of_species[0] : own == 1 ? of_species[1] : own == 2 ? of_species[2] : of_species[3];
    }
    return column ? column.at(i) : each != nullptr ? each[i].scalar : common;
  }
};

/// What a model works on. All of it outlives the model.
struct World {
  Particles& particles;
  const Settings& settings;
  const Layout& layout;  ///< as at the start; its points are there only while the model is being constructed
  const Clock* clock;
};

/// What Model::interact_and_move must see to, which launch_unobserved() does for it.
struct UnobservedStep {
  PassWatch watch;
  Clock* clock;  ///< to advance, between the two; null if that has been queued already
  double dt;
};

/// The constructor declares the attributes and gives them their first values, even for no particles. The other
/// functions read the parameters afresh, and are called again whenever one changes.
class Model {
 public:
  explicit Model(const World& world) : world_(world) {}
  virtual ~Model() = default;

  virtual double cutoff() const { return parameter("cutoff"); }
  virtual double timestep() const { return parameter("timestep"); }

  /// Queues the move, which must write the next copy of everything carried, and change nothing else.
  virtual void move() = 0;
  /// Queues the neighbour passes. With a `dt` of 0 they refresh the forces, and no time passes.
  virtual void interact(const Search& search, float dt) = 0;

  /// A model may offer to do interact() and the next move() in one, leaving out whatever only an observer would want.
  /// Between calls the two copies of the particles may be exchanged, so it must look them up afresh.
  virtual bool can_interact_and_move() const { return false; }
  virtual void interact_and_move(const Search& /*search*/, UnobservedStep /*step*/) {}

  /// Whether the present state can survive this change. If not, the scene begins again.
  virtual bool can_follow(std::string_view /*name*/, double /*value*/) const { return true; }
  /// Acts on the present state after a parameter has changed.
  virtual void follow(std::string_view /*name*/) {}

  virtual std::vector<Reading> read(const Totals& totals, const Clock& clock) const = 0;
  virtual Radii radii() const { return {.column = particles().column("radius")}; }
  /// A brisk speed for these particles, which scales what the mouse does to them.
  virtual float typical_speed() const { return 1; }

 protected:
  template <class T = double>
  T parameter(std::string_view name) const {
    return world_.settings.get<T>(name);
  }
  const World& world() const { return world_; }
  Particles& particles() const { return world_.particles; }
  Device& device() const { return world_.particles.device(); }
  Space space() const { return Space(world_.particles.box()); }

 private:
  World world_;
};

/// What a model's particles look like.
enum class Body : std::uint8_t { spheres, water, birds };

struct ModelType {
  const char* name;
  const char* length_unit;
  const char* time_unit;
  std::size_t bytes_per_particle;  ///< of any memory that it takes besides its attributes
  bool has_obstacles;
  void (*declare)(Settings&);
  Layout (*lay_out)(const Recipe&);
  std::unique_ptr<Model> (*make)(const World&);
  Body body = Body::spheres;
};

template <class Concrete>
std::unique_ptr<Model> make_model(const World& world) {
  return std::make_unique<Concrete>(world);
}

std::span<const ModelType> model_types();
/// Throws InputError for an unknown name.
const ModelType& model_type(std::string_view name);

/// A recipe with every parameter of the model, the search and the partition at its default.
Recipe default_recipe(std::string_view model);
/// The same for a model from outside the engine.
Recipe default_recipe(const ModelType& type);
/// Adds a structure from outside the engine to the choices of the parameter `structure`. Throws InputError if its name
/// is taken.
void add_structure(Recipe& recipe, const StructureType& type);

/// The recipe's model with no particles, on the CPU, to learn what it declares before any memory is spent.
class ModelProbe {
 public:
  explicit ModelProbe(const Recipe& recipe);

  const Particles& particles() const { return particles_; }
  /// For one particle, with its position.
  std::size_t attribute_bytes() const;

 private:
  Device device_{{.backend = BackendChoice::cpu, .threads = 1}};
  Layout layout_;
  Particles particles_;
};

/// Parameters that several models declare alike.
void declare_population(Settings& settings, double particles);
void declare_timestep(Settings& settings, double timestep);
void declare_gravity(Settings& settings);
/// The acceleration for declare_gravity's parameters. It falls as the box grows, so speeds are the same at any size.
Vec3 gravity_in(const World& world);

}  // namespace cellglass
