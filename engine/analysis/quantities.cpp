#include "engine/analysis/quantities.hpp"

namespace cellglass {

std::vector<QuantityInfo> quantities_of(const Particles& particles) {
  std::vector<QuantityInfo> all;
  for (const ColumnInfo& column : particles.columns()) {
    const std::string name = column.name;
    const ColumnView view = particles.column(name);
    if (column.components > 1)
      all.push_back({name == "velocity" ? "speed" : name, column.unit, false, {view, QuantityView::magnitude}});
    for (int c = 0; c < column.components; ++c)
      all.push_back({column.components > 1 ? name + '-' + (name == "colour" ? "rgb" : "xyz")[c] : name,
                     column.unit,
                     is_integer(column.scalar),
                     {view, c}});
  }
  for (int axis = 0; axis < 3; ++axis) all.push_back({std::string(1, "xyz"[axis]), "", false, {{}, axis, true}});
  return all;
}

QuantityView quantity_named(const Particles& particles, std::string_view name) {
  const std::vector<QuantityInfo> all = quantities_of(particles);
  const auto found = std::ranges::find(all, name, &QuantityInfo::name);
  return found == all.end() ? QuantityView() : found->view;
}

}  // namespace cellglass
