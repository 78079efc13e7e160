#include "engine/search/verlet.hpp"

#include <numeric>

#include "engine/search/neighbour_list.hpp"
#include "engine/search/sort_rows.hpp"
#include "engine/search/tuned_neighbours.hpp"

namespace cellglass {
namespace {

constexpr const char* when_stale = "a particle has moved half the skin";

/// "check skin": two particles that have each moved under half the skin cannot have crossed it between them.
struct CheckSkin {
  Space space;
  const Position* next;
  const Position* anchors;
  float limit_squared;
  Verlet::State* state;

  KernelInfo describe() const { return KernelInfo(StageRole::check).reads(next, anchors).updates_atomically(state); }
  CELLGLASS_HD void operator()(Index i) const {
    const Vec3 moved = space.separation(next[i], anchors[i]);
    if (dot(moved, moved) > limit_squared || next[i].id != anchors[i].id) atomic_store(state->stale, 1);
  }
};

/// One thread turns the stale flag into the decision that the later launches of this build obey.
struct Decide {
  Verlet::State* state;

  KernelInfo describe() const { return KernelInfo(StageRole::check, "decide").updates(state); }
  CELLGLASS_HD void operator()(Index /*i*/) const {
    const std::uint32_t stale = state->stale;
    *state = {
        .stale = 0, .rebuild_now = stale, .age = stale != 0 ? 0 : state->age + 1, .rebuilds = state->rebuilds + stale};
  }
};

/// A tuned step's first pass also carries each particle across, which is all that most steps need.
struct CheckSkinAndCopy {
  CheckSkin check;
  Carrier carrier;

  KernelInfo describe() const {
    return KernelInfo(StageRole::check, "check skin and copy")
        .reads(carrier.sources(), check.anchors)
        .updates_atomically(check.state)
        .writes(carrier.targets());
  }
  CELLGLASS_HD void operator()(Index i) const {
    const Position position = load(carrier.from + i);
    check(i);
    carrier.copy(i, i, position);
  }
};

/// The tuned list needs no count and no scan, since every row has its place already.
struct FillTable {
  static constexpr int least_blocks = 1;

  SievedNeighbours neighbours;
  Index* counts;
  Verlet::View table;
  Index slots;
  Position* anchors;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill, "fill table")
        .reads(neighbours)
        .writes(counts, anchors)
        .writes(table.entries)
        .as_sets(table.layout());
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    Index* place = table.first_of(i);
    Index count = 0;
    const auto add = [&](Index j) {
      if (count++ < slots) *place = j;
      place += table.entry_stride;
    };
    neighbours.for_each_index(i, add);
    counts[i] = count;
    while (count % Verlet::row_unit != 0) add(i);
    anchors[i] = neighbours.positions[i];
    if (count > slots) alarm.overflow(counts, count);
  }
};

SearchOptions with_cutoff(SearchOptions options, double cutoff) {
  options.cutoff = cutoff;
  return options;
}

}  // namespace

Verlet::Verlet(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      cutoff_(options.cutoff),
      skin_(max(min(options.skin * cutoff_, points.box().largest_cutoff() - cutoff_), 0.0)),
      cells_(points, with_cutoff(options, cutoff_ + skin_)),
      list_(points.device(), points.size(), 0, {"list offsets", "list content"}),
      anchors_(points.device(), "list anchors", points.size()),
      state_(points.device(), "flags", 1) {
  state_.write({});
  if (cells_.is_tuned()) table_ = SlotTable<>(points.device(), points.size(), 0, {"list counts", "list content"});
}

void Verlet::build() { is_tuned() ? build_tuned() : build_plain(); }

void Verlet::check_skin(bool also_copy) {
  Device& device = points_.device();
  const Index count = points_.size();
  const double limit = max(skin_ / 2 - 1e-5 * cutoff_, 0.0);  // short of half, by more than rounding
  const CheckSkin check{Space(points_.box()), points_.positions(), anchors_.data(), static_cast<float>(limit * limit),
                        state_.data()};
  if (also_copy) {
    const Carrier carrier = points_.reorderable()->carrier();
    launch(device, {"check skin", anchors_.bytes() + count * carrier.bytes()}, count, CheckSkinAndCopy{check, carrier});
    points_.reorderable()->reorder_the_rest(nullptr);
  } else {
    launch(device, {"check skin", 2 * anchors_.bytes()}, count, check);
  }
  launch(device, {"check skin"}, 1, Decide{state_.data()});
}

void Verlet::build_plain() {
  Device& device = points_.device();
  const Position* current = points_.reordered();
  const std::uint32_t* rebuild_now = &state_.data()->rebuild_now;

  check_skin(false);
  device.only_if(rebuild_now, when_stale, [&] { device.scoped("cells", [&] { cells_.group(); }); });
  cells_.reorder(rebuild_now);
  device.only_if(rebuild_now, when_stale, [&] {
    const Neighbours<Counting::View> neighbours{cells_.view(), Space(points_.box()), Cutoff(cutoff_ + skin_), current};
    detail::list_neighbours(device, neighbours, list_.view(), anchors_.data());
    sort_rows(device, view(), current);
  });
}

void Verlet::build_tuned() {
  Device& device = points_.device();
  const SievedNeighbours neighbours{TunedLoop(*points_.reorderable(), cutoff_ + skin_, nullptr), cells_.view(),
                                    cells_.sieve()};
  check_skin(true);
  device.only_if(&state_.data()->rebuild_now, when_stale, [&] {
    device.scoped("cells", [&] { cells_.build(); });
    launch(device, {"fill list"}, points_.size(),
           FillTable{neighbours, table_->counts().data(), view(), table_->slots(), anchors_.data()});
    sort_rows(device, view(), neighbours.positions);
  });
}

bool Verlet::grow(const Fault& fault) {
  if (table_ && fault.overflowed(table_->counts().data())) {
    // A table gives every particle room for the longest row, so a few crowded ones make it too wasteful to keep.
    const std::vector<Index> counts = table_->counts().download();
    const std::uint64_t listed = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    if (fault.needed <= 64 || fault.needed * counts.size() <= 4 * listed + (1 << 22)) {
      table_->grow(fault);
    } else {
      table_.reset();
    }
  } else if (!list_.grow(fault)) {
    return false;
  }
  invalidate();
  return true;
}

void Verlet::use(Kernels kernels) {
  cells_.use(kernels);
  invalidate();
}

Verlet::View Verlet::view() const {
  const Index count = points_.size();
  if (!is_tuned()) return {count, list_.content().data(), list_.offsets().data()};
  const auto of = [&](auto table) {
    return View{count,
                table.entries,
                nullptr,
                table.counts,
                static_cast<Index>(table.address(1, 0)),
                static_cast<Index>(table.address(0, 1))};
  };
  return points_.device().is_gpu() ? of(table_->view<SlotLayout::slot_major>())
                                   : of(table_->view<SlotLayout::cell_major>());
}

std::vector<ArrayInfo> Verlet::arrays() const {
  using enum ArrayInfo::Meaning;
  std::vector<ArrayInfo> all = cells_.arrays();
  all.push_back(is_tuned() ? ArrayInfo::of("list counts", table_->counts(), current_particle)
                           : ArrayInfo::of("list offsets", list_.offsets(), current_particle, slot));
  all.push_back(ArrayInfo::of("list", is_tuned() ? table_->entries() : list_.content(), slot, current_particle));
  return all;
}

StructureInfo Verlet::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "x_subdivisions", "kernels", "skin"};
  return {.name = name,
          .summary =
              "Each particle keeps a list of those within the cutoff plus a skin, until any has moved half the skin.",
          .parameters = parameters,
          .loop_visits_cells = false,
          .build_kernels = is_tuned() && cells_.builds_tuned() ? Kernels::tuned : Kernels::plain,
          .query_kernels = is_tuned() ? Kernels::tuned : Kernels::plain,
          .rows = {{"index", is_tuned() ? "address" : "offset", "list: indices in memory", false}},
          .skin = {{skin_, state(), anchors()}}};
}

}  // namespace cellglass
