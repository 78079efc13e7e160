// cellglass race: times every structure on the same particles.
#include <algorithm>
#include <format>
#include <iostream>

#include "app/cli/output.hpp"
#include "app/session/race_report.hpp"
#include "app/session/start.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

Json as_json(const RaceRow& row) {
  const auto if_it_ran = [&](const Json& value) { return row.excuse.empty() ? value : Json(); };
  const auto spread = [&](const Lap& lap) { return if_it_ran(Json::array({lap.low, lap.high})); };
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
          {"reason", row.excuse.empty() ? Json() : Json(row.excuse)}};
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
  Course course{.device = arguments.device};
  {
    Simulation simulation(scene.recipe, arguments.device);
    resume_if_saved(simulation, scene);
    tell_of_fallback(simulation.device().fallback_reason());
    points = scene.recipe.points ? *scene.recipe.points : simulation.particles().points();
    course.box = simulation.particles().box();
    course.search = simulation.search().options();
  }
  course.points = points;
  course.search.cutoff = arguments.cutoff.value_or(course.search.cutoff);
  course.box.check_cutoff(course.search.cutoff);
  tell_of_resolution(course.box, course.search.cutoff);

  const RaceResult result = [&] {
    ProgressLine line;
    return race(course, arguments.queries_per_build, [&](double share, const std::string& next) {
      line.show(std::format("{:.0f}%: {}", 100 * share, next));
    });
  }();
  const RaceRow& best = result.rows.front();
  if (arguments.json) {
    Json rows = Json::array();
    for (const RaceRow& row : result.rows) rows.push_back(as_json(row));
    print_result(arguments, {{"device", result.device},
                             {"particles", points.size()},
                             {"cutoff", course.search.cutoff},
                             {"recommended", best.verified ? Json(best.structure) : Json()},
                             {"recommended_cell_size", best.cell_size},
                             {"verlet_break_even", result.verlet_break_even ? Json(*result.verlet_break_even) : Json()},
                             {"particles_checked", result.particles_checked},
                             {"rows", rows}});
  } else {
    print_table(race_table(result));
    std::cout << '\n' << race_verdict(result) << '\n';
  }
  if (std::ranges::any_of(result.rows, [](const RaceRow& row) { return row.excuse.empty() && !row.verified; }))
    throw Error("a structure's pairs were wrong");
}

}  // namespace cellglass
