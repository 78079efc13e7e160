#include "engine/query/neighbour_index.hpp"

#include <numbers>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

template <std::size_t... indices>
std::vector<std::string> query_names_of(std::index_sequence<indices...> /*tag*/) {
  return {std::variant_alternative_t<indices, QueryStructure>::name...};
}

void check_index_options(const IndexOptions& options) {
  if (options.structure == Verlet::name)
    throw InputError("'verlet' keeps one list for a simulation to reuse, and cannot answer other queries");
  std::vector<std::string> names = query_structure_names();
  names.emplace_back("auto");
  if (std::ranges::count(names, options.structure) == 0)
    throw InputError(unknown_name("structure", options.structure, names));
  if (std::isnan(options.cell_size) || options.cell_size < 0.25 || options.cell_size > 8)
    throw InputError(concatenated("cell_size must be from 0.25 to 8, not ", options.cell_size));
  if (options.x_subdivisions < 1 || options.x_subdivisions > 8)
    throw InputError(concatenated("x_subdivisions must be from 1 to 8, not ", options.x_subdivisions));
}

/// A first guess at how far the k-th nearest can be, were the points spread evenly along the periodic edges.
double guess_reach(const Lattice& lattice, double share_of_points) {
  double extent = 1;
  int edges = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (!lattice.is_periodic(axis)) continue;
    extent *= length(lattice.edge(axis));
    ++edges;
  }
  return edges == 0 ? 0 : std::pow(extent * share_of_points, 1.0 / edges);
}

}  // namespace

std::vector<std::string> query_structure_names() {
  return query_names_of(std::make_index_sequence<std::variant_size_v<QueryStructure>>());
}

NeighbourIndex::NeighbourIndex(Device& device, const Numbers& points, const Lattice& lattice, IndexOptions options)
    : device_(&device), points_(points), lattice_(lattice), options_(std::move(options)) {
  check_index_options(options_);
  if (points.columns == 2 && (lattice.edge(0).z != 0 || lattice.edge(1).z != 0 || lattice.is_periodic(2)))
    throw InputError("the points are in two dimensions, but the box is in three");
  survey_ = survey_points(device, points, options_.radii, lattice, "point");
}

Survey NeighbourIndex::survey_queries(const Numbers& queries, const Numbers& radii) const {
  if (!queries.is_given()) {
    if (radii.is_given()) throw InputError("there are radii for queries, but no queries");
    return survey_;
  }
  if (queries.columns != points_.columns)
    throw InputError(
        concatenated("the points have ", points_.columns, " coordinates, but the queries have ", queries.columns));
  return survey_points(*device_, queries, radii, lattice_, "query");
}

void NeighbourIndex::rebuild(std::unique_ptr<Sites>& sites, SitePlan plan) {
  sites.reset();
  // Room for queries some way outside the box costs far less than a tick.
  plan.magnitude = max(plan.magnitude, 64 * survey_.magnitude);
  sites = std::make_unique<Sites>(*device_, points_, lattice_, survey_, plan, options_);
}

const Sites& NeighbourIndex::prepare(const Within& query) {
  const bool has_radii = options_.radii.is_given() || query.query_radii.is_given();
  const bool is_usable = query.cutoff <= longest_length && query.cutoff >= (has_radii ? 0 : shortest_length);
  if (!is_usable)
    throw InputError(concatenated("the cutoff is ", query.cutoff, "; it must be above zero, from 1e-100 to 1e100"));
  if (query.half && query.queries.is_given())
    throw InputError("a half list pairs the points with one another, so it cannot have queries");
  const Survey askers = survey_queries(query.queries, query.query_radii);
  const double reach = query.cutoff + survey_.largest_radius + askers.largest_radius;
  const bool serves = for_radius_ && reach <= for_radius_->plan().reach && reach >= 0.8 * for_radius_->plan().reach &&
                      askers.magnitude <= for_radius_->plan().magnitude;
  if (!serves) rebuild(for_radius_, {max(reach, shortest_length), askers.magnitude, 0});
  return *for_radius_;
}

const Sites& NeighbourIndex::prepare_nearest(Index k, const Numbers& queries) {
  return prepare_tree_for_nearest(k, check_nearest(k, queries));
}

double NeighbourIndex::check_nearest(Index k, const Numbers& queries) {
  if (options_.structure != "auto" && options_.structure != Tree::name && options_.structure != Brute::name)
    throw InputError("'" + options_.structure +
                     "' needs a radius to size its cells by; the k nearest take 'tree' or 'brute'");
  const Survey askers = survey_queries(queries, {});
  const std::size_t others = points_.rows - (queries.is_given() || points_.rows == 0 ? 0 : 1);
  const bool anyone_asks = (queries.is_given() ? queries : points_).rows > 0;
  if (k < 1) throw InputError("k must be at least 1");
  if (k > others && anyone_asks) {
    throw InputError(concatenated("k is ", k, ", but there ", others == 1 ? "is only " : "are only ", others,
                                  queries.is_given() ? " point" : " other point", others == 1 ? "" : "s"));
  }
  if (!sample_) sample_.emplace(*device_, points_);
  return askers.magnitude;
}

const Sites& NeighbourIndex::prepare_tree_for_nearest(Index k, double magnitude) {
  if (for_nearest_ && magnitude <= for_nearest_->plan().magnitude) return *for_nearest_;
  double spacing = sample_->spacing();
  if (spacing == 0) spacing = length(survey_.high - survey_.low) / 0x1p20;
  const double reach = guess_reach(lattice_, (k + 8.0) / static_cast<double>(max<std::size_t>(points_.rows, 1)));
  spacing = min(max(spacing, survey_.magnitude * 0x1p-40), lattice_.narrowest());
  rebuild(for_nearest_, {reach, magnitude, max(spacing, shortest_length)});
  return *for_nearest_;
}

const Sites* NeighbourIndex::prepare_cells_for_nearest(Index k, double magnitude) {
  const double unit_ball = points_.columns == 2 ? std::numbers::pi : 4 * std::numbers::pi / 3;
  constexpr double farther = 1.3;
  const double expected = k + 3.5 * std::sqrt(k) + 2;  // so about one query in a thousand finds too few
  const double reach = std::pow(expected * sample_->even_volume_each() / unit_ball, 1.0 / points_.columns);
  if (options_.structure != "auto" || reach < shortest_length || 2.01 * farther * reach > lattice_.narrowest())
    return nullptr;
  if (!cells_for_nearest_ || cells_for_nearest_->plan().reach != reach ||
      cells_for_nearest_->plan().magnitude < magnitude)
    rebuild(cells_for_nearest_, {reach, magnitude, 0, farther});
  return std::holds_alternative<Counting>(cells_for_nearest_->structure()) ? cells_for_nearest_.get() : nullptr;
}

}  // namespace cellglass
