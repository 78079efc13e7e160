// What is lit, and what a selection draws, against counts made afresh from the particles' positions.
#include <format>
#include <numeric>
#include <set>

#include "engine/observe/observer.hpp"
#include "tests/app/census.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(Lighting);

using Indices = std::set<Index>;

struct Canvas {
  Buffer<Sphere> spheres;
  Buffer<float> occupancy, field;
  Buffer<Marks> marks;
  Device* device;

  Canvas(Device& on, Index particles)
      : spheres(on, "spheres", particles),
        occupancy(on, "tiles", Slice::plane_size),
        field(on, "tiles", Slice::plane_size),
        marks(on, "marks", 1),
        device(&on) {}

  DrawBuffers buffers() const { return {spheres.data(), occupancy.data(), field.data(), marks.data()}; }
  std::vector<Solid> solids() const {
    return download(*device, &marks.data()->solids[0], read(*device, &marks.data()->solid_count));
  }
  std::vector<Sphere> images() const {
    return download(*device, &marks.data()->images[0], read(*device, &marks.data()->image_count));
  }
  Indices lit_spheres() const {
    Indices lit;
    const std::vector<Sphere> all = spheres.download();
    for (Index i = 0; i < all.size(); ++i) {
      if (all[i].radius < 0) lit.insert(i);
    }
    return lit;
  }
  Indices lit_tiles(const Slice& slice) const {
    Indices lit;
    const std::vector<float> all = download(*device, occupancy.data(), slice.size());
    for (Index texel = 0; texel < all.size(); ++texel) {
      if (all[texel] < 0) lit.insert(texel);
    }
    return lit;
  }
};

Indices those_that(const Census& census, const std::function<bool(Index)>& holds) {
  Indices chosen;
  for (Index i = 0; i < census.size(); ++i) {
    if (holds(i)) chosen.insert(i);
  }
  return chosen;
}

std::vector<std::uint32_t> binned(const Distribution& bars, const std::vector<double>& values) {
  std::vector<std::uint32_t> counts(bars.counts.size());
  for (std::size_t k = 0; k < counts.size(); ++k)
    counts[k] = std::ranges::count_if(values, [&](double v) { return v >= bars.edges[k] && v < bars.edges[k + 1]; });
  return counts;
}

std::size_t tallest(const Distribution& bars) { return std::ranges::max_element(bars.counts) - bars.counts.begin(); }

/// The picture, the report and every histogram must agree on which particles are lit.
void expect_lit(const Indices& expected, const Snapshot& seen, const Canvas& canvas, const Census& census,
                bool has_cells) {
  ASSERT_FALSE(expected.empty());
  EXPECT_EQ(canvas.lit_spheres(), expected);
  EXPECT_EQ(seen.summary.lit.particles, expected.size());
  EXPECT_EQ(those_that(census, [&](Index i) { return seen.summary.lit.flags_index(i); }), expected);
  std::vector<double> hits, heights, occupancies;
  Indices cells, tiles;
  for (const Index i : expected) {
    hits.push_back(static_cast<double>(census.neighbours(i)));
    heights.push_back(census.points[i].y - census.box.origin.y);
    const Index key = census.key(census.cell_of(i));
    if (has_cells && cells.insert(key).second) occupancies.push_back(static_cast<double>(census.members[key].size()));
    if (has_cells && census.cell_of(i).z == seen.slice.layer) tiles.insert(key % (census.shape.x * census.shape.y));
  }
  EXPECT_EQ(seen.neighbours.lit, binned(seen.neighbours, hits));
  EXPECT_EQ(seen.channels[0].lit, binned(seen.channels[0], heights));
  EXPECT_EQ(seen.occupancy.lit, binned(seen.occupancy, occupancies));
  for (const Distribution* bars : {&seen.speed, &seen.candidates})
    EXPECT_EQ(std::reduce(bars->lit.begin(), bars->lit.end()), expected.size());
  EXPECT_EQ(seen.summary.lit.cells, cells.size());
  EXPECT_EQ(canvas.lit_tiles(seen.slice), tiles);
}

/// The window on the arrays must hold the row of the particle at `index`, and flag that entry alone.
void expect_strip_to_show(Index index, const Strip& strip, const Lit& lit) {
  ASSERT_LT(lit.key - strip.first_key, 2);
  const Strip::Row& row = strip.row[lit.key - strip.first_key];
  EXPECT_EQ(row.cell, lit.cell);
  ASSERT_TRUE(std::has_single_bit(row.lit));
  EXPECT_EQ(strip.index_of(row, std::countr_zero(row.lit)), index);
}

TEST_P(Lighting, EachKindOfPointerLightsTheSameParticlesEverywhereInEveryStructure) {
  Simulation simulation(recipe_of("droplets", {{"particles", "256"}}), options());
  simulation.advance(60);
  const Canvas canvas(simulation.device(), 256);
  for (std::size_t structure = 1; structure <= structure_names().size(); ++structure) {
    simulation.set("structure", static_cast<double>(structure));
    SCOPED_TRACE(simulation.search().structure_name());
    const StructureInfo info = simulation.search().describe();
    const Census census(simulation.search());
    Observer observer(simulation.device());
    const Snapshot& seen = observer.snapshot();
    const Lit& lit = seen.summary.lit;
    const auto point_at = [&](const Pointer& at) {
      observer.observe(simulation.subject(),
                       {.channels = {{.edges = Edges<float>::even(0, 40, 10), .name = "y"}},
                        .pointer = at,
                        .strip_follows_pointer = true},
                       canvas.buffers());
      observer.catch_up();
    };
    const auto expect = [&](const std::function<bool(Index)>& holds) {
      expect_lit(those_that(census, holds), seen, canvas, census, info.has_cells);
    };
    for (int turn = 0; turn < 2; ++turn) point_at({});  // the first finds the ranges
    EXPECT_THAT(canvas.lit_spheres(), testing::IsEmpty());
    EXPECT_THAT(seen.neighbours.lit, testing::IsEmpty());

    const Index own = census.index_of(42);
    point_at(pointer::ById{42});
    expect([&](Index i) { return i == own; });
    EXPECT_EQ(lit.index, own);
    EXPECT_EQ(lit.tally.neighbours, census.neighbours(own));
    EXPECT_NEAR(lit.samples[0], census.points[own].y - census.box.origin.y, 1e-4);
    if (info.rows && info.rows->keyed_by_cell) expect_strip_to_show(own, seen.summary.strip, lit);
    point_at(pointer::ByIndex{42});
    expect([&](Index i) { return i == 42; });
    EXPECT_EQ(lit.id, census.ids[42]);

    const std::size_t bar = tallest(seen.neighbours);
    const pointer::ByQuantity hits{"neighbours", seen.neighbours.edges[bar], seen.neighbours.edges[bar + 1]};
    point_at(hits);
    expect([&](Index i) { return 1.0 * census.neighbours(i) >= hits.low && 1.0 * census.neighbours(i) < hits.high; });
    EXPECT_EQ(lit.particles, seen.neighbours.counts[bar]);

    point_at(pointer::AtCell{{0, census.shape.y, 0}});
    EXPECT_FALSE(lit.has_cell) << "it is outside the grid";
    if (!info.has_cells) continue;
    const auto mates = [&](Index i) {
      return static_cast<double>(census.members[census.key(census.cell_of(i))].size());
    };
    point_at(pointer::AtCell{census.cell_of(own)});
    expect([&](Index i) { return census.cell_of(i) == census.cell_of(own); });
    EXPECT_EQ(lit.occupancy, mates(own));
    ASSERT_EQ(canvas.solids().size(), 1);
    EXPECT_NEAR(canvas.solids()[0].high.y * census.shape.y, census.cell_of(own).y + 1, 1e-5);
    point_at(pointer::ByOccupancy{mates(own), mates(own) + 1});
    expect([&](Index i) { return mates(i) == mates(own); });
  }
}

TEST_P(Lighting, InTheMiddleOfAStepFollowsTheNewestPositions) {
  for (const char* structure : {"counting", "sparse", "verlet", "hashed"}) {
    Simulation simulation(recipe_of("melt", {{"particles", "256"}, {"structure", structure}, {"kernels", "plain"}}),
                          options());
    simulation.advance(10);
    const Canvas canvas(simulation.device(), 256);
    Observer observer(simulation.device());
    const Lit& lit = observer.snapshot().summary.lit;
    for (simulation.advance_stage(); simulation.next_stage() != 0; simulation.advance_stage()) {
      SCOPED_TRACE(std::format("{}, before stage {}", structure, simulation.next_stage()));
      const bool next = simulation.is_before_reorder();
      const Census census(simulation.search(), next);
      const Index own = census.index_of(9);
      const std::vector<Index>& mates = census.members[census.key(census.cell_of(own))];
      observer.observe_mid_step(simulation.subject(), {.pointer = pointer::ById{9}}, canvas.buffers(), next);
      EXPECT_EQ(canvas.lit_spheres(), Indices{own});
      EXPECT_EQ(std::tuple(lit.index, lit.cell, lit.occupancy), std::tuple(own, census.cell_of(own), mates.size()));
      observer.observe_mid_step(simulation.subject(), {.pointer = pointer::AtCell{lit.cell}}, canvas.buffers(), next);
      EXPECT_EQ(canvas.lit_spheres(), Indices(mates.begin(), mates.end()));
      observer.observe_mid_step(simulation.subject(), {.pointer = pointer::ByOccupancy{0, 99}}, canvas.buffers(), next);
      EXPECT_EQ(lit.particles, 0);
    }
  }
}

/// Where each other point lies, seen from point 0 across at least one face, if that is within the cutoff.
std::map<ParticleId, Vec3d> images_in_reach(const Box& box, const std::vector<Vec3d>& points, double cutoff) {
  std::map<ParticleId, Vec3d> images;
  for (int k = 0; k < 27; ++k) {
    const Cell wraps{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1};
    if (wraps == Cell() || (box.dimensions == 2 && wraps.z != 0)) continue;
    for (ParticleId id = 1; id < points.size(); ++id) {
      const Vec3d image = points[id] + box.along_edges(wraps.as<double>());
      if (length(image - points[0]) < cutoff) images[id] = image;
    }
  }
  return images;
}

TEST_P(Lighting, ASelectionShowsItsImagesAndCellsWhereItSeesThem) {
  Box tilted = Box::with(Boundary::periodic, {9, 8, 7});
  tilted.xy = 2;
  tilted.yz = -1.5;
  tilted.origin = {-3, 5, 1};
  Box flat = Box::with(Boundary::periodic, {12, 11, 0});
  flat.xy = 3;
  for (const Box& box : {tilted, flat}) {
    std::vector<Vec3d> points = uniform_points(box, 900, 4);
    points[0] = box.point_at({0.03, 0.98, box.dimensions == 3 ? 0.02 : 0});
    Particles particles(device(), box, points);
    Search search(particles, {.cutoff = 1.5});
    search.build();
    const Canvas canvas(device(), 900);
    const Buffer<Summary> summary(device(), "summary", 1);
    draw_spheres(search, {}, {}, canvas.buffers());
    trace_selection(search, 0, nullptr, 0, summary.data(), canvas.buffers());
    const std::vector<Solid> solids = canvas.solids();
    EXPECT_EQ(solids.size(), summary.read().selection.cells_visited);

    std::map<ParticleId, Vec3d> expected = images_in_reach(box, points, 1.5);
    ASSERT_GT(expected.size(), 10);
    int rejected = 0;
    for (const Sphere& image : canvas.images()) {
      const Vec3d place = box.origin + image.centre.as<double>();
      const Vec3 shares = box.fractions(place).as<float>();
      const auto holds_it = [&](const Solid& solid) {
        const Vec3 above = shares - solid.low, below = solid.high - shares;
        return std::min({above.x, above.y, above.z, below.x, below.y, below.z}) >= 0;
      };
      EXPECT_EQ(std::ranges::count_if(solids, holds_it), 1);
      if (static_cast<Role>(image.tag % 4) == Role::rejected) {
        EXPECT_GT(length(place - points[0]), 1.4999);
        ++rejected;
      } else {
        EXPECT_LT(length(place - expected.at(image.tag / 4)), 1e-4);
        expected.erase(image.tag / 4);
      }
    }
    EXPECT_THAT(expected, testing::IsEmpty());
    EXPECT_GT(rejected, 10);
  }
}

}  // namespace
}  // namespace cellglass
