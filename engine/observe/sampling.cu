// Per-particle quantities, as samples for the histograms and as the spheres' colours.
#include "engine/device/launch.hpp"
#include "engine/observe/snapshot.hpp"

namespace cellglass {
namespace {

struct SampleQuantities {
  Space space;
  const Position* positions;
  QuantityView quantities[most_channels];
  int count;
  float* samples;
  ValueRange* ranges;

  CELLGLASS_HD void operator()(Index i) const {
    for (int c = 0; c < count; ++c) {
      const float sample = quantities[c](i, quantities[c].is_coordinate ? space.offset(positions[i]) : Vec3());
      samples[std::size_t{i} * count + c] = sample;
      if (ranges != nullptr) ranges[c].widen(sample);
    }
  }
};

struct WriteSpheres {
  Space space;
  const Position* positions;
  Grid grid;
  ColourBy colour;
  QuantityView quantity;
  Radii radii;
  Vec3 drawn_from;
  Sphere* spheres;
  ValueRange* range;

  CELLGLASS_HD void operator()(Index i) const {
    const Position position = positions[i];
    const float shown = value(i, position);
    spheres[i] = {space.offset(position, drawn_from), radii[i], std::abs(shown) < INFINITY ? shown : 0,
                  position.id * 4};
    if (range != nullptr) range->widen(shown);
  }

  CELLGLASS_HD float value(Index i, const Position& position) const {
    switch (colour) {
      // Cells that touch, even at a corner, get different numbers.
      case ColourBy::cell: return static_cast<float>(dot(grid.cell_of(position), {1, 3, 9}) % 64);
      case ColourBy::index: return static_cast<float>(i);
      case ColourBy::warp: return static_cast<float>(i / 32 % 64);
      default: return quantity(i, space.offset(position));
    }
  }
};

/// In the order of ColourBy.
constexpr std::array<std::string_view, 6> colour_names{"speed", "neighbours", "cell", "index", "warp", "rank"};

struct EmptyMarks {
  Marks* marks;

  CELLGLASS_HD void operator()(Index /*i*/) const {
    marks->vertices = marks->first_vertex = marks->first_instance = marks->offered = marks->reserved = 0;
    marks->solid_count = marks->image_count = 0;
    marks->instances = 1;
    marks->selected = marks->anchor = {};
  }
};

}  // namespace

void Request::colour_by(std::string_view name) {
  colour = static_cast<ColourBy>(std::ranges::find(colour_names, name) - colour_names.begin());
  colour_quantity = name;
}

void sample_quantities(const Search& search, std::span<const std::string_view> names, float* samples,
                       ValueRange* ranges) {
  const Particles& particles = search.particles();
  if (names.size() > most_channels) throw InputError("at most four quantities are sampled at a time");
  SampleQuantities kernel{.space = Space(particles.box()),
                          .positions = particles.positions().current,
                          .samples = samples,
                          .ranges = ranges};
  for (const std::string_view name : names) kernel.quantities[kernel.count++] = quantity_named(particles, name);
  launch(particles.device(), {"histograms", particles.size() * (sizeof(Packed) + names.size() * sizeof(float))},
         particles.size(), kernel);
}

void draw_spheres(const Search& search, const Request& request, Radii radii, const DrawBuffers& buffers, bool next,
                  ValueRange* range) {
  const Particles& particles = search.particles();
  const bool is_named = request.colour == ColourBy::quantity;
  const std::string_view name =
      is_named ? request.colour_quantity : colour_names.at(static_cast<std::size_t>(request.colour));
  const Position* positions = next ? particles.positions().next : particles.positions().current;
  QuantityView quantity = quantity_named(particles, name);
  quantity.column.follow(positions);
  radii.species.follow(positions);
  launch(particles.device(), {"draw buffers", particles.size() * (sizeof(Position) + sizeof(Sphere))}, particles.size(),
         WriteSpheres{Space(particles.box()), positions, search.grid(), request.colour, quantity, radii,
                      request.drawn_from, buffers.spheres, is_named ? range : nullptr});
  launch(particles.device(), {"draw buffers"}, 1, EmptyMarks{buffers.marks});
  if (request.motion.headings) draw_headings(particles, buffers);
}

}  // namespace cellglass
