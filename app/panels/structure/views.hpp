// A view for each part that a structure may say it has. The Structure panel draws the one that applies.
#pragma once

#include "app/panels/panel.hpp"

namespace cellglass {

void draw_slot_table(Context& context, const StructureInfo::Table& table);
void draw_curve_key(Context& context, const Curve& curve);
void draw_blocks_view(Context& context);
void draw_verlet_view(Context& context, double skin);
void draw_buckets_view(Context& context, Index buckets);
void draw_tree_view(Context& context);

}  // namespace cellglass
