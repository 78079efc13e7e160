// The CPU's distance test on several candidates at once, with the widest instructions that the processor has.
#pragma once

#include <string>

#include "engine/search/cell_runs.hpp"
#include "engine/space/position.hpp"

namespace cellglass {

inline constexpr Index most_lanes = 16;

/// One particle that is looking for its neighbours.
struct Probe {
  Position own;
  Index index;
  Vec3 tick_lengths;
  float cutoff_squared;
  const Position* positions;
  Index particles;
  Vec3 tick_tilts;
};

/// These write the neighbours among some candidates to `close`, in order, and return how many there are.
/// `close` needs room for all the candidates and `most_lanes` more. A list's entries must be adjacent.
Index keep_close(const Probe& probe, Index begin, Index end, Index* close);
Index keep_close(const Probe& probe, StridedSpan<const Index> listed, Index* close);

/// For a query that knows its neighbours by id, and must hear if float32 leaves any in doubt.
struct IdProbe : Probe {
  float sure_squared;
  ParticleId least_id;
};
struct CloseIds {
  Index count;
  bool has_doubt;  ///< some are no closer than `sure_squared`
};
/// Writes the ids, from `least_id` up and but for the probe's own. They need as much room as `close` does.
CloseIds keep_close_ids(const IdProbe& probe, StridedSpan<const Span> spans, ParticleId* ids);

/// Candidates that several particles share, in float32 from one centre, with each coordinate in an array of its own.
struct Gathered {
  static constexpr Index capacity = 2048;

  Index count;
  alignas(64) float x[capacity + most_lanes], y[capacity + most_lanes], z[capacity + most_lanes];
  Index labels[capacity + most_lanes];  ///< their indices, or their ids
};

/// Takes those within the probe's cutoff of a box round it. The spans must hold no more than the capacity.
void gather(const Probe& centre, Vec3 half_sizes, StridedSpan<const Span> spans, bool by_id, Gathered& gathered);

/// One of the particles that share them.
struct GatheredProbe {
  Vec3 to_centre;
  float out_squared, sure_squared;
  Index own_label, least_label;
};
/// Writes labels, as keep_close_ids does ids.
CloseIds keep_close_gathered(const GatheredProbe& probe, const Gathered& gathered, Index* labels);

/// Such as "AVX2".
std::string simd_name();

}  // namespace cellglass
