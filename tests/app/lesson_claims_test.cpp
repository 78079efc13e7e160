// What each built-in caption claims, against the state on show. Times are quoted live, and are not compared here.
#include <numbers>
#include <numeric>

#include "engine/core/text.hpp"
#include "tests/app/lesson_reader.hpp"

namespace cellglass {
namespace {

TEST_ON_BOTH_BACKENDS(LessonClaims);

TEST_P(LessonClaims, OfWhyNotAllPairsHold) {
  LessonReader lesson("why-not-all-pairs", options());
  lesson.next("These {particles} atoms");
  EXPECT_EQ(lesson["particles"], 500);
  lesson.next("The {selected_neighbours} blue atoms");
  lesson.expect_selection_counted();
  lesson.next("{hits} hits in {tests} tests a step, or {hit_rate}");
  EXPECT_EQ(lesson["candidates"], 499);
  EXPECT_NEAR(lesson["hit_rate"], 100 * lesson["hits"] / lesson["tests"], 0.6) << "both are in thousands";
  const double neighbours = lesson["neighbours"];
  lesson.next("Eight times the atoms is 64 times the tests");
  EXPECT_EQ(lesson["particles"], 8 * 500);
  EXPECT_NEAR(static_cast<double>(lesson.totals().candidates) / (500 * 499), 64, 0.5);
  EXPECT_NEAR(lesson["neighbours"], neighbours, 1);
  lesson.next("at least as wide as the cutoff");
  EXPECT_GE(lesson.census().width(0), 2.5);
  lesson.next("{selected_cells} cells, never more than 27, and tests {selected_candidates}");
  lesson.expect_selection_counted();
  EXPECT_EQ(lesson.most(&Census::cells_visited), 27);
  lesson.next("five short kernels: zero, count, scan, fill and reorder");
  EXPECT_THAT(lesson.stages(),
              testing::ElementsAre("move", "zero", "count", "scan", "fill", "reorder", "interact", "clock"));
  lesson.next("only {hit_rate} of the tests are hits");
  EXPECT_LT(lesson["hit_rate"], 16);
}

TEST_P(LessonClaims, OfCountScanFillHold) {
  LessonReader lesson("count-scan-fill", options());
  lesson.next("Twenty-four atoms, each marked with its id, in 18 numbered cells");
  EXPECT_EQ(lesson["particles"], 24);
  EXPECT_EQ(lesson["cells"], 18);

  lesson.next("the {movers} ringed atoms change cell");
  const Census old(lesson.search());
  const Census moved = lesson.census();
  int movers = 0;
  for (Index i = 0; i < 24; ++i) movers += old.cell_of(old.index_of(moved.ids[i])) != moved.cell_of(i) ? 1 : 0;
  EXPECT_EQ(lesson["movers"], movers);
  EXPECT_GE(movers, 4);
  EXPECT_THAT(lesson.array("moved ids"), testing::ElementsAreArray(moved.ids));
  EXPECT_FALSE(lesson.viewer.snapshot().inspection.indices_are_fresh);

  lesson.next("one counter for each cell, and one more. All are reset");
  std::vector<std::uint64_t> counts(19);
  EXPECT_EQ(lesson.array("offsets"), counts);
  lesson.next("each atom adds one to its cell's counter");
  for (Index cell = 0; cell < 18; ++cell) counts[cell] = moved.members[cell].size();
  EXPECT_EQ(lesson.array("offsets"), counts);
  lesson.next("the sum up to and including itself");
  std::vector<std::uint64_t> offsets(19);
  std::inclusive_scan(counts.begin(), counts.end(), offsets.begin());
  EXPECT_EQ(lesson.array("offsets"), offsets);
  lesson.next("its place in moved ids, not its id. The offsets end up at the rows' starts");
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), std::uint64_t{0});
  EXPECT_EQ(lesson.array("offsets"), offsets);
  EXPECT_TRUE(lesson.viewer.snapshot().inspection.indices_are_fresh);

  lesson.next("Cell 3 is empty, so offsets[3] and offsets[4] are both 5");
  EXPECT_THAT(std::span(offsets).subspan(3, 2), testing::Each(5));
  EXPECT_EQ(counts[1], 2) << "the exercise follows cell 1's two indices";
  const std::vector<std::uint64_t> content = lesson.array("content");
  for (Index cell = 0; cell < 18; ++cell) {
    EXPECT_THAT(std::span(content).subspan(offsets[cell], counts[cell]),
                testing::UnorderedElementsAreArray(moved.members[cell]));
  }
  lesson.next("copied into that order");
  for (Index k = 0; k < 24; ++k) EXPECT_EQ(lesson.array("ordered ids")[k], moved.ids[content[k]]);
  lesson.next("counts what is within the cutoff");
  for (Index i = 0; i < 24; ++i) EXPECT_EQ(lesson.array("neighbours")[i], lesson.census().neighbours(i));
  lesson.next("happens again in every step");
  EXPECT_GT(lesson["step_time"], 0);
}

TEST_P(LessonClaims, OfChoosingTheCellSizeHold) {
  LessonReader lesson("choosing-the-cell-size", options());
  lesson.next("searches up to nine. Their area is nearly three times its circle's");
  EXPECT_EQ(lesson.most(&Census::cells_visited), 9);
  EXPECT_NEAR(9 * lesson.census().width(0) * lesson.census().width(1) / (std::numbers::pi * 2.5 * 2.5), 2.95, 0.1);
  const double first_rate = lesson["hit_rate"];
  lesson.next("at most four of them. But they hold {selected_candidates}");
  EXPECT_EQ(lesson.most(&Census::cells_visited), 4);
  lesson.expect_selection_counted();
  EXPECT_LT(lesson["hit_rate"], first_rate);
  lesson.next("close in on the square around its circle");
  lesson.expect_selection_counted();
  EXPECT_THAT(lesson["hit_rate"], testing::AllOf(testing::Gt(first_rate), testing::Lt(25 * std::numbers::pi)));
  lesson.next("{cells} cells to zero and scan, {empty} of them empty");
  EXPECT_NEAR(lesson["empty"], 100 * lesson.census().share_empty(), 0.501);
  EXPECT_GT(lesson["empty"], 20);

  lesson.next("27 cubes are over six times the sphere");
  EXPECT_EQ(lesson.most(&Census::rows_visited), 9);
  EXPECT_LT(lesson["hit_rate"], 100.0 / 6);
  const double whole_rate = lesson["hit_rate"];
  lesson.next("up to 25 short rows of cells in place of 9");
  EXPECT_EQ(lesson.most(&Census::rows_visited), 25);
  const double half_rate = lesson["hit_rate"];
  EXPECT_GT(half_rate, whole_rate);
  lesson.next("up to 81 rows");
  EXPECT_EQ(lesson.most(&Census::rows_visited), 81);
  EXPECT_GT(lesson["hit_rate"], half_rate);
  lesson.next("measure it");
}

TEST_P(LessonClaims, OfSlotsAndOverflowHold) {
  LessonReader lesson("slots-and-overflow", options());
  lesson.next("just cell times slots");
  EXPECT_EQ(lesson.search().as<Slots>()->view().cell_stride, lesson["slots"]);
  lesson.next("Once the counts are zeroed, one kernel, insert");
  EXPECT_THAT(std::span<const std::string>(lesson.stages()).last(4),
              testing::ElementsAre("zero", "insert", "interact", "clock"));
  lesson.next("as long as the fullest cell has needed");
  EXPECT_GE(lesson["slots"], lesson.census().fullest());
  const double wasted_in_liquid = lesson["wasted"];
  lesson.next("has {slots} slots a cell so far");
  const double first_slots = lesson["slots"];
  lesson.next("the host grows the table and builds again");
  EXPECT_TRUE(lesson.plays_until([&] { return lesson["slots"] > first_slots && lesson["empty"] > 25; }));
  lesson.next("holds {fullest}, while {empty} of cells hold nothing");
  EXPECT_EQ(lesson["fullest"], lesson.census().fullest());
  EXPECT_GT(lesson["wasted"], wasted_in_liquid);
  lesson.next("read {index_sectors} sectors");
  const double by_cell = lesson["index_sectors"];
  lesson.next("can now share a sector");
  EXPECT_LT(lesson["index_sectors"], 0.8 * by_cell);
}

/// How far each particle's cell is from that of the particle before it in memory, in steps along the axes.
std::vector<int> strides_through_memory(const Census& census) {
  std::vector<int> strides;
  for (Index i = 1; i < census.size(); ++i) {
    const Cell step = census.cell_of(i) - census.cell_of(i - 1);
    if (step != Cell{}) strides.push_back(std::abs(step.x) + std::abs(step.y));
  }
  return strides;
}

TEST_P(LessonClaims, OfCurvesAndMemoryOrderHold) {
  LessonReader lesson("curves-and-memory-order", options());
  lesson.next("the cell above is a whole row away");
  const Census rows = lesson.census();
  for (Index i = 1; i < rows.size(); ++i) ASSERT_LE(rows.key(rows.cell_of(i - 1)), rows.key(rows.cell_of(i)));
  lesson.next("a few long jumps");
  const std::vector<int> morton = strides_through_memory(lesson.census());
  EXPECT_THAT(std::ranges::count_if(morton, [](int stride) { return stride > 4; }),
              testing::AllOf(testing::Gt(0), testing::Lt(std::ssize(morton) / 10)));
  lesson.next("the bits of the cell's coordinates, interleaved");
  const Selection& selection = lesson.viewer.snapshot().seen.summary.selection;
  for (int bit = 0; bit < 16; ++bit) EXPECT_EQ(selection.curve_key >> bit & 1, selection.cell[bit % 2] >> bit / 2 & 1);
  lesson.next("never jumps, except where this grid is smaller than its square");
  const Census curve = lesson.census();
  const auto is_at_a_far_side = [&](Cell cell) { return cell.x == curve.shape.x - 1 || cell.y == curve.shape.y - 1; };
  for (Index i = 1; i < curve.size(); ++i) {
    const Cell step = curve.cell_of(i) - curve.cell_of(i - 1);
    EXPECT_TRUE(std::abs(step.x) + std::abs(step.y) <= 1 || is_at_a_far_side(curve.cell_of(i))) << i;
  }

  lesson.next("only {sectors} sectors of memory, of a possible 32");
  EXPECT_LT(lesson["sectors"], 6);
  const double in_order = lesson["sectors"];
  const double neighbours = lesson["neighbours"];
  lesson.next("The pairs are the same, but a GPU's load touches {sectors}");
  EXPECT_GT(lesson["sectors"], 3 * in_order);
  EXPECT_NEAR(lesson["neighbours"], neighbours, 0.2);
  lesson.next("Here, shuffled");
  EXPECT_FALSE(lesson.search().options().reorder);
  lesson.next("every step reorders the particles");
  EXPECT_TRUE(lesson.search().options().reorder);
}

TEST_P(LessonClaims, OfSparseBlocksHold) {
  LessonReader lesson("sparse-blocks", options());
  lesson.next("Birds use little of the sky");
  EXPECT_GT(lesson.census().share_empty(), 0.9);
  lesson.next("Their offsets take {dense_memory}");
  EXPECT_EQ(measure(lesson.viewer.snapshot(), "dense_memory"),
            as_bytes(4.0 * static_cast<double>(lesson.search().arrays()[0].size)));
  lesson.next("blocks of 4 × 4 × 4");
  EXPECT_EQ(lesson.search().as<Sparse>()->view().table.edge(), 4);
  lesson.next("a flush claims blocks, opens cells and combines");
  EXPECT_THAT(lesson.stages(), testing::IsSupersetOf({"insert", "claim blocks", "open cells", "combine"}));
  lesson.next("The four block buffers take {sparse_memory} in all");
  std::vector<double> buffers;
  for (const MemoryUse& use : lesson.viewer.session().simulation().particles().device().allocator().uses()) {
    if (std::string_view(use.label).starts_with("block")) buffers.push_back(static_cast<double>(use.bytes));
  }
  EXPECT_EQ(buffers.size(), 4);
  EXPECT_EQ(measure(lesson.viewer.snapshot(), "sparse_memory"), as_bytes(std::reduce(buffers.begin(), buffers.end())));
  EXPECT_LT(lesson["sparse_memory"], lesson["dense_memory"]) << "both are in KiB";
  lesson.next("each cell keeps the density, mean velocity and velocity covariance");
  EXPECT_EQ(lesson.viewer.state().appearance.overlay, Overlay::velocity);
  lesson.next("13 numbers is stored for all 64 cells");
  EXPECT_EQ(CellFields::Map::View::components, 13);
}

TEST_P(LessonClaims, OfHistogramEdgesAndAtomicsHold) {
  NEEDS_GL();
  const Lesson lesson = load_lesson("histogram-edges-and-atomics", panel_names());
  TestApp app(lesson.first_scene(), options());
  app.options = {.size = {680, 383}, .scale = 0.5};
  app.viewer.apply(command::OpenPath{"histogram-edges-and-atomics"});
  const auto show = [&](std::size_t step, const std::string& claim, int frames) {
    app.viewer.apply(command::GoToLessonStep{step});
    app.viewer.apply(command::ShowAnswer{});
    EXPECT_THAT(app.viewer.lesson()->step().caption, testing::HasSubstr(claim));
    app.pause();
    app.frames(frames);
    app.viewer.refresh();
    return app.snapshot.seen.channels;
  };
  const Distribution even = show(0, "With even edges", 2).at(0);
  for (std::size_t k = 0; k <= 16; ++k) EXPECT_NEAR(even.edges.at(k), even.top() * static_cast<double>(k) / 16, 1e-5);
  const Distribution logarithmic = show(1, "none is lost", 2).at(1);
  EXPECT_EQ(logarithmic.inside() + logarithmic.below + logarithmic.above, 2744);
  EXPECT_LT(logarithmic.edges[1] - logarithmic.edges[0], even.edges[1] / 10);
  const Distribution quantile = show(2, "about as many in every bin", 14).at(2);
  for (const std::uint32_t count : quantile.counts) EXPECT_NEAR(count, 2744.0 / 16, 20);
  EXPECT_EQ(show(3, "The selected atom's search", 2).size(), 1);
  EXPECT_EQ(app.snapshot.seen.summary.selection.id, 1400);
  show(4, "On a GPU, thousands of threads", 1);
  EXPECT_EQ(app.state.display.get<HistogramMethod>("method"), HistogramMethod::plain);
  show(5, "On a GPU, each block", 1);
  EXPECT_EQ(app.state.display.get<HistogramMethod>("method"), HistogramMethod::tuned);
  show(6, "On an NVIDIA H100", 1);
  EXPECT_EQ(lesson.steps.size(), 7);
}

TEST_P(LessonClaims, OfSharingWorkBetweenRanksHold) {
  LessonReader lesson("sharing-work-between-ranks", options());
  const Snapshot* seen = &lesson.viewer.snapshot().seen;
  lesson.next("four equal lengths");
  EXPECT_EQ(seen->ranks, 4);
  EXPECT_LT(lesson["imbalance_even"], 1.1);
  lesson.next("each piece stays compact");
  EXPECT_EQ(seen->ranks, 12);
  EXPECT_LT(std::reduce(seen->halo.begin(), seen->halo.end()), 2400) << "scattered pieces would need 11 copies of each";
  lesson.next("In the last step {moved} did");
  EXPECT_LT(lesson["moved"], 100);
  lesson.next("{halo} copies in this step");
  EXPECT_GT(std::reduce(seen->halo.begin(), seen->halo.end()), 10 * lesson["moved"]);

  const auto changes_of_owner = [&] {
    double total = 0;
    for (int frame = 0; frame < 30; ++frame) {
      lesson.viewer.update(Pace::exact);
      total += lesson["moved"];
    }
    return total;
  };
  lesson.next("the busiest rank has {imbalance_even} times its share");
  EXPECT_GT(lesson["imbalance_even"], 2);
  const double with_fixed_cuts = changes_of_owner();
  lesson.next("The imbalance is now {imbalance_balanced}");
  EXPECT_LT(lesson["imbalance_balanced"], 1.02);
  lesson.next("The loads stay level, and the price is that more particles change owner");
  EXPECT_GT(changes_of_owner(), with_fixed_cuts);
  EXPECT_LT(lesson["imbalance_balanced"], 1.02);
}

TEST_P(LessonClaims, OfPlainAndTunedKernelsHold) {
  LessonReader lesson("plain-and-tuned-kernels", options());
  lesson.next("These are the plain kernels");
  EXPECT_EQ(measure(lesson.viewer.snapshot(), "kernels"), "plain");
  const std::size_t plain_stages = lesson.stages().size();
  lesson.next("This atom tests {selected_candidates} candidates to find {selected_neighbours}");
  lesson.expect_selection_counted();
  const double hit_rate = lesson["hit_rate"];
  EXPECT_LT(hit_rate, 20);
  lesson.next("with {force_lanes} of the lanes working");
  EXPECT_LT(lesson["force_lanes"], 25);
  EXPECT_GT(lesson["force_trips"], 2 * hit_rate);
  lesson.next("The tuned loop");
  EXPECT_EQ(measure(lesson.viewer.snapshot(), "kernels"), "tuned");
  lesson.next("The hit rate is still {hit_rate}");
  EXPECT_NEAR(lesson["hit_rate"], hit_rate, 1);
  lesson.next("The tuned build has two kernels fewer");
  EXPECT_EQ(lesson.stages().size(), plain_stages - 2);
  EXPECT_THAT(lesson.stages(), testing::Contains("scatter"));
  lesson.next("the list must be filled again");
  EXPECT_GT(lesson["hit_rate"], 4 * hit_rate);
  lesson.next("one bit a candidate");
  EXPECT_TRUE(lesson.search().as<Verlet>()->has_masks());
  const Verlet::Masks masks = lesson.search().as<Verlet>()->masks();
  EXPECT_LT(masks.words_each, lesson["candidates"] / 3) << "a table has a word for each";
  lesson.next("A list pays if its fills cost less than it saves");
  const std::uint32_t builds = lesson.viewer.snapshot().seen.verlet.rebuilds;
  EXPECT_TRUE(lesson.plays_until([&] { return lesson.viewer.snapshot().seen.verlet.rebuilds > builds; }));
  lesson.next("one kernel does the force and the next move");
}

}  // namespace
}  // namespace cellglass
