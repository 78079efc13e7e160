// Which cells of the spatial hash collide, read from its real buckets.
#include "engine/device/launch.hpp"
#include "engine/observe/cell_marks.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

/// Calls `visit(cell)` once for each cell that has a particle in these slots.
template <class Visit>
CELLGLASS_HD void for_each_cell_among(const Hashed::Cells& cells, Index begin, Index end, Visit visit) {
  for (Index slot = begin; slot < end; ++slot) {
    if (cells.locate(cells.cell_at(slot)) == slot) visit(cells.cell_at(slot));
  }
}

/// A line joins the cells of each bucket that has several.
struct SurveyBuckets {
  Hashed::Cells cells;
  int dimensions;
  Summary* summary;
  Marks* marks;

  CELLGLASS_HD void operator()(Index bucket) const {
    BucketSample& sample = summary->buckets;
    const Index begin = cells.offsets[bucket], end = cells.offsets[bucket + 1];
    const bool is_shown = bucket < BucketSample::most_shown;
    const bool is_drawn = is_shown && marks != nullptr && summary->selection.index == no_index;
    Index count = 0;
    Cell last;
    for_each_cell_among(cells, begin, end, [&](Cell cell) {
      if (++count > 1 && is_drawn) {
        if (count == 2) add_edges(*marks, solid_of(cells.grid, dimensions, last), dimensions, Stroke::bold);
        add_edges(*marks, solid_of(cells.grid, dimensions, cell), dimensions, Stroke::bold);
        marks->add(Marks::middle(cells.grid, dimensions, last), Marks::middle(cells.grid, dimensions, cell),
                   Stroke::faint);
      }
      last = cell;
    });
    if (is_shown) sample.cells_in[bucket] = static_cast<std::uint8_t>(min<Index>(count, 255));
    if (count == 0) return;
    add_one(&sample.used, 0);
    atomic_add(sample.cells, count);
    if (count == 1) return;
    add_one(&sample.shared, 0);
    atomic_add(sample.colliding, count);
  }
};

/// A line leads from the selected particle's cell to each far one whose particles it has to read.
struct TraceStrangers {
  Hashed::Cells cells;
  int dimensions;
  Summary* summary;
  Marks* marks;

  CELLGLASS_HD void operator()(Index /*thread*/) const {
    const Selection& selection = summary->selection;
    if (selection.index == no_index) return;
    Index read = 0;
    cells.grid.for_each_run(cells.positions[selection.index], [&](Cell first, int length) {
      cells.for_each_span_of(first, length, [&](Index begin, Index end) {
        read += end - begin;
        if (marks == nullptr) return;
        for_each_cell_among(cells, begin, end, [&](Cell cell) {
          if (Hashed::is_in_run(cell, first, length)) return;
          add_edges(*marks, solid_of(cells.grid, dimensions, cell), dimensions, Stroke::bold);
          marks->add(Marks::middle(cells.grid, dimensions, selection.cell), Marks::middle(cells.grid, dimensions, cell),
                     Stroke::faint);
        });
      });
    });
    summary->buckets.strangers = read - 1 - selection.tally.candidates;
  }
};

}  // namespace

void survey_buckets(const Search& search, Summary* summary, Marks* marks) {
  const auto* hashed = search.as<Hashed>();
  if (hashed == nullptr) return;
  Device& device = search.particles().device();
  const int dimensions = search.particles().box().dimensions;
  launch(device, {"summary"}, hashed->cells().buckets, SurveyBuckets{hashed->cells(), dimensions, summary, marks});
  launch(device, {"selection"}, 1, TraceStrangers{hashed->cells(), dimensions, summary, marks});
}

}  // namespace cellglass
