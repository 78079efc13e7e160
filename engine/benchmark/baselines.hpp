// The textbook methods that the benchmarks compare ours with, written as well as the textbook writes them.
#pragma once

#include "engine/space/grid.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

/// A cell list by keys, CUB's radix sort on the bits needed, and a gather that also finds each cell's range.
class RadixCells {
 public:
  struct alignas(8) Range {
    Index begin, end;
  };

  RadixCells(Device& device, const Grid& grid, Index count);

  /// Queues a build, and a copy of the positions in the new order.
  void build(const Position* positions, Position* sorted);
  /// The same for absolute float32 coordinates in a cube, with velocities that follow them.
  void build(float side, const Packed* positions, Packed* sorted, const Packed* velocities, Packed* sorted_velocities);

  const Buffer<Range>& ranges() const { return ranges_; }

 private:
  void sort_keys();

  Device& device_;
  Grid grid_;
  Buffer<Index> keys_, sorted_keys_, indices_, order_;
  Buffer<Range> ranges_;
};

/// Lennard-Jones atoms in a periodic cube: velocity Verlet, a RadixCells every step, and the force from 27 cells.
/// It works out neither energies nor tallies, which our own step does.
class TextbookMelt {
 public:
  /// It starts from the current positions and velocities. The cube must be at least three cutoffs wide.
  TextbookMelt(const Particles& start, float cutoff, float dt);

  /// Queues one step.
  void step();
  /// Waits.
  double kinetic_energy() const;

 private:
  void interact(float dt);

  Device& device_;
  Grid grid_;
  float side_, cutoff_, dt_;
  RadixCells cells_;
  Buffer<Packed> positions_, moved_positions_, velocities_, moved_velocities_, forces_;
};

/// Queue the floors: the least that any cell list must move, and the least that any histogram must read.
void copy_with_indices(Device& device, const Position* from, Position* to, Index* indices, Index count);
void read_all(Device& device, const Buffer<float>& samples, float* sink);

}  // namespace cellglass
