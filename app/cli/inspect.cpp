// cellglass inspect: neighbour statistics of a particle file.
#include <iostream>

#include "app/cli/output.hpp"
#include "engine/analysis/rounding.hpp"
#include "engine/io/export.hpp"
#include "engine/io/outputs.hpp"
#include "engine/physics/lennard_jones.hpp"
#include "engine/simulation.hpp"

namespace cellglass {
namespace {

void write_asked_pairs(const Arguments& arguments, const Search& search, const Rounding& rounding) {
  if (arguments.pairs.empty()) return;
  write_pairs(open_output(arguments.pairs, arguments), rounding.corrected(search.pairs()),
              ProgressLine().of("writing"));
}

void write_asked_particles(const Arguments& arguments, const Simulation& simulation) {
  if (arguments.exported.empty()) return;
  ParticleWriter writer(open_output(arguments.exported, arguments));
  writer.add({simulation.particles(), {}}, ProgressLine().of("writing"));
  writer.commit();
}

}  // namespace

void inspect(const Arguments& arguments) {
  check_outputs(arguments);
  Simulation simulation(scene_from(arguments, ProgressLine().of("reading")).recipe, arguments.device);
  const Search& search = simulation.search();
  const Index count = simulation.particles().size();
  tell_of_fallback(simulation.device().fallback_reason());
  const Rounding rounding(search, *simulation.recipe().points);
  if (arguments.lennard_jones || !arguments.exported.empty()) rounding.check();
  if (rounding.changes_pairs()) {
    std::cerr << "warning: " << rounding.cause() << "; they were put right in float64\n";
  } else {
    tell_of_resolution(simulation.particles().box(), search.options().cutoff);
  }

  const Totals totals =
      rounding.corrected(arguments.lennard_jones ? lennard_jones_totals(search) : simulation.totals());
  Json result{{"particles", count},
              {"pairs", totals.neighbours / 2},
              {"neighbours",
               {{"min", count > 0 ? totals.fewest_neighbours : 0},
                {"mean", static_cast<double>(totals.neighbours) / std::max(count, 1U)},
                {"max", totals.most_neighbours}}},
              {"structure", search.structure_name()},
              {"backend", simulation.device().backend_name()}};
  if (arguments.lennard_jones) {
    if (!std::isfinite(totals.potential + totals.virial))
      throw InputError("the Lennard-Jones energy is infinite: two particles are in the same place, or nearly");
    result["lj"] = {{"energy", totals.potential}, {"virial", totals.virial}};
  }
  attempt_each(
      {[&] { write_asked_pairs(arguments, search, rounding); }, [&] { write_asked_particles(arguments, simulation); }});
  print_result(arguments, result);
}

}  // namespace cellglass
