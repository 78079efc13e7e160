// cellglass inspect: neighbour statistics of a particle file.
#include "app/cli/output.hpp"
#include "engine/io/export.hpp"
#include "engine/physics/lennard_jones.hpp"
#include "engine/simulation.hpp"

namespace cellglass {

void inspect(const Arguments& arguments) {
  if (!arguments.pairs.empty()) check_writable(arguments.pairs, arguments.overwrite());
  check_all_differ({arguments.pairs, arguments.exported});
  std::optional<ParticleWriter> writer;
  if (!arguments.exported.empty()) writer.emplace(arguments.exported, arguments.overwrite());
  Simulation simulation(scene_from(arguments, ProgressLine().of("reading")).recipe, arguments.device);
  const Search& search = simulation.search();
  const Index count = simulation.particles().size();
  tell_of_fallback(simulation.device().fallback_reason());
  tell_of_resolution(simulation.particles().box(), search.options().cutoff);

  const Totals totals = arguments.lennard_jones ? lennard_jones_totals(search) : simulation.totals();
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
  if (!arguments.pairs.empty())
    write_pairs(arguments.pairs, search.pairs(), arguments.overwrite(), ProgressLine().of("writing"));
  if (writer) {
    writer->add({simulation.particles(), {}}, ProgressLine().of("writing"));
    writer->commit();
  }
  print_result(arguments, result);
}

}  // namespace cellglass
