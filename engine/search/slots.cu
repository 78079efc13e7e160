#include "engine/search/slots.hpp"

#include "engine/core/text.hpp"
#include "engine/search/brute.hpp"
#include "engine/search/sort_rows.hpp"

namespace cellglass {
namespace {

/// "insert": each particle takes the next slot of its cell. A full cell raises the alarm, and the table grows.
template <class Table>
struct InsertIntoSlots {
  Grid grid;
  const Position* positions;
  Table table;

  KernelInfo describe() const {
    return KernelInfo(StageRole::fill)
        .reads(positions)
        .updates_atomically(table.counts)
        .writes(table.entries)
        .as_sets({.rows = table.cells,
                  .ends = table.counts,
                  .row_stride = table.address(1, 0),
                  .entry_stride = table.address(0, 1),
                  .longest = table.slots});
  }
  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    table.add(grid.index_of(grid.cell_of(positions[i])), i, alarm);
  }
};

/// "tidy": decides whether this build sorts memory by cell first. If not, the launches that would do so idle.
struct CountBuilds {
  Slots::Age* age;

  KernelInfo describe() const { return KernelInfo(StageRole::check, "decide").updates(age); }
  CELLGLASS_HD void operator()(Index /*i*/) const { age->tidy_now = age->builds++ % Slots::builds_between_tidies == 0; }
};

}  // namespace

Slots::Slots(const IndexedPoints& points, const SearchOptions& options)
    : points_(points),
      options_(options),
      tidier_(points, {.cutoff = options.cutoff,
                       .cell_size = options.cell_size,
                       .reorder = options.reorder,
                       .kernels = Kernels::plain}),
      table_(points.device(), tidier_.view().keys(), points.size() / tidier_.view().keys() + 1),
      age_(points.device(), "flags", 1) {}

void Slots::build() {
  Device& device = points_.device();
  const std::uint32_t* tidy_now = &age_.data()->tidy_now;
  if (tidier_.view().runs.reordered) {
    device.labelled("tidy", [&] {
      launch(device, {"tidy"}, 1, CountBuilds{age_.data()});
      device.only_if(tidy_now, "this build is one that tidies memory",
                     [&] { device.scoped("tidy", [&] { tidier_.group(); }); });
    });
  }
  tidier_.reorder(tidy_now);

  const Position* current = points_.reordered();
  const std::size_t bytes = points_.size() * (sizeof(Position) + sizeof(Index)) + table_.counts().bytes();
  fill(device, "zero", table_.counts().data(), table_.cells(), 0);
  with_table([&](auto table) {
    launch(device, {"insert", bytes}, points_.size(), InsertIntoSlots<decltype(table)>{view().grid, current, table});
  });
  sort_rows(device, view(), current);
}

bool Slots::grow(const Fault& fault) {
  if (!fault.overflowed(table_.counts().data())) return false;
  const std::uint64_t entries = fault.needed * table_.cells();
  if (entries <= max<std::uint64_t>(std::uint64_t{2048} * points_.size(), 1 << 22)) return table_.grow(fault);
  if (points_.size() > Brute::most_particles) {
    throw CapacityError("a slot table here needs " + as_bytes(static_cast<double>(entries * sizeof(Index))) +
                        ", nearly all empty, since one cell holds " + with_commas(fault.needed) +
                        " particles; use the structure 'sparse'");
  }
  const Cell shape = view().grid.shape();
  double narrowest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape[axis] > 1) narrowest = min(narrowest, points_.box().widths()[axis] / shape[axis]);
  }
  SearchOptions wider = options_;
  wider.cell_size = 2 * narrowest / wider.cutoff;
  *this = Slots(points_, wider);
  return true;
}

Slots::View Slots::view() const {
  return with_table([&](auto table) {
    return View{tidier_.view().grid, table.counts,        table.entries,
                table.slots,         table.address(1, 0), table.address(0, 1)};
  });
}

std::vector<ArrayInfo> Slots::arrays() const {
  using enum ArrayInfo::Meaning;
  return {ArrayInfo::of("counts", table_.counts(), cell),
          ArrayInfo::of("slots", table_.entries(), slot, current_particle)};
}

StructureInfo Slots::describe() const {
  static constexpr std::string_view parameters[] = {"cell_size", "slot_layout"};
  return {.name = name,
          .summary = "Every cell has the same number of slots, so one pass fills the table, with no prefix sum.",
          .parameters = parameters,
          .rows = {{"cell", "address", "slots: indices in memory", true}},
          .slot_table = {{table_.slots(), table_.entries().size(), table_.counts().data()}}};
}

}  // namespace cellglass
