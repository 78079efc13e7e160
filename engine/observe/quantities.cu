// Per-particle quantities, as samples for the histograms and as the spheres' colours.
#include "engine/device/launch.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

/// A quantity that the model does not have is NaN, and is counted as such.
struct Sampler {
  Space space;
  const Position* positions;
  const Packed* velocities;
  const Packed* forces;
  const Tally* tallies;

  explicit Sampler(const Search& search)
      : space(search.particles().box()),
        positions(search.particles().positions().current),
        velocities(search.particles().find<Packed>("velocity")),
        forces(search.particles().find<Packed>("force")),
        tallies(search.tallies()) {}

  CELLGLASS_HD float operator()(Quantity quantity, Index i) const {
    switch (quantity) {
      case Quantity::speed: return velocities != nullptr ? length(velocities[i].vector) : NAN;
      case Quantity::velocity_x: return velocities != nullptr ? velocities[i].vector.x : NAN;
      case Quantity::potential_energy: return forces != nullptr ? forces[i].scalar : NAN;
      case Quantity::neighbours: return static_cast<float>(tallies[i].neighbours);
      case Quantity::candidates: return static_cast<float>(tallies[i].candidates);
      default: return space.offset(positions[i])[static_cast<int>(quantity) - static_cast<int>(Quantity::x)];
    }
  }
};

struct SampleQuantities {
  Sampler sample;
  Quantities quantities;
  float* samples;

  CELLGLASS_HD void operator()(Index i) const {
    for (int c = 0; c < quantities.count; ++c)
      samples[std::size_t{i} * quantities.count + c] = sample(quantities.kinds[c], i);
  }
};

struct WriteSpheres {
  Sampler sample;
  Grid grid;
  ColourBy colour;
  Radii radii;
  const std::uint8_t* ranks;
  Sphere* spheres;

  CELLGLASS_HD void operator()(Index i) const {
    const Position position = sample.positions[i];
    spheres[i] = {sample.space.offset(position), radii[i], value(i, position), position.id * 4};
  }

  CELLGLASS_HD float value(Index i, const Position& position) const {
    switch (colour) {
      case ColourBy::speed: return sample.velocities != nullptr ? sample(Quantity::speed, i) : 0;
      case ColourBy::neighbours: return sample(Quantity::neighbours, i);
      // Cells that touch, even at a corner, get different numbers.
      case ColourBy::cell: return static_cast<float>(dot(grid.cell_of(position), {1, 3, 9}) % 64);
      case ColourBy::index: return static_cast<float>(i);
      case ColourBy::warp: return static_cast<float>(i / 32 % 64);
      default: return ranks != nullptr ? static_cast<float>(ranks[i]) : 0;
    }
  }
};

struct EmptyMarks {
  Marks* marks;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    marks->vertices = marks->first_vertex = marks->first_instance = marks->offered = 0;
    marks->instances = 1;
    marks->selected = marks->anchor = {};
  }
};

}  // namespace

void sample_quantities(const Search& search, Quantities quantities, float* samples) {
  const Index count = search.particles().size();
  launch(search.particles().device(), {"histograms", count * (sizeof(Packed) + quantities.count * sizeof(float))},
         count, SampleQuantities{Sampler(search), quantities, samples});
}

void draw_spheres(const Search& search, ColourBy colour, Radii radii, const DrawBuffers& buffers, bool next) {
  const Particles& particles = search.particles();
  Sampler sampler(search);
  if (next) sampler.positions = particles.positions().next;
  launch(particles.device(), {"draw buffers", particles.size() * (sizeof(Position) + sizeof(Sphere))}, particles.size(),
         WriteSpheres{sampler, search.grid(), colour, radii, particles.find<std::uint8_t>("rank"), buffers.spheres});
  launch(particles.device(), {"draw buffers"}, 1, EmptyMarks{buffers.marks});
}

}  // namespace cellglass
