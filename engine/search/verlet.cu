#include "engine/search/verlet.hpp"

#include <numeric>

#include "engine/search/neighbour_list.hpp"
#include "engine/search/sort_rows.hpp"
#include "engine/search/verlet_fill.hpp"

namespace cellglass {
namespace {

constexpr const char* when_stale = "a particle has moved half the skin";

/// "check skin": each particle looks at how far it has come since the list was made.
struct CheckSkin {
  Space space;
  const Position* next;
  SkinWatch watch;
  Verlet::State* state;

  KernelInfo describe() const {
    return KernelInfo(StageRole::check).reads(next, watch.anchors).updates_atomically(state);
  }
  CELLGLASS_HD void operator()(Index i) const { watch.check(space, i, next[i]); }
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
        .reads(carrier.sources(), check.watch.anchors)
        .updates_atomically(check.state)
        .writes(carrier.targets());
  }
  CELLGLASS_HD void operator()(Index i) const {
    const Position position = load(carrier.from + i);
    check(i);
    carrier.copy(i, i, position);
  }
};

// Walking the cells again is worth while if there are many neighbours, and too many particles for a table to stay in
// the cache.
bool suits_masks(const IndexedPoints& points, const SearchOptions& options, double reach) {
  Device& device = points.device();
  const bool builds_tuned = options.kernels == Kernels::tuned && options.reorder && points.reorderable() != nullptr &&
                            !device.options().deterministic;
  if (!builds_tuned || options.list_form != ListForm::automatic)
    return builds_tuned && options.list_form == ListForm::masks;
  const double mean_neighbours = 4 * std::pow(reach, points.box().dimensions) * points.size() / points.box().volume();
  const Hardware hardware = device.backend().hardware();
  return device.is_gpu() && mean_neighbours > 24 && points.size() > hardware.threads() / 2 &&
         mean_neighbours * sizeof(Index) * points.size() > static_cast<double>(hardware.cache_bytes);
}

/// Every candidate costs masks a bit, so they get thin cells, which offer a quarter fewer.
SearchOptions options_for_cells(const IndexedPoints& points, SearchOptions options, double reach) {
  if (suits_masks(points, options, reach)) options.x_subdivisions = max(options.x_subdivisions, 4);
  options.cutoff = reach;
  return options;
}

}  // namespace

Verlet::Verlet(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      cutoff_(options.cutoff),
      skin_(max(min(options.skin * cutoff_, points.box().largest_cutoff() - cutoff_), 0.0)),
      cells_(points, options_for_cells(points, options, cutoff_ + skin_)),
      list_(points.device(), points.size(), 0, {"list offsets", "list content"}),
      anchors_(points.device(), "list anchors", points.size()),
      state_(points.device(), "flags", 1) {
  state_.write({});
  if (suits_masks(points, options, cutoff_ + skin_)) {
    needs_ = {points.device(), "flags", 1};
  } else if (cells_.is_tuned()) {
    table_ = make_table(0);
  }
}

SlotTable<> Verlet::make_table(Index slots) const {
  return {points_.device(), points_.size(), slots, {"list counts", "list content"}};
}

void Verlet::build() {
  if (!is_tuned()) return build_plain();
  check_skin(true);
  rebuild_tuned(&state_.data()->rebuild_now, false);
}

SkinWatch Verlet::watch(std::uint32_t* flag) const {
  const double limit = max(skin_ / 2 - 1e-5 * cutoff_, 0.0);  // short of half, by more than rounding
  return {anchors_.data(), static_cast<float>(limit * limit), flag};
}

void Verlet::check_skin(bool also_copy) {
  Device& device = points_.device();
  const Index count = points_.size();
  const CheckSkin check{Space(points_.box()), points_.positions(), watch(&state_.data()->stale), state_.data()};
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

void Verlet::rebuild_tuned(const std::uint32_t* only_if, bool is_unobserved) {
  Device& device = points_.device();
  const Index count = points_.size();
  const TunedLoop loop(*points_.reorderable(), cutoff_ + skin_, nullptr);
  detail::Anchoring anchoring{anchors_.data()};
  if (is_unobserved) anchoring = {anchors_.data(), state_.data(), points_.reorderable()->carrier(true)};
  device.only_if(only_if, when_stale, [&] {
    device.scoped("cells", [&] { cells_.build(); });
    if (has_masks()) {
      return launch(device, {"fill list"}, count,
                    detail::FillMasks{loop, cells_.sieve(), masks(), needs_.data(), most_entries_, anchoring});
    }
    const detail::FillTable fill{
        {loop, cells_.view(), cells_.sieve()}, table_->counts().data(), view(), table_->slots(), anchoring};
    if (device.is_gpu() && count < device.backend().hardware().threads() / 16) {
      launch(device, {"fill list"}, 32 * count, detail::FillTableByWarps{fill});
    } else {
      launch(device, {"fill list"}, count, fill);
    }
    sort_rows(device, view(), loop.positions);
  });
}

// A pass leaves the particles in the other copy, and the next pass reads them there, so no step copies them. A rebuild
// sorts them back into the first copy, and so must then write both.
void Verlet::pass_twice(const std::function<void(const PassWatch&)>& pass) {
  State* state = state_.data();
  for (const auto& [flag, other] :
       {std::pair(&state->stale, &state->rebuild_now), {&state->rebuild_now, &state->stale}}) {
    pass({watch(flag), other, &state->age});
    rebuild_tuned(flag, true);
    points_.reorderable()->exchange_copies();
  }
}

void Verlet::grow_masks() {
  const MaskNeeds needs = needs_.read();
  const double mean_candidates =
      std::pow(3 * (cutoff_ + skin_), points_.box().dimensions) * points_.size() / points_.box().volume();
  words_ = {};
  table_.reset();
  // Every particle gets room for the most candidates, so a few crowded ones make masks too wasteful as well.
  if (needs.words > 128 + mean_candidates / 8) {
    needs_ = {};
    table_ = make_table(0);
    return;
  }
  words_each_ = needs.words + needs.words / 32;
  most_entries_ = (needs.entries + needs.entries / 4 + row_unit) / row_unit * row_unit;
  words_ = {points_.device(), "list content", std::size_t{words_each_} * points_.size()};
}

bool Verlet::grow(const Fault& fault) {
  if (needs_.size() > 0 && fault.overflowed(needs_.data())) {
    grow_masks();
  } else if (table_ && fault.overflowed(table_->counts().data())) {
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
  if (!is_tuned()) return {points_.size(), list_.content().data(), list_.offsets().data()};
  if (!has_masks()) return table_view();
  if (!table_) table_ = make_table(most_entries_);
  Device& device = points_.device();
  std::uint32_t* is_stale = &needs_.data()->table_is_stale;
  device.only_if(is_stale, "the list has been rebuilt", [&] {
    launch(device, {"write out list"}, points_.size(),
           detail::SpellOutMasks{masks(), table_view(), table_->counts().data()});
  });
  fill(device, "write out list", is_stale, 1, 0);
  return table_view();
}

Verlet::View Verlet::table_view() const {
  const Index count = points_.size();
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
  if (has_masks()) {
    all.push_back(ArrayInfo::of("list masks", words_, number));
    return all;
  }
  all.push_back(is_tuned() ? ArrayInfo::of("list counts", table_->counts(), current_particle)
                           : ArrayInfo::of("list offsets", list_.offsets(), current_particle, slot));
  all.push_back(ArrayInfo::of("list", is_tuned() ? table_->entries() : list_.content(), slot, current_particle));
  return all;
}

StructureInfo Verlet::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "x_subdivisions", "kernels", "skin", "list_form"};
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
