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

  CELLGLASS_HD void operator()(Index i, Alarm alarm) const {
    table.add(grid.index_of(grid.cell_of(positions[i])), i, alarm);
  }
};

/// "tidy": decides whether this build sorts memory by cell first. If not, the launches that would do so idle.
struct CountBuilds {
  Slots::Age* age;
  CELLGLASS_HD void operator()(Index /*i*/) const { age->tidy_now = age->builds++ % Slots::builds_between_tidies == 0; }
};

}  // namespace

Slots::Slots(Particles& particles, const SearchOptions& options)
    : particles_(&particles),
      options_(options),
      tidier_(particles, {.cutoff = options.cutoff,
                          .cell_size = options.cell_size,
                          .reorder = options.reorder,
                          .kernels = Kernels::plain}),
      table_(particles.device(), tidier_.view().keys(), particles.size() / tidier_.view().keys() + 1),
      age_(particles.device(), "flags", 1) {}

void Slots::build() {
  Device& device = particles_->device();
  const std::uint32_t* tidy_now = &age_.data()->tidy_now;
  if (options_.reorder) {
    device.labelled("tidy", [&] {
      launch(device, {"tidy"}, 1, CountBuilds{age_.data()});
      device.only_if(tidy_now, [&] { tidier_.group(); });
    });
  }
  tidier_.reorder(tidy_now);

  const Position* current = particles_->positions().current;
  const std::size_t bytes = particles_->size() * (sizeof(Position) + sizeof(Index)) + table_.counts().bytes();
  fill(device, "zero", table_.counts().data(), table_.cells(), 0);
  with_table([&](auto table) {
    launch(device, {"insert", bytes}, particles_->size(),
           InsertIntoSlots<decltype(table)>{view().grid, current, table});
  });
  sort_rows(device, view(), current);
}

bool Slots::grow(const Fault& fault) {
  if (!fault.overflowed(table_.counts().data())) return false;
  const std::uint64_t entries = fault.needed * table_.cells();
  if (entries <= max<std::uint64_t>(std::uint64_t{2048} * particles_->size(), 1 << 22)) return table_.grow(fault);
  if (particles_->size() > Brute::most_particles) {
    throw CapacityError("a slot table here needs " + as_bytes(static_cast<double>(entries * sizeof(Index))) +
                        ", nearly all empty, since one cell holds " + with_commas(fault.needed) +
                        " particles; use the structure 'sparse'");
  }
  const Cell shape = view().grid.shape();
  double narrowest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (shape[axis] > 1) narrowest = min(narrowest, particles_->box().widths()[axis] / shape[axis]);
  }
  SearchOptions wider = options_;
  wider.cell_size = 2 * narrowest / wider.cutoff;
  *this = Slots(*particles_, wider);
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
          ArrayInfo::of("slots", table_.entries(), number, current_particle)};
}

}  // namespace cellglass
