// The selected particle's neighbour loop, and its place in the structure's arrays.
#include "engine/device/launch.hpp"
#include "engine/observe/summary.hpp"

namespace cellglass {
namespace {

struct FindSelected {
  const Position* positions;
  ParticleId id;
  Selection* selection;

  CELLGLASS_HD void operator()(Index i) const {
    if (positions[i].id == id) selection->index = i;
  }
};

template <class View, class Cells>
struct TraceSelected {
  Neighbours<View> neighbours;
  Cells cells;
  const float* samples;
  int channels;
  const std::uint64_t* curve_keys;  ///< only in `sorted`
  const Position* anchors;          ///< only in `verlet`, whose loop visits no cells
  Selection* selection;
  DrawBuffers buffers;

  CELLGLASS_HD void operator()(Index /*thread*/) const {
    const Index i = selection->index;
    if (i == no_index) return;
    const Space& space = neighbours.space;
    const Position position = neighbours.positions[i];
    const Position binned = anchors != nullptr ? anchors[i] : position;
    Selection found{.index = i,
                    .id = position.id,
                    .offset = space.offset(position),
                    .cell = cells.grid.cell_of(binned),
                    .key = neighbours.view.key_of(i, position),
                    .strayed = length(space.separation(position, binned))};

    Index slot = 0;
    cells.for_each_member(cells.key_of(i, binned), [&](Index j) {
      if (j == i) found.slot = slot;
      ++slot;
    });
    if (curve_keys != nullptr) found.curve_key = curve_keys[cells.row(found.key).first - cells.content() + found.slot];
    for (int c = 0; c < channels; ++c) found.samples[c] = samples[std::size_t{i} * channels + c];

    neighbours.view.for_each_candidate(i, position, [&](Index j) { cast(j, Role::rejected); });
    found.tally =
        neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) { cast(j, Role::neighbour); });
    cast(i, Role::selected);
    if (anchors == nullptr) {
      cells.grid.for_each_cell(position, [&](Cell cell) {
        ++found.cells_visited;
        if (buffers.marks == nullptr) return;
        buffers.marks->add_box(cells.grid, space.dimensions(), cell, cell + Cell{1, 1, 1},
                               cell == found.cell ? Stroke::bold : Stroke::faint);
      });
    }
    *selection = found;
    if (buffers.marks == nullptr) return;
    buffers.marks->selected = {found.offset, 1};
    buffers.marks->anchor = {found.offset - space.separation(position, binned), anchors != nullptr ? 1.0F : 0.0F};
  }

  CELLGLASS_HD void cast(Index j, Role role) const {
    if (buffers.spheres != nullptr) buffers.spheres[j].tag = neighbours.positions[j].id * 4 + static_cast<Index>(role);
  }
};

template <class View>
struct CopyStrip {
  View view;
  const Position* first_particle;  ///< null if there is none
  Index first_key;
  Summary* summary;

  CELLGLASS_HD void operator()(Index r) const {
    Index wanted = first_key;
    if (wanted == no_index && summary->selection.index != no_index) {
      wanted = summary->selection.key - min<Index>(summary->selection.key, 2);
    } else if (wanted == no_index) {
      wanted = first_particle != nullptr ? min(view.key_of(0, *first_particle), view.keys()) : 0;
    }
    const Index first = min(wanted, max<Index>(view.keys(), 1) - 1);
    if (r == 0) {
      summary->strip.first_key = first;
      summary->strip.keys = view.keys();
    }
    if (first + r >= view.keys()) return;
    const StridedSpan<Index> row = view.row(first + r);
    Strip::Row& copy = summary->strip.row[r];
    copy.first = row.first - view.content();
    copy.count = static_cast<Index>(row.size());
    for (Index k = 0; k < min(copy.count, Strip::entries_per_row); ++k)
      copy.entries[k] = row.first != nullptr ? row[k] : k;
  }
};

}  // namespace

void trace_selection(const Search& search, ParticleId id, const float* samples, int channels, Summary* summary,
                     const DrawBuffers& buffers) {
  const Particles& particles = search.particles();
  const Position* positions = particles.positions().current;
  const StructureInfo info = search.describe();
  const std::uint64_t* curve_keys = info.curve ? info.curve->keys : nullptr;
  const Position* anchors = info.skin ? info.skin->anchors : nullptr;
  launch(particles.device(), {"selection"}, particles.size(), FindSelected{positions, id, &summary->selection});
  std::visit(
      [&](const auto& structure) {
        using Trace = TraceSelected<decltype(structure.view()), decltype(structure.cells())>;
        launch(particles.device(), {"selection"}, 1,
               Trace{{structure.view(), Space(particles.box()), Cutoff(search.options().cutoff), positions},
                     structure.cells(),
                     samples,
                     channels,
                     curve_keys,
                     anchors,
                     &summary->selection,
                     buffers});
      },
      search.structure());
}

void copy_strip(const Search& search, Index first_key, Summary* summary) {
  search.with_neighbours([&]<class View>(const Neighbours<View>& neighbours) {
    launch(search.particles().device(), {"summary"}, Strip::rows,
           CopyStrip<View>{neighbours.view, search.particles().size() > 0 ? neighbours.positions : nullptr, first_key,
                           summary});
  });
}

}  // namespace cellglass
