#include "engine/benchmark/race.hpp"

#include <algorithm>
#include <format>

#include "engine/analysis/rounding.hpp"
#include "engine/physics/totals.hpp"
#include "engine/search/oracle.hpp"

namespace cellglass {
namespace {

/// The kernels, cells and skin that the search really has, which need not be those that it was asked for.
void note_what_ran(const Search& search, RaceEntry& row) {
  const SearchOptions& options = search.options();
  const Box& box = search.particles().box();
  const StructureInfo structure = search.describe();
  row.query_kernels = structure.query_kernels;
  row.build_kernels = structure.build_kernels;
  if (!structure.has_cells) return;

  row.skin = structure.slack() / options.cutoff;
  const bool is_subdivided = options.x_subdivisions > 1 && structure.uses("x_subdivisions");
  const Cell shape = search.grid().shape();
  double widest = 0;
  for (int axis = is_subdivided ? 1 : 0; axis < box.dimensions; ++axis) {
    const double width = box.widths()[axis] / options.cutoff;
    row.widened |= width / (shape[axis] + 1) > options.cell_size * (1 + row.skin) * (1 + 1e-9);
    if (shape[axis] > 1) row.cell_width = std::max(row.cell_width, width / shape[axis]);
    widest = std::max(widest, width);
  }
  if (row.cell_width == 0) row.cell_width = widest;
  if (row.widened) row.cell_size = row.cell_width / (1 + row.skin);
}

void measure(const RaceInput& input, const SearchOptions& options, const Oracle* oracle, RaceEntry& row) {
  Device device(input.device);
  Particles particles(device, input.box, input.points);
  declare_tallies(particles);
  const std::size_t bytes_before = device.allocator().bytes_in_use();
  Search search(particles, options);
  row.structure = search.structure_name();
  search.build();
  note_what_ran(search, row);
  const Buffer<Position> in_order(device, "race", particles.size());
  device.copy_now(in_order.data(), particles.positions().current, in_order.bytes());

  const auto time_builds = [&] {
    return time_repeats(device, [&] { search.invalidate(); }, [&] { search.rebuild(); });
  };
  row.build = time_builds();
  device.copy_now(particles.positions().next, in_order.data(), in_order.bytes());
  row.sorted_build = time_builds();
  row.bytes = device.allocator().bytes_in_use() - bytes_before - in_order.bytes();
  row.query = time_repeats(device, [] {}, [&] { search.count_neighbours(); });

  const Totals totals = totals_of(particles);
  row.pairs = totals.neighbours / 2;
  row.candidates_per_pair =
      row.pairs > 0 ? static_cast<double>(totals.candidates) / static_cast<double>(totals.neighbours) : 0;
  row.verified = oracle != nullptr && totals.neighbours % 2 == 0 && oracle->agrees_with(search);
}

RaceEntry run_one(const RaceInput& input, const SearchOptions& options, const Oracle* oracle) {
  RaceEntry row{.structure = options.structure, .cell_size = options.cell_size};
  try {
    measure(input, options, oracle, row);
  } catch (const CapacityError& error) {
    row = {.structure = options.structure, .cell_size = options.cell_size, .skip_reason = error.what()};
  }
  return row;
}

/// Where the lines build + k * query of `verlet` and of its last remaining rival cross.
std::optional<double> break_even(const std::vector<RaceEntry>& rows) {
  const auto verlet = std::ranges::find(rows, Verlet::name, &RaceEntry::structure);
  if (verlet == rows.end() || !verlet->verified) return std::nullopt;
  double queries = 0;
  for (const RaceEntry& rival : rows) {
    if (&rival == &*verlet || !rival.verified) continue;
    if (rival.query.low <= 1.05 * verlet->query.median) return std::nullopt;
    queries =
        std::max(queries, (verlet->build.median - rival.build.median) / (rival.query.median - verlet->query.median));
  }
  return queries;
}

std::vector<Vec3d> corner_of(const RaceInput& input, std::size_t count) {
  std::vector<std::pair<double, Index>> reaches;
  for (const Vec3d& point : input.points) {
    const Vec3d f = input.box.fractions(point);
    reaches.emplace_back(std::max({f.x, f.y, f.z}), reaches.size());
  }
  std::ranges::nth_element(reaches, reaches.begin() + static_cast<std::ptrdiff_t>(count));
  reaches.resize(count);
  std::ranges::sort(reaches, {}, &std::pair<double, Index>::second);
  std::vector<Vec3d> points(count);
  std::ranges::transform(reaches, points.begin(), [&](const auto& reach) { return input.points[reach.second]; });
  return points;
}

std::string rounding_in(const RaceInput& input) {
  if (worst_rounding(input.box) <= borderline * input.search.cutoff) return "";
  Device device(input.device);
  Particles particles(device, input.box, input.points);
  Search search(particles, {.cutoff = input.search.cutoff});
  search.build();
  return rounding_warning(search, input.points).value_or("");
}

/// The usual cell size stands unless another beats it beyond the noise.
RaceEntry at_best_cell_size(const RaceInput& input, SearchOptions options, const Oracle& oracle,
                            double queries_per_build, const std::function<void()>& report) {
  std::vector<RaceEntry> tries;
  for (const double cell_size : {1.0, 0.5, 1.5}) {
    report();
    options.cell_size = cell_size;
    if (tries.empty() || tries.front().cell_width > 0 || !tries.front().skip_reason.empty())
      tries.push_back(run_one(input, options, &oracle));
  }
  RaceEntry best = std::ranges::min(tries, {}, [&](const RaceEntry& row) { return row.rank(queries_per_build); });
  const RaceEntry& usual = tries.front();
  const bool as_good =
      usual.skip_reason.empty() && usual.verified == best.verified && within_noise(best, usual, queries_per_build);
  return as_good ? usual : best;
}

}  // namespace

RaceReport run_race(const RaceInput& input, double queries_per_build, const Progress& progress) {
  input.box.check_cutoff(input.search.cutoff);
  Device device(input.device);
  progress(0, "brute force in float64");
  const Oracle oracle(input.points, input.box, input.search.cutoff);
  RaceReport result{.particles_checked = oracle.particles_checked(),
                    .device = device.backend().name(),
                    .rounding = rounding_in(input),
                    .queries_per_build = queries_per_build,
                    .step = input.step};

  const std::vector<std::string> names = structure_names(input.search);
  const std::size_t brute_limit = device.is_gpu() ? Brute::most_particles : 20'000;
  bool any_tuned = false;
  for (const std::string& name : names) {
    const auto report = [&, share = static_cast<double>(result.rows.size() + 1) /
                                    static_cast<double>(names.size() + 1)] { progress(share, name); };
    SearchOptions options = input.search;
    options.structure = name;
    RaceEntry row{.structure = name,
                  .skip_reason = std::format("brute force races up to {} particles here", brute_limit)};
    if (name != Brute::name || input.points.size() <= brute_limit)
      row = at_best_cell_size(input, options, oracle, queries_per_build, report);
    result.rows.push_back(row);
    if (row.query_kernels == Kernels::tuned) {
      any_tuned = true;
      options.kernels = Kernels::plain;
      row = at_best_cell_size(input, options, oracle, queries_per_build, report);
    }
    result.plain_rows.push_back(row);
  }
  put_in_order(result.rows, result);
  put_in_order(result.plain_rows, result);
  if (!any_tuned) result.plain_rows.clear();
  result.verlet_break_even = break_even(result.rows);
  return result;
}

std::vector<SweepEntry> run_sweep(const RaceInput& input, SweepOver variable, const Progress& progress) {
  std::vector<double> values;
  if (variable == SweepOver::cell_size) values = {0.33, 0.4, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2};
  if (variable == SweepOver::skin) values = {0, 0.04, 0.08, 0.12, 0.16, 0.2, 0.3, 0.4, 0.5};
  for (std::size_t n = input.points.size(); variable == SweepOver::particles && n >= 100 && values.size() < 10;
       n /= 2) {
    values.insert(values.begin(), static_cast<double>(n));
  }

  std::vector<SweepEntry> points;
  for (const double value : values) {
    progress(static_cast<double>(points.size()) / static_cast<double>(values.size()),
             std::format("{} of {}", points.size() + 1, values.size()));
    RaceInput varied = input;
    std::vector<Vec3d> corner;
    if (variable == SweepOver::cell_size) varied.search.cell_size = value;
    if (variable == SweepOver::skin) {
      varied.search.structure = Verlet::name;
      varied.search.skin = value;
    }
    if (variable == SweepOver::particles) {
      corner = corner_of(input, static_cast<std::size_t>(value));
      varied.points = corner;
      varied.box = Box::open(input.box.dimensions).enclosing(corner, input.search.cutoff / 4);
    }
    const RaceEntry row = run_one(varied, varied.search, nullptr);
    double used = value;
    if (variable == SweepOver::cell_size && row.cell_width > 0) used = row.cell_width;
    if (variable == SweepOver::skin && row.skip_reason.empty()) used = row.skin;
    points.push_back({used, row, input.step});
  }
  std::ranges::stable_sort(points, {}, &SweepEntry::value);
  return points;
}

}  // namespace cellglass
