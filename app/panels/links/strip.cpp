#include "app/panels/links/strip.hpp"

#include "app/panels/links/pointing.hpp"

namespace cellglass {
namespace {

bool has_rows_of_cells(const Context& context) {
  const std::optional<StructureInfo::Rows>& rows = context.session.structure.rows;
  return rows && rows->keyed_by_cell;
}

/// The id comes from the device a frame later.
std::string name_index(const Context& context, Index index) {
  const Lit& lit = lit_in(context);
  return lit.index == index ? name_particle(lit.id, index) : std::format("the particle at index {}", index);
}

void point_in_strip(Context& context, const Pointer& at, const std::string& words) {
  point_at(context, at);
  context.view.mouse_is_in_strip = true;
  hint(words);
}

}  // namespace

bool is_row_lit(const Context& context, Index r) {
  const Lit& lit = lit_in(context);
  const Index lit_row = context.session.structure.buckets ? lit.bucket
                        : has_rows_of_cells(context)      ? lit.key
                                                          : lit.index;
  return context.session.seen.summary.strip.first_key + r == lit_row;
}

void point_at_row(Context& context, Index r) {
  const Strip& strip = context.session.seen.summary.strip;
  const Strip::Row& row = strip.row[r];
  const Index key = strip.first_key + r;
  if (context.session.structure.buckets)
    return hint(std::format("Bucket {}, which holds {}", key, number_of(row.count, "particle")));
  if (!has_rows_of_cells(context))
    return point_in_strip(context, pointer::ByIndex{key}, "The list of " + name_index(context, key));
  if (!row.has_cell) return hint("No block has taken this place");
  point_in_strip(context, pointer::AtCell{row.cell},
                 std::format("The row of {}, which holds {}", name_cell(row.cell, context.session.box.dimensions),
                             number_of(row.count, "particle")));
}

void point_at_entry(Context& context, Index r, Index entry) {
  const Strip& strip = context.session.seen.summary.strip;
  const Strip::Row& row = strip.row[r];
  const Index index = strip.index_of(row, entry);
  const std::string particle = name_index(context, index);
  point_in_strip(context, pointer::ByIndex{index},
                 strip.is_reordered ? std::format("{} is an index from before the reorder. It leads to what is now {}.",
                                                  row.entries[entry], particle)
                                    : std::format("{} is an index. It leads to {}.", index, particle));
}

}  // namespace cellglass
