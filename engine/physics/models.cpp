// The list of models, and the parameters they share.
#include <array>
#include <numbers>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/physics/model.hpp"
#include "engine/search/options.hpp"
#include "engine/space/partition.hpp"

namespace cellglass {

ModelType lennard_jones_model(), grains_model(), sph_model(), flock_model(), still_model();

std::span<const ModelType> model_types() {
  static const std::array types{lennard_jones_model(), grains_model(), sph_model(), flock_model(), still_model()};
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

Recipe default_recipe(std::string_view model) {
  Recipe recipe{.model = std::string(model)};
  model_type(model).declare(recipe.settings);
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
