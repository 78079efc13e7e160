// Particles from a file. Nothing moves them, but every step rebuilds the structure and counts their neighbours.
#include "engine/core/errors.hpp"
#include "engine/physics/model.hpp"
#include "engine/search/search.hpp"

namespace cellglass {
namespace {

class Still final : public Model {
 public:
  using Model::Model;

  double timestep() const override { return 0; }
  void move() override { particles().copy_to_next(); }
  void interact(const Search& search, float /*dt*/) override { search.count_neighbours("interact"); }
  std::vector<Reading> read(const Totals& /*totals*/, const Clock& /*clock*/) const override { return {}; }
  Radii radii() const override { return {parameter<float>("radius")}; }
};

void declare(Settings& settings) {
  settings.declare({.name = "cutoff",
                    .help = "Particles closer than this are neighbours. It is in the file's unit of length.",
                    .value = 1,
                    .allowed = {1e-15, 1e15}});
  settings.declare(
      {.name = "radius", .help = "How large the particles are drawn.", .value = 0.5, .allowed = {1e-20, 1e15}});
}

Layout lay_out(const Recipe& recipe) {
  if (!recipe.points) throw InputError("the model 'still' is for particle files, and has no particles of its own");
  return {.box = recipe.box.enclosing(*recipe.points, recipe.settings.get("cutoff") / 4), .points = *recipe.points};
}

}  // namespace

ModelType still_model() { return {"still", "", "", 0, false, declare, lay_out, make_model<Still>}; }

}  // namespace cellglass
