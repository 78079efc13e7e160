// Any neighbour query, on the caller's own points: within a radius, or the k nearest.
#pragma once

#include "engine/query/sites.hpp"

namespace cellglass {

/// It builds a structure for the first query, and keeps it while later ones reach as far. Queries wait for the device
/// as they need to, but their answers may still be on their way when they return.
/// Bad input throws InputError, and an answer too large for memory throws CapacityError before it is allocated.
class NeighbourIndex {
 public:
  /// Checks the points and their radii, which must stay as they are while it lives. They need not be inside the box.
  NeighbourIndex(Device& device, const Numbers& points, const Lattice& lattice = {}, IndexOptions options = {});

  /// How many neighbours each query has.
  Buffer<Index> count(const Within& query);
  NeighbourLists list(const Within& query, ListColumns columns = {});
  /// In a periodic box each point counts once, at its nearest image. With no queries, a point leaves itself out.
  NearestLists nearest(Index k, const Numbers& queries = {});

  /// These check a query, and build what it needs if that is not there yet.
  const Sites& prepare(const Within& query);
  const Sites& prepare_nearest(Index k, const Numbers& queries = {});

  Device& device() const { return *device_; }
  const Numbers& points() const { return points_; }
  const Lattice& lattice() const { return lattice_; }
  const IndexOptions& options() const { return options_; }

 private:
  Survey survey_queries(const Numbers& queries, const Numbers& radii) const;
  /// Returns the queries' Survey::magnitude.
  double check_nearest(Index k, const Numbers& queries);
  const Sites& prepare_tree_for_nearest(Index k, double magnitude);
  /// Null unless the points are spread evenly enough for cells to help.
  const Sites* prepare_cells_for_nearest(Index k, double magnitude);
  void rebuild(std::unique_ptr<Sites>& sites, SitePlan plan);

  Device* device_;
  Numbers points_;
  Lattice lattice_;
  IndexOptions options_;
  Survey survey_;
  std::unique_ptr<Sites> for_radius_, for_nearest_, cells_for_nearest_;
  std::optional<PointSample> sample_;
};

}  // namespace cellglass
