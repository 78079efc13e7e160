// The particles' attributes, as columns and as described arrays.
#include "engine/core/errors.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

std::pair<const Particles::Attribute*, const ColumnInfo*> Particles::find_column(std::string_view name) const {
  for (const Attribute& a : attributes_) {
    if (const auto found = std::ranges::find(a.columns, name, &ColumnInfo::name); found != a.columns.end())
      return {&a, &*found};
  }
  return {};
}

ColumnList Particles::columns() const {
  ColumnList all;
  for (const Attribute& a : attributes_) all.insert(all.end(), a.columns.begin(), a.columns.end());
  return all;
}

ColumnView Particles::column(std::string_view name) const {
  const auto [a, column] = find_column(name);
  if (a == nullptr) return {};
  return {a->current.data() + column->offset, a->width, column->scalar, column->components,
          a->kind == Kind::by_id ? positions().current : nullptr};
}

std::vector<double> Particles::column_by_id(std::string_view name) const {
  const auto [a, column] = find_column(name);
  if (a == nullptr) throw InputError("the particles have no column '" + std::string(name) + "'");
  if (size_ == 0) return {};
  const std::vector<std::byte> bytes = bytes_by_id(a->name);
  const ColumnView on_host{bytes.data() + column->offset, a->width, column->scalar, column->components};
  std::vector<double> values;
  values.reserve(std::size_t{size_} * column->components);
  for (ParticleId id = 0; id < size_; ++id) {
    for (int c = 0; c < column->components; ++c) values.push_back(on_host.at<double>(id, c));
  }
  return values;
}

std::vector<ArrayInfo> Particles::arrays() const {
  using enum ArrayInfo::Meaning;
  std::vector<ArrayInfo> all;
  for (const Attribute& a : attributes_) {
    const char* unit = a.columns.empty() ? "" : a.columns.front().unit;
    all.push_back({a.name, a.current.data(), size_, a.width, a.kind == Kind::by_id ? particle_id : current_particle,
                   number, a.scalar, unit});
    if (a.kind == Kind::carried)
      all.push_back({a.name, a.next.data(), size_, a.width, next_particle, number, a.scalar, unit});
  }
  return all;
}

}  // namespace cellglass
