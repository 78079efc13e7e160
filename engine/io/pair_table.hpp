// Writing pairs for other programs, with their image shifts and distances.
#pragma once

#include "engine/io/byte_writer.hpp"
#include "engine/query/query.hpp"
#include "engine/search/search.hpp"

namespace cellglass {

/// In the host's memory. The second of pair k lies at its point plus `shifts[k]` edges of the box.
struct PairTable {
  std::vector<Pair> pairs;
  std::vector<Shift> shifts;
  std::vector<double> distances;
  Index nearest = 0;  ///< k, if the rows are each query's k nearest; then there are no shifts

  /// For pairs that are closer than half the box.
  static PairTable of(std::vector<Pair> pairs, std::span<const Vec3d> points, const Lattice& lattice);
  /// In order of query, then index, then shift. The lists must have distances.
  static PairTable of(const NeighbourLists& lists);
  static PairTable of(const NearestLists& lists, Index k);
};

/// An .npz holds every column, an .npy the indices alone, and any other name a CSV of every column.
void write_pair_table(ByteWriter file, const PairTable& table, const Progress& progress = {});

}  // namespace cellglass
