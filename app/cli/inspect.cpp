// cellglass inspect: neighbour statistics of a particle file.
#include <format>
#include <iostream>

#include "app/cli/asked_query.hpp"
#include "app/cli/file_frames.hpp"
#include "app/cli/inspect_query.hpp"
#include "app/cli/numbers.hpp"
#include "app/cli/structure_report.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/io/export.hpp"
#include "engine/io/outputs.hpp"
#include "engine/io/pair_table.hpp"
#include "engine/physics/lennard_jones.hpp"
#include "engine/simulation.hpp"

namespace cellglass {
namespace {

void write_asked_pairs(const Arguments& arguments, const Simulation& simulation, const Rounding& rounding) {
  if (arguments.pairs.empty()) return;
  std::vector<Pair> pairs = rounding.corrected(simulation.search().pairs());
  ByteWriter file = open_output(arguments.pairs, arguments);
  if (format_extension(file.path()) != ".npz") return write_pairs(std::move(file), pairs, ProgressLine().of("writing"));
  const Recipe& recipe = simulation.recipe();
  write_pair_table(std::move(file), PairTable::of(std::move(pairs), *recipe.points, Lattice(recipe.box)));
}

void write_asked_particles(const Arguments& arguments, const Simulation& simulation, double bond_length) {
  if (arguments.exported.empty()) return;
  ParticleWriter writer(open_output(arguments.exported, arguments));
  writer.add({simulation.search(), {}, simulation.recipe(), arguments.measures, bond_length},
             ProgressLine().of("writing"));
  writer.commit();
}

struct FrameRange {
  std::size_t first = 0, end = SIZE_MAX, step = 1;
};

FrameRange parse_frame_range(std::string_view text) {
  const auto colons = std::ranges::count(text, ':');
  if (colons != 1 && colons != 2)
    throw InputError(std::format("--frame-range takes A:B or A:B:STEP, not '{:.40}'", text));
  FrameRange range;
  for (std::size_t* part : {&range.first, &range.end, &range.step}) {
    const std::string_view word = text.substr(0, text.find(':'));
    if (!trimmed(word).empty())
      *part = static_cast<std::size_t>(
          typed_number("--frame-range", word, true, Range{part == &range.first ? 0.0 : 1.0, 1e12}));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  if (range.first >= range.end) throw InputError("--frame-range A:B holds frames A to B - 1, so B must be above A");
  return range;
}

/// Of one frame, whose particles and pairs it also writes.
Json inspect_frame(const Arguments& arguments, Simulation& simulation, double bond_length) {
  const Search& search = simulation.search();
  const Index count = simulation.particles().size();
  tell_of_fallback(simulation.device().fallback_reason());
  const Rounding rounding(search, *simulation.recipe().points);
  if (arguments.lennard_jones || !arguments.exported.empty() || !arguments.rdf.empty() || !arguments.measures.empty())
    rounding.check();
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
  report_species(result, search, rounding);
  report_measures(result, search, arguments.measures, bond_length);
  attempt_each({[&] { write_asked_pairs(arguments, simulation, rounding); },
                [&] { write_asked_particles(arguments, simulation, bond_length); }});
  return result;
}

/// From the range's first frame, which the simulation is at.
void average_over(const FrameRange& range, FileFrames& frames, std::unique_ptr<Simulation>& simulation,
                  const Arguments& arguments, ExactPairDistribution& distribution, Json& result) {
  auto pairs = result["pairs"].get<double>();
  std::size_t count = 1;
  ProgressLine progress;
  for (std::size_t frame = range.first + range.step; frame < std::min(range.end, frames.size());
       frame += range.step, ++count) {
    progress.show(std::format("frame {}", frame));
    frames.go_to(frame, simulation, arguments.device);
    const Rounding rounding(simulation->search(), *simulation->recipe().points);
    pairs += static_cast<double>(rounding.corrected(simulation->totals()).neighbours) / 2;
    if (arguments.rdf.empty()) continue;
    rounding.check();
    distribution.add(simulation->search());
  }
  result["frames"] = count;
  result["mean_pairs"] = pairs / static_cast<double>(count);
}

/// Whether 32-bit positions would be so coarse that a simulation's search had many pairs to put right.
bool needs_float64(const Arguments& arguments, const Recipe& recipe) {
  if (!arguments.exported.empty() || !arguments.rdf.empty() || !arguments.measures.empty()) return false;
  const double cutoff = arguments.cutoff.value_or(0);
  return worst_rounding(recipe.box.enclosing(*recipe.points, cutoff)) > 0.25 * cutoff;
}

void check_suits_query(const Arguments& arguments, const Recipe& recipe) {
  const bool has_clusters =
      std::ranges::any_of(arguments.measures, [](auto& name) { return name.starts_with("cluster"); });
  if (arguments.names_a_query() &&
      (!arguments.exported.empty() || !arguments.rdf.empty() || !arguments.measures.empty() || arguments.lennard_jones))
    throw InputError("--export, --lj, --measure and --rdf cannot go with --queries, --nearest or --radii");
  if (arguments.nearest && !arguments.frame_range.empty()) throw InputError("--nearest is of one frame");
  if (!arguments.exported.empty() || has_clusters) {
    throw InputError(std::format("--export and clusters need a cutoff within half the periodic box, which is {:.10g}",
                                 recipe.box.largest_cutoff()));
  }
}

/// g(r) and the measures are the same in a supercell, where a simulation's search can find them.
Json inspect_frames_by_query(const Arguments& arguments, const Scene& scene, const std::optional<FrameRange>& range,
                             ExactPairDistribution& distribution) {
  Recipe recipe = scene.recipe;
  check_suits_query(arguments, recipe);
  Json result = inspect_by_query(arguments, recipe);
  if (!arguments.rdf.empty() || !arguments.measures.empty()) {
    const Simulation crystal(supercell_of(recipe), arguments.device);
    check_measures(arguments, crystal.particles());
    report_measures(result, crystal.search(), arguments.measures, bond_length_in(scene.display, recipe));
    if (!arguments.rdf.empty()) distribution.add(crystal.search());
  }
  if (!range) return result;

  const FileFrames frames(*scene.file);
  auto pairs = result["pairs"].get<double>();
  std::size_t count = 1;
  for (std::size_t frame = range->first + range->step; frame < std::min(range->end, frames.size());
       frame += range->step, ++count) {
    frames.put_in(recipe, frame);
    pairs += inspect_by_query(arguments, recipe)["pairs"].get<double>();
    if (!arguments.rdf.empty()) distribution.add(Simulation(supercell_of(recipe), arguments.device).search());
  }
  result["frames"] = count;
  result["mean_pairs"] = pairs / static_cast<double>(count);
  return result;
}

Json inspect_frames(const Arguments& arguments, const Scene& scene, const std::optional<FrameRange>& range,
                    ExactPairDistribution& distribution) {
  auto simulation = std::make_unique<Simulation>(scene.recipe, arguments.device);
  check_measures(arguments, simulation->particles());
  const double bond_length = bond_length_in(scene.display, scene.recipe);
  simulation->particles().box().check_cutoff(bond_length);
  if (!arguments.rdf.empty()) distribution.add(simulation->search());
  Json result = inspect_frame(arguments, *simulation, bond_length);
  if (range) {
    FileFrames frames(*scene.file);
    average_over(*range, frames, simulation, arguments, distribution, result);
  }
  return result;
}

}  // namespace

void inspect(const Arguments& given) {
  if (!given.cutoff && !given.nearest && given.radii.empty())
    throw InputError("--cutoff is required, unless there is --nearest or --radii");
  Arguments arguments = given;
  const auto range = given.frame_range.empty() ? std::nullopt : std::optional(parse_frame_range(given.frame_range));
  if (range) arguments.frame = range->first;
  if (range && !(arguments.pairs.empty() && arguments.exported.empty()))
    throw InputError(
        "--pairs and --export are of one frame; 'simulate FILE --export F --every K' converts a trajectory");
  check_outputs(arguments);
  const Scene scene = scene_from(arguments, ProgressLine().of("reading"));
  check_outputs(arguments, scene);
  ExactPairDistribution distribution(arguments.rdf_bins);
  const bool by_query = needs_query(arguments, scene.recipe.box) || needs_float64(arguments, scene.recipe);
  const Json result = (by_query ? inspect_frames_by_query : inspect_frames)(arguments, scene, range, distribution);
  if (!arguments.rdf.empty())
    write_pair_distribution(open_output(arguments.rdf, arguments), distribution, arguments.rdf_bins);
  print_result(arguments, result);
}

}  // namespace cellglass
