// Pointing in a window on the structure's arrays, wherever one is drawn.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

/// Whether row `r` of the strip is that of the lit cell, or the list of the lit particle.
bool is_row_lit(const Context& context, Index r);
inline bool is_entry_lit(const Strip::Row& row, Index entry) { return (row.lit >> entry & 1) != 0; }

/// Call these while the mouse is over a row's key, or over one of its entries. They also say what it is.
void point_at_row(Context& context, Index r);
void point_at_entry(Context& context, Index r, Index entry);

}  // namespace cellglass
