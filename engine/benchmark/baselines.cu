#include "engine/benchmark/baselines.hpp"

#include <bit>

#include "engine/device/launch.hpp"

namespace cellglass {
namespace {

struct Cube {
  int cells;  ///< along each edge
  float side;
  float cells_per_length = static_cast<float>(cells) / side;

  CELLGLASS_HD Cell cell_of(Vec3 point) const {
    const Cell cell = (point * cells_per_length).as<int>();
    return {min(cell.x, cells - 1), min(cell.y, cells - 1), min(cell.z, cells - 1)};
  }
  CELLGLASS_HD Index key_of(Cell cell) const { return (cell.z * cells + cell.y) * cells + cell.x; }
};

struct KeysOfPositions {
  Grid grid;
  const Position* positions;
  Index *keys, *indices;

  CELLGLASS_HD void operator()(Index i) const {
    keys[i] = grid.index_of(grid.cell_of(load(positions + i)));
    indices[i] = i;
  }
};

struct KeysOfPoints {
  Cube cube;
  const Packed* points;
  Index *keys, *indices;

  CELLGLASS_HD void operator()(Index i) const {
    const Packed point = points[i];
    keys[i] = cube.key_of(cube.cell_of(point.vector));
    indices[i] = i;
  }
};

template <class Point>
struct GatherWithRanges {
  const Index *keys, *order;
  Index count;
  RadixCells::Range* ranges;
  const Point* points;
  Point* sorted;
  const Packed* velocities;
  Packed* sorted_velocities;

  CELLGLASS_HD void operator()(Index k) const {
    const Index source = order[k];
    const Index key = keys[k];
    const bool begins = k == 0 || keys[k - 1] != key;
    const bool ends = k + 1 == count || keys[k + 1] != key;
    sorted[k] = points[source];
    if (velocities != nullptr) sorted_velocities[k] = velocities[source];
    if (begins) ranges[key].begin = k;
    if (ends) ranges[key].end = k + 1;
  }
};

struct KickAndDrift {
  const Packed *positions, *velocities, *forces;
  Packed *moved_positions, *moved_velocities;
  float side, dt;

  CELLGLASS_HD void operator()(Index i) const {
    const Packed position = positions[i];
    const Packed velocity = velocities[i];
    const Packed force = forces[i];
    const Vec3 kicked = velocity.vector + force.vector * (dt / 2);
    Vec3 point = position.vector + kicked * dt;
    for (int axis = 0; axis < 3; ++axis) point[axis] += point[axis] < 0 ? side : point[axis] >= side ? -side : 0;
    moved_positions[i] = {point};
    moved_velocities[i] = {kicked};
  }
};

struct ForceFrom27Cells {
  Cube cube;
  const RadixCells::Range* ranges;
  const Packed* positions;
  Packed *velocities, *forces;
  float cutoff_squared, dt;

  CELLGLASS_HD void operator()(Index i) const {
    const Vec3 own = point(i);
    const Cell home = cube.cell_of(own);
    const auto image_of = [&](int cell) { return static_cast<int>(cell >= cube.cells) - static_cast<int>(cell < 0); };
    Vec3 force;
    for (int z = home.z - 1; z <= home.z + 1; ++z) {
      for (int y = home.y - 1; y <= home.y + 1; ++y) {
        for (int x = home.x - 1; x <= home.x + 1; ++x) {
          const Cell image{image_of(x), image_of(y), image_of(z)};
          const RadixCells::Range range = ranges[cube.key_of(Cell{x, y, z} - image * cube.cells)];
          const Vec3 shifted = own - image.as<float>() * cube.side;
          for (Index j = range.begin; j < range.end; ++j) {
            const Vec3 separation = shifted - point(j);
            const float squared = dot(separation, separation);
            if (squared >= cutoff_squared || j == i) continue;
            const float inverse2 = reciprocal(squared);
            const float inverse6 = inverse2 * inverse2 * inverse2;
            force += separation * (inverse2 * inverse6 * (48 * inverse6 - 24));
          }
        }
      }
    }
    const Packed velocity = velocities[i];
    forces[i] = {force};
    velocities[i] = {velocity.vector + force * (dt / 2)};
  }

  CELLGLASS_HD Vec3 point(Index j) const { return load(positions + j).vector; }
};

struct CopyWithIndex {
  const Position* from;
  Position* to;
  Index* indices;

  CELLGLASS_HD void operator()(Index i) const {
    to[i] = load(from + i);
    indices[i] = i;
  }
};

/// Each thread reads 16 bytes from each quarter of the array. The sum is kept only so that the reads are.
struct ReadSixteen {
  const Packed* fours;
  Index quarter;
  float* sink;

  CELLGLASS_HD void operator()(Index i) const {
    float sum = 0;
    for (Index k = 0; k < 4; ++k) {
      const Packed four = fours[i + k * quarter];
      sum += four.vector.x + four.vector.y + four.vector.z + four.scalar;
    }
    if (sum == -HUGE_VALF) *sink = sum;
  }
};

}  // namespace

RadixCells::RadixCells(Device& device, const Grid& grid, Index count)
    : device_(device),
      grid_(grid),
      keys_(device, "baseline", count),
      sorted_keys_(device, "baseline", count),
      indices_(device, "baseline", count),
      order_(device, "baseline", count),
      ranges_(device, "baseline", grid.cell_count()) {}

void RadixCells::sort_keys() {
  sort(device_, "sort",
       SortArrays<Index>{keys_.data(), indices_.data(), sorted_keys_.data(), order_.data(),
                         static_cast<Index>(keys_.size()), static_cast<int>(std::bit_width(ranges_.size() - 1))});
  fill(device_, "zero", ranges_.data(), ranges_.size(), {});
}

void RadixCells::build(const Position* positions, Position* sorted) {
  const auto count = static_cast<Index>(keys_.size());
  launch(device_, {"keys"}, count, KeysOfPositions{grid_, positions, keys_.data(), indices_.data()});
  sort_keys();
  launch(device_, {"gather"}, count,
         GatherWithRanges<Position>{sorted_keys_.data(), order_.data(), count, ranges_.data(), positions, sorted});
}

void RadixCells::build(float side, const Packed* positions, Packed* sorted, const Packed* velocities,
                       Packed* sorted_velocities) {
  const auto count = static_cast<Index>(keys_.size());
  launch(device_, {"keys"}, count, KeysOfPoints{{grid_.shape().x, side}, positions, keys_.data(), indices_.data()});
  sort_keys();
  launch(device_, {"gather"}, count,
         GatherWithRanges<Packed>{sorted_keys_.data(), order_.data(), count, ranges_.data(), positions, sorted,
                                  velocities, sorted_velocities});
}

TextbookMelt::TextbookMelt(const Particles& start, float cutoff, float dt)
    : device_(start.device()),
      grid_(start.box(), cutoff, cutoff),
      side_(static_cast<float>(start.box().lengths.x)),
      cutoff_(cutoff),
      dt_(dt),
      cells_(device_, grid_, start.size()) {
  for (Buffer<Packed>* array : {&positions_, &moved_positions_, &velocities_, &moved_velocities_, &forces_}) {
    *array = {device_, "baseline", start.size()};
  }
  std::vector<Packed> points;
  points.reserve(start.size());
  const Space space(start.box());
  for (const Position& p : download(device_, start.positions().current, start.size()))
    points.push_back({space.offset(p)});
  moved_positions_.upload(points);
  device_.copy_now(moved_velocities_.data(), start.find<Packed>("velocity"), moved_velocities_.bytes());
  interact(0);
}

void TextbookMelt::step() {
  launch(device_, {"move"}, forces_.size(),
         KickAndDrift{positions_.data(), velocities_.data(), forces_.data(), moved_positions_.data(),
                      moved_velocities_.data(), side_, dt_});
  interact(dt_);
}

void TextbookMelt::interact(float dt) {
  cells_.build(side_, moved_positions_.data(), positions_.data(), moved_velocities_.data(), velocities_.data());
  launch(device_, {"interact"}, forces_.size(),
         ForceFrom27Cells{{grid_.shape().x, side_},
                          cells_.ranges().data(),
                          positions_.data(),
                          velocities_.data(),
                          forces_.data(),
                          cutoff_ * cutoff_,
                          dt});
}

double TextbookMelt::kinetic_energy() const {
  double sum = 0;
  for (const Packed& velocity : velocities_.download()) sum += 0.5 * dot(velocity.vector, velocity.vector);
  return sum;
}

void copy_with_indices(Device& device, const Position* from, Position* to, Index* indices, Index count) {
  launch(device, {"copy"}, count, CopyWithIndex{from, to, indices});
}

void read_all(Device& device, const Buffer<float>& samples, float* sink) {
  const auto quarter = static_cast<Index>(samples.size() / 16);
  launch(device, {"read"}, quarter, ReadSixteen{reinterpret_cast<const Packed*>(samples.data()), quarter, sink});
}

}  // namespace cellglass
