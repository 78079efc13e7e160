// The public API, which docs/api.md describes. Anything in namespace `detail` may change without notice.
#pragma once

#include "engine/analysis/quantities.hpp"
#include "engine/analysis/radial_distribution.hpp"
#include "engine/analysis/rounding.hpp"
#include "engine/benchmark/race.hpp"
#include "engine/containers/association.hpp"
#include "engine/containers/block_map.hpp"
#include "engine/containers/histogram.hpp"
#include "engine/containers/slot_table.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"
#include "engine/device/stage_results.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/export.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/trajectory.hpp"
#include "engine/observe/inspection.hpp"
#include "engine/observe/observer.hpp"
#include "engine/physics/motion.hpp"
#include "engine/query/neighbour_index.hpp"
#include "engine/query/query_race.hpp"
#include "engine/rewind.hpp"
#include "engine/search/oracle.hpp"
#include "engine/search/point_index.hpp"
#include "engine/search/search.hpp"
#include "engine/simulation.hpp"
#include "engine/space/curves.hpp"
#include "engine/space/load_points.hpp"

// These launch the caller's own kernels, so in a CUDA build only nvcc can compile them.
#if defined(__CUDACC__) || !defined(CELLGLASS_CUDA)
#include "engine/containers/associate.hpp"
#include "engine/containers/block_map_kernels.hpp"
#include "engine/query/within.hpp"
#include "engine/search/listing.hpp"
#include "engine/search/neighbour_pass.hpp"
#endif
