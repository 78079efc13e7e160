// cellglass inspect: neighbour statistics of a particle file.
#include <format>
#include <iostream>

#include "app/cli/file_frames.hpp"
#include "app/cli/numbers.hpp"
#include "app/cli/structure_report.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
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
  attempt_each({[&] { write_asked_pairs(arguments, search, rounding); },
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

}  // namespace

void inspect(const Arguments& given) {
  Arguments arguments = given;
  const auto range = given.frame_range.empty() ? std::nullopt : std::optional(parse_frame_range(given.frame_range));
  if (range) arguments.frame = range->first;
  if (range && !(arguments.pairs.empty() && arguments.exported.empty()))
    throw InputError(
        "--pairs and --export are of one frame; 'simulate FILE --export F --every K' converts a trajectory");
  check_outputs(arguments);
  const Scene scene = scene_from(arguments, ProgressLine().of("reading"));
  check_outputs(arguments, scene);
  auto simulation = std::make_unique<Simulation>(scene.recipe, arguments.device);
  check_measures(arguments, simulation->particles());
  const double bond_length = bond_length_in(scene.display, scene.recipe);
  simulation->particles().box().check_cutoff(bond_length);

  ExactPairDistribution distribution(arguments.rdf_bins);
  if (!arguments.rdf.empty()) distribution.add(simulation->search());
  Json result = inspect_frame(arguments, *simulation, bond_length);
  if (range) {
    FileFrames frames(*scene.file);
    average_over(*range, frames, simulation, arguments, distribution, result);
  }
  if (!arguments.rdf.empty())
    write_pair_distribution(open_output(arguments.rdf, arguments), distribution, arguments.rdf_bins);
  print_result(arguments, result);
}

}  // namespace cellglass
