#include "app/panels/step/particle_path.hpp"

#include <algorithm>
#include <format>
#include <numeric>

namespace cellglass {
namespace {

using Meaning = ArrayInfo::Meaning;

/// The slots of one row: `count` of them, `stride` apart.
struct RowOfSlots {
  std::size_t first = 0, count = 0, stride = 1;
};

/// Empty if its bounds were not copied.
RowOfSlots slots_of_row(const Inspection& inspection, const Inspection::Rows& rows, std::size_t key) {
  const std::vector<std::uint64_t>& bounds = inspection.arrays[rows.bounds].values;
  const std::size_t place = rows.first + key * rows.step;
  if (place + rows.to_end >= bounds.size()) return {};
  if (rows.is_table()) return {key * rows.row_stride, std::min(bounds[place], rows.longest), rows.entry_stride};
  return {bounds[place], bounds[place + rows.to_end] - std::min(bounds[place], bounds[place + rows.to_end])};
}

std::string label_of_bound(const Inspection::Array& bounds, const Inspection::Rows& rows, Index key) {
  const std::string whose = !rows.by_cell                   ? ""
                            : bounds.place == Meaning::cell ? std::format("cell {}: ", key)
                            : rows.cells.empty()            ? std::format("bucket {}: ", key)
                                                            : "its cell: ";
  if (rows.step > 1) return std::format("cell {}: its row's begin, then its end", key);
  if (bounds.made_by == StageRole::scan && !bounds.is_final) return whose + "its offset, where the row ends";
  return whose + (bounds.is_final && !rows.is_table() ? "its offset, where the row starts" : "its counter");
}

class PathFinder {
 public:
  PathFinder(const Inspection& inspection, bool is_before_reorder, ParticleId id)
      : inspection_(&inspection),
        id_(id),
        next_(index_in(inspection.next)),
        current_(is_before_reorder ? std::nullopt : index_in(inspection.current)),
        newest_(is_before_reorder ? next_ : current_) {}

  std::optional<Index> newest() const { return newest_; }

  std::vector<ParticlePath::Hop> hops() {
    for (const Inspection::Rows& rows : inspection_->rows) follow_rows(rows);
    for (std::size_t k = 0; k < inspection_->arrays.size(); ++k) follow_own_entry(k);
    std::vector<ParticlePath::Hop> ordered;
    for (const std::size_t array : arrays_in_order(*inspection_)) {
      const auto hop = std::ranges::find(found_, array, [](const ParticlePath::Hop& h) { return h.entry.array; });
      if (hop != found_.end()) ordered.push_back(*hop);
    }
    return ordered;
  }

 private:
  std::optional<Index> index_in(const std::vector<Position>& copy) const {
    const auto found = std::ranges::find(copy, id_, &Position::id);
    return found == copy.end() ? std::nullopt : std::optional(static_cast<Index>(found - copy.begin()));
  }
  std::optional<Index> index_as(Meaning meaning) const {
    return meaning == Meaning::next_particle ? next_ : meaning == Meaning::current_particle ? current_ : std::nullopt;
  }

  void add(ArrayEntry entry, std::string label) {
    if (entry.place < inspection_->arrays[entry.array].values.size()) found_.push_back({entry, std::move(label)});
  }

  void follow_rows(const Inspection::Rows& rows) {
    const Inspection::Array& bounds = inspection_->arrays[rows.bounds];
    const Inspection::Array& content = inspection_->arrays[rows.content];
    const std::optional<Index> index = rows.by_cell ? newest_ : current_;
    if (!index || *index >= rows.keys.size() || rows.keys[*index] == no_index) return;
    if (rows.by_cell && bounds.is_kept) return;  // they were built for where the particles once were
    const Index key = rows.keys[*index];
    add({rows.bounds, rows.first + key * rows.step}, label_of_bound(bounds, rows, key));
    if (!content.is_final) return;
    // Sorted content is final before its bounds are.
    const RowOfSlots row = bounds.is_final ? slots_of_row(*inspection_, rows, key) : RowOfSlots{0, content.size};
    if (!rows.by_cell) {
      if (row.count > 0) add({rows.content, row.first}, std::format("its row of {} starts here", row.count));
      return;
    }
    const std::optional<Index> own = index_as(content.value);
    for (std::size_t k = 0, slot = row.first; own && k < row.count && slot < content.values.size();
         ++k, slot += row.stride) {
      if (content.values[slot] != *own) continue;
      slot_ = {rows.content, slot};
      return add(*slot_, std::format("its slot holds its index, {}", *own));
    }
  }

  void follow_own_entry(std::size_t k) {
    const Inspection::Array& array = inspection_->arrays[k];
    if (!array.is_final || array.is_kept || is_an_index(array.value)) return;
    const bool is_beside_content =
        slot_ && array.place == Meaning::slot && array.size == inspection_->arrays[slot_->array].size;
    const std::size_t place = is_beside_content ? slot_->place : index_as(array.place).value_or(no_index);
    if (place >= array.values.size()) return;
    if (array.value != Meaning::particle_id)
      return add({k, place}, std::format("{}[{}] = {}", array.name, place, array.values[place]));
    add({k, place},
        std::format("id {} is {}at index {}", id_, array.place == Meaning::next_particle ? "" : "now ", place));
  }

  const Inspection* inspection_;
  ParticleId id_;
  std::optional<Index> next_, current_, newest_;
  std::optional<ArrayEntry> slot_;
  std::vector<ParticlePath::Hop> found_;
};

}  // namespace

std::vector<std::size_t> arrays_in_order(const Inspection& inspection) {
  std::vector<std::size_t> order(inspection.arrays.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {},
                    [&](std::size_t k) { return std::pair(k == 0 ? 0 : inspection.arrays[k].finished_in, k); });
  return order;
}

std::optional<ParticlePath> path_of(const Inspection& inspection, bool is_before_reorder, ParticleId id) {
  PathFinder finder(inspection, is_before_reorder, id);
  const std::optional<Index> index = finder.newest();
  if (!index) return std::nullopt;
  return ParticlePath{(is_before_reorder ? inspection.next : inspection.current)[*index], finder.hops()};
}

std::optional<ParticleId> example_particle(const Inspection& inspection, bool is_before_reorder, const Grid& grid,
                                           const Box& box, Vec3d eye) {
  const std::vector<Position>& newest = is_before_reorder ? inspection.next : inspection.current;
  std::optional<ParticleId> best;
  std::pair<bool, double> least{true, HUGE_VAL};
  for (std::size_t i = 0; i < newest.size(); ++i) {
    const std::pair rank{grid.cell_of(newest[i]) == grid.cell_of(inspection.current[i]),
                         length(decode(box, newest[i]) - eye)};
    if (rank >= least) continue;
    least = rank;
    best = newest[i].id;
  }
  return best;
}

const Inspection::Rows* rows_bounded_by(const Inspection& inspection, std::size_t array) {
  const auto found = std::ranges::find(inspection.rows, array, &Inspection::Rows::bounds);
  return found == inspection.rows.end() ? nullptr : &*found;
}

const Position* particle_of(const Inspection& inspection, ArrayEntry entry) {
  const Inspection::Array& array = inspection.arrays[entry.array];
  const auto at = [&](Meaning meaning, std::size_t index) {
    const std::vector<Position>& copy = indexed_by(inspection, meaning);
    return is_an_index(meaning) && index < copy.size() ? &copy[index] : nullptr;
  };
  if (!is_an_index(array.value)) return at(array.place, entry.place);
  if (!array.is_final || (array.is_kept && array.value == Meaning::next_particle)) return nullptr;
  return is_in_use(inspection, entry) ? at(array.value, array.values[entry.place]) : nullptr;
}

bool is_in_use(const Inspection& inspection, ArrayEntry entry) {
  const auto rows = std::ranges::find(inspection.rows, entry.array, &Inspection::Rows::content);
  if (rows == inspection.rows.end()) return true;
  const Inspection::Array& bounds = inspection.arrays[rows->bounds];
  if (!bounds.is_final) return true;
  if (!rows->is_table())
    return rows->step > 1 || bounds.values.size() < bounds.size || entry.place < bounds.values.back();
  if (rows->row_stride == 0 || rows->entry_stride == 0) return false;
  const bool is_by_slot = rows->entry_stride > rows->row_stride;
  const std::size_t key = is_by_slot ? entry.place % rows->entry_stride : entry.place / rows->row_stride;
  const RowOfSlots row = slots_of_row(inspection, *rows, key);
  return entry.place < row.first + row.count * row.stride;
}

std::optional<Cell> cell_of(const Inspection& inspection, ArrayEntry entry) {
  const Inspection::Rows* rows = rows_bounded_by(inspection, entry.array);
  const std::size_t key = rows != nullptr ? (entry.place - rows->first) / rows->step : 0;
  return rows != nullptr && key < rows->cells.size() ? std::optional(rows->cells[key]) : std::nullopt;
}

}  // namespace cellglass
