#include "engine/query/sites.hpp"

#include <cfloat>

#include "engine/core/text.hpp"
#include "engine/device/launch.hpp"
#include "engine/search/choice.hpp"

namespace cellglass {
namespace {

/// The shifts that leave a point within some margins of the first copy of the box.
struct ImagesOf {
  Shift first, last;

  CELLGLASS_HD ImagesOf(Vec3d point, const Lattice& lattice, Vec3d margins) {
    const Vec3d fractions = lattice.fractions(point);
    for (int axis = 0; axis < 3; ++axis) {
      if (!lattice.is_periodic(axis)) continue;
      first[axis] = static_cast<std::int32_t>(std::ceil(-margins[axis] - fractions[axis]));
      last[axis] = static_cast<std::int32_t>(std::floor(1 + margins[axis] - fractions[axis]));
    }
  }
};

struct CountImages {
  Numbers points;
  Lattice lattice;
  Vec3d margins;
  std::uint64_t* counts;

  CELLGLASS_HD void operator()(Index i) const {
    const ImagesOf images(points.point(i), lattice, margins);
    const auto across = (images.last - images.first + Shift{1, 1, 1}).as<std::uint64_t>();
    counts[i] = across.x * across.y * across.z;
  }
};

struct ListImages {
  Numbers points;
  Lattice lattice;
  Vec3d margins;
  const std::uint64_t* ends;
  SiteView::Image* images;
  Index* homes;

  CELLGLASS_HD void operator()(Index i) const {
    const ImagesOf range(points.point(i), lattice, margins);
    const Shift home = -lattice.copy_holding(points.point(i));
    auto site = static_cast<Index>(i > 0 ? ends[i - 1] : 0);
    for (Shift s = range.first; s.x <= range.last.x; ++s.x) {
      for (s.y = range.first.y; s.y <= range.last.y; ++s.y) {
        for (s.z = range.first.z; s.z <= range.last.z; ++s.z) {
          if (s == home) homes[i] = site;
          images[site++] = {i, s};
        }
      }
    }
  }
};

struct EncodeSites {
  SiteView sites;
  Numbers radii;
  Position* positions;
  float* site_radii;  ///< if they are wanted

  CELLGLASS_HD void operator()(Index site) const {
    const SiteView::Image image = sites.images != nullptr ? sites.images[site] : SiteView::Image{site};
    positions[site] = sites.frame.encode(sites.lattice.shifted(sites.points.point(image.point), image.shift), site);
    if (site_radii != nullptr) site_radii[site] = static_cast<float>(radii.at(image.point) / sites.unit);
  }
};

struct MakeQueryKeys {
  Askers askers;
  SiteView sites;
  MortonKeys morton;
  std::uint64_t* keys;
  Index* rows;

  CELLGLASS_HD void operator()(Index row) const {
    keys[row] = morton.key_of(sites.frame.encode(askers.home_of(row, sites.lattice), row));
    rows[row] = row;
  }
};

template <std::size_t index = 0>
void make_query_structure(std::optional<QueryStructure>& structure, Particles& particles,
                          const SearchOptions& options) {
  if constexpr (index < std::variant_size_v<QueryStructure>) {
    if (options.structure != std::variant_alternative_t<index, QueryStructure>::name)
      return make_query_structure<index + 1>(structure, particles, options);
    structure.emplace(std::in_place_index<index>, particles, options);
  }
}

}  // namespace

Sites::Sites(Device& device, const Numbers& points, const Lattice& lattice, const Survey& survey, const SitePlan& plan,
             const IndexOptions& options)
    : device_(&device),
      plan_(plan),
      view_{.points = points, .lattice = lattice, .count = static_cast<Index>(points.rows)} {
  Vec3d margins = lattice.fractions_within(plan.reach * plan.images_farther);
  const Vec3d enough = lattice.fractions_to_nearest_image();
  for (int axis = 0; axis < 3; ++axis) {
    has_nearest_images_ = has_nearest_images_ && margins[axis] >= enough[axis];
    if (plan.spacing > 0) margins[axis] = min(margins[axis], enough[axis]);
    margins[axis] = margins[axis] * (1 + 1e-5) + 1e-5;  // more than the fractions' rounding
  }
  if (lattice.repeats() && points.rows > 0) list_images(margins);
  particles_.emplace(device, fit_frame(survey, margins), view_.count);
  build(survey, options);
}

void Sites::list_images(Vec3d margins) {
  const auto refuse = [](double images) {
    throw CapacityError(concatenated("the search reaches across so many copies of the box that it would need about ",
                                     significant(images, 3), " periodic images; the limit is ",
                                     with_commas(most_particles)));
  };
  const Index count = view_.count;
  double expected = count;
  for (int axis = 0; axis < 3; ++axis) expected *= view_.lattice.is_periodic(axis) ? 1 + 2 * margins[axis] : 1;
  if (expected > 8.0 * most_particles) refuse(expected);

  const Buffer<std::uint64_t> ends(*device_, "images", count, Memory::uncleared);
  launch(*device_, {"count images"}, count, CountImages{view_.points, view_.lattice, margins, ends.data()});
  scan(*device_, "scan", ends.data(), count);
  const std::uint64_t total = ends.read(count - 1);
  if (total > most_particles) refuse(static_cast<double>(total));
  images_ = {*device_, "images", total, Memory::uncleared};
  homes_ = {*device_, "images", count, Memory::uncleared};
  launch(*device_, {"list images"}, count,
         ListImages{view_.points, view_.lattice, margins, ends.data(), images_.data(), homes_.data()});
  view_.images = images_.data();
  view_.homes = homes_.data();
  view_.count = static_cast<Index>(total);
}

Box Sites::fit_frame(const Survey& survey, Vec3d margins) {
  // A power of two, so that scaling and folding round nothing.
  view_.unit = std::exp2(std::floor(std::log2(max(plan_.spacing > 0 ? plan_.spacing : plan_.reach, shortest_length))));
  const double longest = view_.unit * (plan_.spacing > 0 ? 0x1p26 : 0x1p20);
  SiteFrame& frame = view_.frame;
  frame.margin = view_.unit / 16;
  Box box = Box::open(view_.points.columns);
  for (int axis = 0; axis < 3; ++axis) {
    double high = survey.high[axis];
    frame.low[axis] = survey.low[axis];
    for (int edge = 0; edge < 3; ++edge) {
      const double step = view_.lattice.edge(edge)[axis];
      frame.low[axis] += min(step, 0.0) - margins[edge] * std::abs(step);
      high += max(step, 0.0) + margins[edge] * std::abs(step);
    }
    frame.lengths[axis] = min(high - frame.low[axis] + 2 * frame.margin, longest);
    frame.per_length[axis] = 1 / frame.lengths[axis];
    frame.is_folded[axis] = frame.lengths[axis] == longest;
    box.lengths[axis] = frame.lengths[axis] / view_.unit;
    if (frame.is_folded[axis]) box.boundaries[axis] = Boundary::periodic;
  }
  view_.space = Space(box);
  const double shifting = 16 * DBL_EPSILON * (plan_.magnitude + length(frame.lengths)) / view_.unit;
  view_.doubt = static_cast<float>(1.8 * resolution(box) + shifting);
  return box;
}

void Sites::build(const Survey& survey, const IndexOptions& options) {
  SearchOptions search{.cutoff = plan_.spacing > 0 ? 8 : plan_.reach / view_.unit * (1 + 4e-6) + 2 * view_.doubt,
                       .structure = options.structure,
                       .cell_size = options.cell_size,
                       .kernels = options.kernels,
                       .x_subdivisions = options.x_subdivisions};
  const double mean_radius = survey.sum_of_radii / static_cast<double>(max<std::size_t>(view_.points.rows, 1));
  if (search.structure == "auto") {
    search.structure = choose_structure({.box = box(),
                                         .points = view_.count,
                                         .cutoff = search.cutoff,
                                         .on_gpu = device_->is_gpu(),
                                         .is_asked_once = true,
                                         .wants_nearest = plan_.spacing > 0,
                                         .radii_spread = mean_radius > 0 ? survey.largest_radius / mean_radius : 1});
  }
  // With many points in a cell, thinner cells trim more candidates than they cost.
  const double points_in_cell = view_.count * std::pow(search.cutoff, box().dimensions) / box().volume();
  if (options.structure == "auto" && device_->is_gpu() && points_in_cell > 6)
    search.x_subdivisions = max(search.x_subdivisions, 4);
  const bool bounds_spheres =
      search.structure == Tree::name && options.radii.is_given() && plan_.spacing == 0 && !view_.frame.folds();
  if (bounds_spheres) {
    radii_ = {*device_, "radii", view_.count, Memory::uncleared};
    search.cutoff = max(2 * mean_radius / view_.unit, 1e-6);
  }
  launch(*device_, {"encode"}, view_.count,
         EncodeSites{view_, options.radii, particles_->positions().next, radii_.data()});

  if (bounds_spheres) {
    structure_.emplace(std::in_place_type<Tree>, *particles_, search, radii_.data());
  } else {
    make_query_structure(structure_, *particles_, search);
  }
  std::visit(
      [&]<class Structure>(Structure& structure) {
        constexpr bool can_overflow = std::is_same_v<Structure, Slots> || std::is_same_v<Structure, Sparse>;
        structure.build();
        while (can_overflow && structure.grow(device_->take_fault())) structure.build();
      },
      *structure_);
  view_.positions = particles_->positions().current;
}

const char* Sites::structure_name() const {
  return std::visit([](const auto& structure) { return structure.name; }, *structure_);
}

Askers Sites::askers(const Numbers& queries, Buffer<Index>& order) const {
  if (!queries.is_given()) return {view_.points, nullptr, view_.count};
  const auto count = static_cast<Index>(queries.rows);
  order = {*device_, "query order", count, Memory::uncleared};
  const Askers askers{queries, order.data(), count};
  const MortonKeys morton(box(), max(plan_.spacing > 0 ? 8.0 : 1.0, length(box().lengths) / 0x1p20));
  const Buffer<std::uint64_t> keys(*device_, "query order", 2 * std::size_t{count}, Memory::uncleared);
  const Buffer<Index> rows(*device_, "query order", count, Memory::uncleared);
  launch(*device_, {"keys"}, count, MakeQueryKeys{askers, view_, morton, keys.data(), rows.data()});
  sort(*device_, "sort", {keys.data(), rows.data(), keys.data() + count, order.data(), count, morton.bits()});
  return askers;
}

}  // namespace cellglass
