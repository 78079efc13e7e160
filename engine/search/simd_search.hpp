// The CPU's distance test on several candidates at once, with the widest instructions that the processor has.
#pragma once

#include <string>

#include "engine/space/position.hpp"

namespace cellglass {

inline constexpr Index most_lanes = 16;

/// One particle that is looking for its neighbours, in an upright box.
struct Probe {
  Position own;
  Index index;
  Vec3 tick_lengths;
  float cutoff_squared;
  const Position* positions;
  Index particles;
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
struct Span {
  Index begin, end;
};
struct CloseIds {
  Index count;
  bool has_doubt;  ///< some are no closer than `sure_squared`
};
/// Writes the ids, from `least_id` up and but for the probe's own. They need as much room as `close` does.
CloseIds keep_close_ids(const IdProbe& probe, StridedSpan<const Span> spans, ParticleId* ids);

/// Such as "AVX2".
std::string simd_name();

}  // namespace cellglass
