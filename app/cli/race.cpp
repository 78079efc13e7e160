// cellglass race: times every structure on the same particles.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/asked_query.hpp"
#include "app/cli/output.hpp"
#include "app/jobs/race_report.hpp"
#include "app/session/start.hpp"
#include "engine/core/text.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

Json as_json(const RaceEntry& row) {
  const auto if_it_ran = [&](const Json& value) { return row.skip_reason.empty() ? value : Json(); };
  const auto spread = [&](const RaceTime& time) { return if_it_ran(Json::array({time.low, time.high})); };
  return {{"structure", row.structure},
          {"cell_size", if_it_ran(row.cell_size)},
          {"build_us", if_it_ran(row.build.median)},
          {"build_range_us", spread(row.build)},
          {"sorted_build_us", if_it_ran(row.sorted_build.median)},
          {"sorted_build_range_us", spread(row.sorted_build)},
          {"query_us", if_it_ran(row.query.median)},
          {"query_range_us", spread(row.query)},
          {"bytes", if_it_ran(row.bytes)},
          {"pairs", if_it_ran(row.pairs)},
          {"candidates_per_pair", if_it_ran(row.candidates_per_pair)},
          {"verified", row.verified},
          {"reason", row.skip_reason.empty() ? Json() : Json(row.skip_reason)},
          {"kernels", if_it_ran(kernels_of(row))},
          {"cell_width", row.cell_width > 0 ? Json(row.cell_width) : Json()},
          {"widened", row.widened}};
}

Json as_json(const std::vector<RaceEntry>& rows) {
  Json all = Json::array();
  for (const RaceEntry& row : rows) all.push_back(as_json(row));
  return all;
}

Json as_json(const RaceReport& result, const RaceInput& input) {
  const RaceEntry& best = result.rows.front();
  const auto tied_in = [](const std::vector<RaceEntry>& rows) {
    Json names = Json::array();
    for (const RaceEntry& row : rows) {
      if (row.tied) names.push_back(row.structure);
    }
    return names;
  };
  return {{"device", result.device},
          {"particles", input.points.size()},
          {"cutoff", input.search.cutoff},
          {"step", result.step ? Json(*result.step) : Json()},
          {"winner", best.verified && !best.tied ? Json(best.structure) : Json()},
          {"tied", tied_in(result.rows)},
          {"recommended", best.verified ? Json(best.structure) : Json()},
          {"recommended_cell_size", best.cell_size},
          {"verlet_break_even", result.verlet_break_even ? Json(*result.verlet_break_even) : Json()},
          {"particles_checked", result.particles_checked},
          {"rounding", result.rounding.empty() ? Json() : Json(result.rounding)},
          {"rows", as_json(result.rows)},
          {"plain_tied", tied_in(result.plain_rows)},
          {"plain_rows", as_json(result.plain_rows)}};
}

/// Of a query, each build runs from the given array, and nothing counts candidates.
std::vector<std::vector<std::string>> query_race_table(const RaceReport& result) {
  std::vector<std::vector<std::string>> table{{"structure", "build", "query", "memory", "entries", "answer"}};
  for (const RaceEntry& row : result.rows) {
    if (!row.skip_reason.empty()) continue;
    table.push_back({row.structure, with_spread(row.build), with_spread(row.query),
                     as_bytes(static_cast<double>(row.bytes)), with_commas(row.pairs),
                     row.verified ? "verified" : "WRONG"});
  }
  return table;
}

void warm_up(Simulation& simulation, std::uint64_t steps) {
  constexpr std::uint64_t batch = 20;
  ProgressLine line;
  for (std::uint64_t done = 0; done < steps; done += batch) {
    line.show(std::format("warming up: step {} of {}", done, steps));
    simulation.advance(std::min(batch, steps - done));
  }
}

/// Leaves in `points` the particles as they stand after any warm-up.
RaceInput input_from_simulation(const Arguments& arguments, const Scene& scene, std::vector<Vec3d>& points) {
  Simulation simulation(scene.recipe, arguments.device);
  resume_if_saved(simulation, scene);
  tell_of_fallback(simulation.device().fallback_reason());
  RaceInput input{.device = arguments.device};
  if (!scene.is_still()) {
    // A checkpoint or a file has no starting lattice to leave.
    warm_up(simulation, arguments.warm_up.value_or(scene.state || scene.recipe.points ? 0 : usual_warm_up));
    input.step = simulation.clock().step;
  }
  input.points = points = scene.is_still() ? *scene.recipe.points : simulation.particles().points();
  input.box = simulation.particles().box();
  input.search = simulation.search().options();
  input.search.cutoff = arguments.cutoff.value_or(input.search.cutoff);
  return input;
}

RaceReport race_asked_query(Arguments arguments, const Scene& scene, const RaceInput& input, const Progress& progress) {
  Device device({.backend = arguments.device.backend, .threads = arguments.device.threads, .pooled = true});
  if (scene.is_still()) tell_of_fallback(device.fallback_reason());
  if (arguments.radii.empty()) arguments.cutoff = input.search.cutoff;
  const AskedQuery asked(device, arguments, input.box, input.points,
                         scene.is_still() ? scene.recipe.data.get() : nullptr);
  RaceReport result = race_query(device, asked.get(), arguments.queries_per_build, progress);
  result.step = input.step;
  return result;
}

}  // namespace

void race_structures(const Arguments& arguments) {
  if (std::isnan(arguments.queries_per_build)) throw InputError("--queries-per-build must be a number");
  // Any scene's particles can be raced at any cutoff, whatever its model makes of one.
  Arguments for_scene = arguments;
  if (!is_particle_file(arguments.subject)) for_scene.cutoff.reset();
  Scene scene = scene_from(for_scene);
  scene.recipe.settings.set("structure", "auto");
  std::vector<Vec3d> points;
  const RaceInput input = scene.is_still() && needs_query(arguments, scene.recipe.box)
                              ? RaceInput{*scene.recipe.points,
                                          scene.recipe.box,
                                          {.cutoff = arguments.cutoff.value_or(scene.recipe.settings.get("cutoff"))}}
                              : input_from_simulation(arguments, scene, points);
  const bool is_query = needs_query(arguments, input.box);
  if (!is_query) {
    input.box.check_cutoff(input.search.cutoff);
    tell_of_resolution(input.box, input.search.cutoff);
  }

  const RaceReport result = [&] {
    ProgressLine line;
    const Progress show = [&](double share, const std::string& next) {
      line.show(std::format("{:.0f}%: {}", 100 * share, next));
    };
    return is_query ? race_asked_query(arguments, scene, input, show)
                    : run_race(input, arguments.queries_per_build, show);
  }();
  if (arguments.json) {
    print_result(arguments, as_json(result, input));
  } else {
    print_table(is_query ? query_race_table(result) : race_table(result));
    std::cout << '\n' << race_verdict(result) << '\n';
  }
  if (!result.rounding.empty()) throw InputError(result.rounding);
  const auto is_wrong = [](const RaceEntry& row) { return row.skip_reason.empty() && !row.verified; };
  if (std::ranges::any_of(result.rows, is_wrong) || std::ranges::any_of(result.plain_rows, is_wrong))
    throw Error("a structure's pairs were wrong");
}

}  // namespace cellglass
