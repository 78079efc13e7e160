#include "engine/query/query_race.hpp"

#include <numeric>

#include "engine/core/text.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/query/query_oracle.hpp"

namespace cellglass {
namespace {

/// The true answers of evenly spaced queries.
struct TrueRows {
  Index stride = 1;
  std::vector<std::vector<Index>> rows;
};

TrueRows sample_true_rows(Device& device, const RacedQuery& query) {
  std::vector<std::vector<double>> copies;
  const auto on_host = [&](const Numbers& numbers) {
    if (!numbers.is_given()) return numbers;
    return Numbers::of(copies.emplace_back(copy_rows(device, numbers).download()).data(), numbers.rows,
                       numbers.columns);
  };
  const Within& within = query.within;
  const QueryOracle oracle{on_host(query.points),
                           on_host(query.radii),
                           query.lattice,
                           {within.cutoff, on_host(within.queries), on_host(within.query_radii), within.half}};
  const std::size_t askers = (within.queries.is_given() ? within.queries : query.points).rows;
  const std::size_t affordable = std::clamp<std::size_t>(30'000'000 / (query.points.rows + 1), 16, 500);
  TrueRows truth{static_cast<Index>(askers / affordable + 1)};
  for (Index row = 0; row < askers; row += truth.stride)
    truth.rows.push_back(query.nearest > 0 ? oracle.nearest(row, query.nearest) : oracle.within(row));
  return truth;
}

/// Asks once, and notes the size of the answer and whether it is true.
void check_answer(NeighbourIndex& index, const RacedQuery& query, const TrueRows& truth, RaceEntry& entry) {
  Device& device = index.device();
  const auto agrees = [&](const auto& row_agrees) {
    for (std::size_t k = 0; k < truth.rows.size(); ++k) {
      if (!row_agrees(k * truth.stride, truth.rows[k])) return false;
    }
    return true;
  };
  if (const Index k = query.nearest; k > 0) {
    const NearestLists lists = index.nearest(k, query.within.queries);
    entry.pairs = lists.indices.size();
    entry.verified = agrees([&](std::size_t row, const std::vector<Index>& expected) {
      return download(device, lists.indices.data() + row * k, k) == expected;
    });
  } else if (query.lists) {
    const NeighbourLists lists = index.list(query.within);
    const std::vector<std::uint64_t> offsets = lists.offsets.download();
    entry.pairs = offsets.back();
    entry.verified = agrees([&](std::size_t row, const std::vector<Index>& expected) {
      std::vector<Index> found = download(device, lists.indices.data() + offsets[row], offsets[row + 1] - offsets[row]);
      std::ranges::sort(found);
      return found == expected;
    });
  } else {
    const std::vector<Index> counts = index.count(query.within).download();
    entry.pairs = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    entry.verified =
        agrees([&](std::size_t row, const std::vector<Index>& expected) { return counts[row] == expected.size(); });
  }
}

RaceEntry race_structure(Device& device, const RacedQuery& query, const IndexOptions& options, const TrueRows& truth) {
  RaceEntry entry{.structure = options.structure};
  const std::size_t bytes_before = device.allocator().bytes_in_use();
  std::optional<NeighbourIndex> index;
  const Sites* sites = nullptr;
  const auto build = [&] {
    index.emplace(device, query.points, query.lattice, options);
    sites = query.nearest > 0 ? &index->prepare_nearest(query.nearest, query.within.queries)
                              : &index->prepare(query.within);
  };
  entry.build = entry.sorted_build = time_repeats(device, [&] { index.reset(); }, build);
  entry.bytes = device.allocator().bytes_in_use() - bytes_before;
  const StructureInfo info = std::visit([](const auto& structure) { return structure.describe(); }, sites->structure());
  entry.build_kernels = info.build_kernels;
  entry.query_kernels = info.query_kernels;
  check_answer(*index, query, truth, entry);
  entry.query = time_repeats(
      device, [] {},
      [&] {
        if (query.nearest > 0) {
          index->nearest(query.nearest, query.within.queries);
        } else if (query.lists) {
          index->list(query.within);
        } else {
          index->count(query.within);
        }
      });
  return entry;
}

}  // namespace

RaceReport race_query(Device& device, const RacedQuery& query, double queries_per_build, const Progress& progress) {
  IndexOptions options{.radii = query.radii};
  {
    // Bad input is refused here, and not as each structure's own failing.
    NeighbourIndex index(device, query.points, query.lattice, options);
    query.nearest > 0 ? index.prepare_nearest(query.nearest, query.within.queries) : index.prepare(query.within);
  }
  const TrueRows truth = sample_true_rows(device, query);
  RaceReport report{.particles_checked = static_cast<Index>(truth.rows.size()),
                    .device = device.backend().name(),
                    .queries_per_build = queries_per_build};

  const std::vector<std::string> names = query_structure_names();
  const std::size_t brute_limit = device.is_gpu() ? Brute::most_particles : 20'000;
  for (const std::string& name : names) {
    options.structure = name;
    if (progress) {
      const double share = static_cast<double>(report.rows.size()) / static_cast<double>(names.size());
      options.progress = [&, share](double /*of the query*/, const std::string& /*next*/) { progress(share, name); };
      progress(share, name);
    }
    try {
      if (name == Brute::name && query.points.rows > brute_limit)
        throw CapacityError(concatenated("brute force races up to ", brute_limit, " points here"));
      report.rows.push_back(race_structure(device, query, options, truth));
    } catch (const InputError& error) {
      report.rows.push_back({.structure = name, .skip_reason = error.what()});
    }
  }
  put_in_order(report.rows, report);
  if (!report.rows[0].skip_reason.empty()) throw CapacityError(report.rows[0].skip_reason);
  return report;
}

}  // namespace cellglass
