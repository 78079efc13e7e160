// The query that --cutoff, --radii, --queries and --nearest describe, with its arrays on the device.
#pragma once

#include "app/cli/arguments.hpp"
#include "engine/query/query_race.hpp"

namespace cellglass {

/// Whether a simulation's search cannot answer what was asked: another query, or a cutoff over half the box.
bool needs_query(const Arguments& arguments, const Box& box);

class AskedQuery {
 public:
  /// `data` is what a file says of the points, if they are from one.
  AskedQuery(Device& device, const Arguments& arguments, const Box& box, std::span<const Vec3d> points,
             const ParticleData* data);

  const RacedQuery& get() const { return query_; }

 private:
  Buffer<Vec3d> points_, queries_;
  Buffer<double> radii_, query_radii_;
  RacedQuery query_;
};

}  // namespace cellglass
