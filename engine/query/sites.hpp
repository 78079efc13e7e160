// The points and as many of their periodic images as a query can reach, in one of the search structures.
// With the images written out, any cutoff and any box become a plain search in open space.
#pragma once

#include "engine/query/query.hpp"
#include "engine/query/site_view.hpp"
#include "engine/query/survey.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// All but `verlet`, which holds the answer to one query and can be asked no other.
using QueryStructure = std::variant<Counting, Slots, Sorted, Sparse, Brute, Hashed, Tree>;

struct SitePlan {
  double reach;               ///< images lie up to this far beyond the box
  double magnitude;           ///< the largest Survey::magnitude of any query
  double spacing;             ///< for the k nearest, which have no radius to size things by; otherwise zero
  double images_farther = 1;  ///< or this many times as far, for a search that may be widened
};

class Sites {
 public:
  /// Builds the structure. Throws CapacityError if there would be too many images.
  Sites(Device& device, const Numbers& points, const Lattice& lattice, const Survey& survey, const SitePlan& plan,
        const IndexOptions& options);
  Sites(const Sites&) = delete;
  Sites& operator=(const Sites&) = delete;

  const SitePlan& plan() const { return plan_; }
  const SiteView& view() const { return view_; }
  const QueryStructure& structure() const { return *structure_; }
  const char* structure_name() const;
  const Box& box() const { return particles_->box(); }
  /// Whether the tree's boxes hold the points' whole spheres.
  bool holds_spheres() const { return radii_.size() > 0; }
  /// Whether every point's nearest image to any place is a site.
  bool has_nearest_images() const { return has_nearest_images_; }

  /// With no queries, the sites ask. `order` is given the array that the result refers to.
  Askers askers(const Numbers& queries, Buffer<Index>& order) const;

 private:
  void list_images(Vec3d margins);
  Box fit_frame(const Survey& survey, Vec3d margins);
  void build(const Survey& survey, const IndexOptions& options);

  Device* device_;
  SitePlan plan_;
  SiteView view_{};
  bool has_nearest_images_ = true;
  Buffer<SiteView::Image> images_;
  Buffer<Index> homes_;
  Buffer<float> radii_;
  std::optional<Particles> particles_;
  std::optional<QueryStructure> structure_;
};

}  // namespace cellglass
