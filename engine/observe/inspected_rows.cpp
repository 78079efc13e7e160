#include "engine/observe/inspected_rows.hpp"

#include <algorithm>

namespace cellglass {
namespace {

/// Nothing unless both the bounds and the content are among the arrays.
std::optional<Inspection::Rows> rows_among(std::span<const ArrayInfo> arrays, const RowLayout& layout,
                                           const void* content) {
  const auto* bound = static_cast<const std::byte*>(layout.begins != nullptr ? layout.begins : layout.ends);
  const auto holder_of = [&](const void* address) -> std::size_t {
    return std::ranges::find_if(arrays, [&](const ArrayInfo& array) { return array.holds(address); }) - arrays.begin();
  };
  Inspection::Rows rows{.bounds = holder_of(bound),
                        .content = holder_of(content),
                        .row_stride = layout.row_stride,
                        .entry_stride = layout.entry_stride,
                        .longest = layout.longest};
  if (rows.bounds == arrays.size() || rows.content == arrays.size()) return std::nullopt;
  const ArrayInfo& bounds = arrays[rows.bounds];
  rows.first = (bound - bounds.begin()) / bounds.stride;
  rows.step = layout.step / bounds.stride;
  rows.to_end = (static_cast<const std::byte*>(layout.ends) - bound) / bounds.stride;
  return rows;
}

/// A block table in the host's memory, so that a view's look-ups can run there.
struct HostBlockTable {
  std::vector<std::uint64_t> keys, block_keys;
  std::vector<Index> blocks;

  /// Points `table` at the copy, and returns how many cells it stores: none if it is unfinished, or too large to copy.
  std::size_t stand_in_for(BlockTable& table, Device& device, std::span<const Stage> to_come, std::size_t most) {
    const ArrayInfo buckets = ArrayInfo::of("", table.keys, table.buckets);
    const auto changes_it = [&](const Stage& stage) { return stage.output_to(buckets) != nullptr; };
    if (table.buckets > 4 * most || std::ranges::any_of(to_come, changes_it)) return 0;
    const Index count = read(device, table.count);
    keys = download(device, table.keys, table.buckets);
    if (count > table.capacity || std::ranges::count(keys, BlockTable::no_key) == 0) return 0;
    blocks = download(device, table.blocks, table.buckets);
    block_keys = download(device, table.block_keys, count);
    table.keys = keys.data();
    table.blocks = blocks.data();
    table.block_keys = block_keys.data();
    return std::size_t{count} * cells_per_block;
  }
};

}  // namespace

std::vector<Inspection::Rows> inspect_rows(const Search& search, std::span<const ArrayInfo> arrays,
                                           std::span<const Position> newest, std::span<const Stage> to_come,
                                           std::size_t most) {
  std::vector<Inspection::Rows> all;
  const auto add = [&]<class View>(View view) {
    if constexpr (requires { view.layout(); }) {
      std::optional<Inspection::Rows> rows = rows_among(arrays, view.layout(), view.content());
      if (!rows || std::ranges::count(all, rows->bounds, &Inspection::Rows::bounds) > 0) return;
      std::size_t keys = view.keys();
      [[maybe_unused]] HostBlockTable copy;
      if constexpr (requires { view.table; })
        keys = copy.stand_in_for(view.table, search.particles().device(), to_come, most);
      for (Index i = 0; keys > 0 && i < newest.size(); ++i) rows->keys.push_back(view.key_of(i, newest[i]));
      rows->by_cell = CellView<View> || std::is_same_v<View, Hashed::View>;
      if constexpr (CellView<View>) {
        for (Index key = 0; key < std::min(keys, most); ++key) rows->cells.push_back(view.cell_at(key));
      }
      all.push_back(std::move(*rows));
    }
  };
  std::visit(
      [&](const auto& structure) {
        add(structure.cells());
        add(structure.view());
      },
      search.structure());
  return all;
}

}  // namespace cellglass
