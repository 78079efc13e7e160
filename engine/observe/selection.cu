// The selected particle's neighbour loop, and its place in the structure's arrays.
#include "engine/device/launch.hpp"
#include "engine/observe/cell_marks.hpp"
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
  bool has_cells, has_candidates;   ///< brute force has neither: it tests everything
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
    const auto count_slots = [&](Index j) {
      if (j == i) found.slot = slot;
      ++slot;
    };
    found.slot = i;
    if (has_cells) cells.for_each_member(cells.key_of(i, binned), count_slots);
    if (curve_keys != nullptr) found.curve_key = curve_keys[cells.row(found.key).first - cells.content() + found.slot];
    for (int c = 0; c < channels; ++c) found.samples[c] = samples[std::size_t{i} * channels + c];

    cast(i, Role::selected);
    found.tally = neighbours.for_each(i, [&](Index j, Vec3 /*separation*/, float /*squared*/) {
      if (cast(j, Role::neighbour)) add_image(i, j);
    });
    neighbours.view.for_each_candidate(i, position, [&](Index j) {
      if (cast(j, Role::rejected) && has_candidates) add_image(i, j);
    });
    if (anchors == nullptr) cells.grid.for_each_cell(position, [&](Cell /*cell*/) { ++found.cells_visited; });
    if (anchors == nullptr && has_cells && buffers.marks != nullptr) draw_cells(position, found);
    if (buffers.marks != nullptr) found.images = buffers.marks->image_count;
    *selection = found;
    if (buffers.marks == nullptr) return;
    const Vec3 centre = buffers.spheres[i].centre;
    buffers.marks->selected = {centre, 1};
    buffers.marks->anchor = {centre - space.separation(position, binned), anchors != nullptr ? 1.0F : 0.0F};
  }

  /// False if it has a role already, or there is no picture.
  CELLGLASS_HD bool cast(Index j, Role role) const {
    if (buffers.spheres == nullptr || static_cast<Role>(buffers.spheres[j].tag & 3) != Role::bystander) return false;
    buffers.spheres[j].tag += static_cast<Index>(role);
    return true;
  }

  /// Where the distance test sees particle j, if that is across a periodic face.
  CELLGLASS_HD void add_image(Index i, Index j) const {
    const Position own = neighbours.positions[i];
    const Position other = neighbours.positions[j];
    bool wraps = false;
    for (int axis = 0; axis < 3; ++axis) {
      const std::int64_t direct = std::int64_t{own.ticks[axis]} - other.ticks[axis];
      wraps = wraps || direct != static_cast<std::int32_t>(direct);
    }
    if (!wraps) return;
    Sphere image = buffers.spheres[j];
    image.centre = buffers.spheres[i].centre - neighbours.space.separation(own, other);
    buffers.marks->add(image);
  }

  /// Each as its image nearest to the particle. A cell that is seen across a face is outlined where it lies, too.
  CELLGLASS_HD void draw_cells(const Position& own, const Selection& found) const {
    const Space& space = neighbours.space;
    const int dimensions = space.dimensions();
    // Finer cells lie in more layers, so each must be clearer.
    const float opacity = 0.06F * min(1.0F, 3 / std::cbrt(static_cast<float>(found.cells_visited)));
    cells.grid.for_each_cell(own, [&](Cell cell) {
      const Vec3 middle = Marks::middle(cells.grid, dimensions, cell);
      Cell wraps;
      for (int axis = 0; axis < dimensions; ++axis) {
        const float share = static_cast<float>(own.ticks[axis]) * 0x1p-32F;
        if (space.is_periodic(axis)) wraps[axis] = static_cast<int>(std::rint(share - middle[axis]));
      }
      const bool is_own = cell == found.cell;
      Solid solid = solid_of(cells.grid, dimensions, cell, wraps);
      solid.opacity = is_own ? 0.16F : opacity;
      add_with_edges(*buffers.marks, solid, dimensions, is_own ? Stroke::bold : Stroke::faint);
      if (wraps != Cell()) buffers.marks->add_box(cells.grid, dimensions, cell, cell + Cell{1, 1, 1}, Stroke::faint);
    });
  }
};

template <class View>
struct CopyStrip {
  View view;
  const Position* first_particle;  ///< null if there is none
  Index first_key;
  const std::uint8_t* is_lit;  ///< null if nothing is pointed at
  bool follows_lit;
  Summary* summary;

  CELLGLASS_HD Index wanted_start() const {
    const Lit& lit = summary->lit;
    const Index lit_row = CellView<View> ? lit.key : std::is_same_v<View, Hashed::View> ? lit.bucket : lit.index;
    if (follows_lit && lit_row != no_index) return lit_row - min<Index>(lit_row, 1);
    if (first_key != no_index) return first_key;
    if (summary->selection.index != no_index) return summary->selection.key - min<Index>(summary->selection.key, 1);
    return first_particle != nullptr ? min(view.key_of(0, *first_particle), view.keys()) : 0;
  }

  CELLGLASS_HD void operator()(Index r) const {
    const Index first = min(wanted_start(), max<Index>(view.keys(), 1) - 1);
    bool is_reordered = false;
    if constexpr (requires { view.runs; }) is_reordered = view.runs.reordered;
    if (r == 0) {
      summary->strip.first_key = first;
      summary->strip.keys = view.keys();
      summary->strip.is_reordered = is_reordered;
    }
    if (first + r >= view.keys()) return;
    const StridedSpan<Index> row = view.row(first + r);
    Strip::Row& copy = summary->strip.row[r];
    copy.first = row.first - view.content();
    copy.count = static_cast<Index>(row.size());
    copy.lit = 0;
    for (Index k = 0; k < min(copy.count, Strip::entries_per_row); ++k) {
      copy.entries[k] = row.first != nullptr ? row[k] : k;
      if (is_lit == nullptr) continue;
      copy.lit |= std::uint64_t{is_lit[is_reordered ? copy.first + k : copy.entries[k]]} << k;
    }
    copy.has_cell = CellView<View>;
    if constexpr (requires { view.table; }) copy.has_cell = (first + r) / cells_per_block < view.table.size();
    if constexpr (CellView<View>) copy.cell = copy.has_cell ? view.cell_at(first + r) : Cell();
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
                     info.has_cells,
                     info.rows.has_value() || info.is_tree,
                     &summary->selection,
                     buffers});
      },
      search.structure());
}

void copy_strip(const Search& search, Index first_key, Summary* summary, const std::uint8_t* is_lit, bool follows_lit) {
  search.with_neighbours([&]<class View>(const Neighbours<View>& neighbours) {
    launch(search.particles().device(), {"summary"}, Strip::rows,
           CopyStrip<View>{neighbours.view, search.particles().size() > 0 ? neighbours.positions : nullptr, first_key,
                           is_lit, follows_lit, summary});
  });
}

}  // namespace cellglass
