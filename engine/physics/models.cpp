// The list of models, and the parameters they share.
#include <array>
#include <numbers>

#include "engine/core/errors.hpp"
#include "engine/core/registered.hpp"
#include "engine/core/text.hpp"
#include "engine/physics/model.hpp"
#include "engine/search/search.hpp"
#include "engine/space/partition.hpp"

namespace cellglass {

std::span<const ModelType> model_types() {
  static const std::array types{
      CELLGLASS_REGISTERED(ModelType, lennard_jones_model), CELLGLASS_REGISTERED(ModelType, grains_model),
      CELLGLASS_REGISTERED(ModelType, sph_model),           CELLGLASS_REGISTERED(ModelType, flock_model),
      CELLGLASS_REGISTERED(ModelType, still_model),         CELLGLASS_REGISTERED(ModelType, mixture_model),
  };
  return types;
}

const ModelType& model_type(std::string_view name) {
  std::vector<std::string> names;
  for (const ModelType& type : model_types()) {
    if (name == type.name) return type;
    names.emplace_back(type.name);
  }
  throw InputError(unknown_name("model", name, names));
}

const ModelType& Recipe::type() const { return outside_model ? *outside_model : model_type(model); }

ModelProbe::ModelProbe(const Recipe& recipe)
    : layout_{.box = Box::with(Boundary::periodic, {100, 100, recipe.box.dimensions == 3 ? 100.0 : 0})},
      particles_(device_, layout_.box, 0) {
  const Buffer<Clock> clock(device_, "flags", 1);
  recipe.type().make({particles_, recipe.settings, layout_, clock.data()});
  declare_tallies(particles_);
  if (!recipe.data_of_points()) return;
  // A model may deal out species to a file that has none.
  const bool has_own = recipe.data->species.empty() && particles_.data();
  ParticleData names{.species = has_own ? particles_.data()->species : recipe.data->species};
  for (const DataColumn& column : recipe.data->columns)
    names.columns.push_back({column.name, column.heading, column.components, column.is_integer});
  particles_.attach(std::make_shared<const ParticleData>(std::move(names)));
}

std::size_t ModelProbe::attribute_bytes() const {
  std::size_t bytes = 0;
  for (const ArrayInfo& array : particles_.arrays()) bytes += array.width;
  return bytes;
}

void add_structure(Recipe& recipe, const StructureType& type) {
  Parameter& parameter = recipe.settings.at("structure");
  if (!parameter.offer(type.name))
    throw InputError(std::string("there is already a structure called '") + type.name + "'");
  recipe.structures.push_back(type);
}

Recipe default_recipe(std::string_view model) {
  Recipe recipe = default_recipe(model_type(model));
  recipe.outside_model.reset();
  return recipe;
}

Recipe default_recipe(const ModelType& type) {
  Recipe recipe{.model = type.name, .outside_model = std::make_shared<const ModelType>(type)};
  type.declare(recipe.settings);
  declare_search_parameters(recipe.settings);
  recipe.settings.declare(
      {.name = "ranks",
       .help = "Work out, in every step, how this many processes would share the particles. 1 is off.",
       .group = Parameter::Group::partition,
       .kind = Parameter::Kind::integer,
       .value = 1,
       .allowed = {1, most_ranks}});
  recipe.settings.declare(
      {.name = "split",
       .help = "Cut the Hilbert curve into equal lengths, or into equal loads by a histogram of keys.",
       .group = Parameter::Group::partition,
       .kind = Parameter::Kind::choice,
       .value = static_cast<double>(Split::balanced),
       .choices = {"even", "balanced"}});
  return recipe;
}

void declare_population(Settings& settings, double particles) {
  settings.declare({.name = "particles",
                    .help = "How many particles there are. The box grows to hold them.",
                    .group = Parameter::Group::scene,
                    .kind = Parameter::Kind::integer,
                    .value = particles,
                    .allowed = {0, most_particles},
                    .slider = {256, 16'384'000},
                    .restarts = true});
  settings.declare({.name = "seed",
                    .help = "Chooses every random number.",
                    .group = Parameter::Group::scene,
                    .kind = Parameter::Kind::integer,
                    .value = 1,
                    .allowed = {0, 0x1p53},
                    .slider = {0, 50},
                    .restarts = true});
}

void declare_timestep(Settings& settings, double timestep) {
  settings.declare({.name = "timestep",
                    .unit = "τ",
                    .help = "The time that one step covers. Too long a step blows the simulation up.",
                    .value = timestep,
                    .allowed = {1e-7, 10},
                    .slider = {timestep / 10, timestep * 10}});
}

void declare_gravity(Settings& settings) {
  settings.declare({.name = "gravity",
                    .unit = "g",
                    .help = "The strength of gravity. At 1, a fall from the top of the box ends at a speed of 1.41.",
                    .value = 1,
                    .allowed = {0, 100},
                    .slider = {0, 2}});
  settings.declare({.name = "gravity_angle",
                    .unit = "°",
                    .help = "Turns gravity from straight down towards +x. At 180 the scene is upside down.",
                    .allowed = {-180, 180},
                    .former_name = "tilt"});
}

Vec3 gravity_in(const World& world) {
  const double angle = world.settings.get("gravity_angle") * std::numbers::pi / 180;
  const double strength = world.settings.get("gravity") / world.layout.box.lengths.y;
  return (Vec3d{std::sin(angle), -std::cos(angle), 0} * strength).as<float>();
}

}  // namespace cellglass
