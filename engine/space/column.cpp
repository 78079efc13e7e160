// The particles' attributes, as columns and as described arrays.
#include "engine/core/errors.hpp"
#include "engine/space/particles.hpp"

namespace cellglass {

std::pair<const Particles::Attribute*, const ColumnInfo*> Particles::find_column(std::string_view name) const {
  std::pair<const Attribute*, const ColumnInfo*> of_file;
  for (const Attribute& a : attributes_) {
    const auto found = std::ranges::find(a.columns, name, &ColumnInfo::name);
    if (found == a.columns.end()) continue;
    if (a.kind != Kind::from_file) return {&a, &*found};
    of_file = {&a, &*found};
  }
  return of_file;
}

ColumnList Particles::columns() const {
  ColumnList all;
  for (const Attribute& a : attributes_) {
    if (a.kind != Kind::from_file || find_column(a.columns[0].name).first == &a)
      all.insert(all.end(), a.columns.begin(), a.columns.end());
  }
  return all;
}

template <class T, class ValueAt>
void Particles::attach_column(const std::string& name, int components, const ValueAt& value_at) {
  std::vector<T> values(std::size_t{size_} * components);
  for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<T>(value_at(k));
  const ColumnInfo column{names_.insert(name).first->c_str(), "", scalar_type_of<T>(), components};
  attributes_.push_back({.name = names_.insert("file: " + name).first->c_str(),
                         .width = components * sizeof(T),
                         .kind = Kind::from_file,
                         .current = {*device_, "file columns", std::as_bytes(std::span(values))},
                         .scalar = column.scalar,
                         .columns = {column},
                         .label = "file columns"});
}

void Particles::attach(std::shared_ptr<const ParticleData> data) {
  if (data && data->count < size_) throw Error("the file's columns are too short for the particles");
  std::erase_if(attributes_, [](const Attribute& a) { return a.kind == Kind::from_file; });
  data_ = std::move(data);
  if (!data_) return;
  if (!data_->species.empty())
    attach_column<std::uint32_t>("species", 1, [&](std::size_t k) { return data_->species_of[k]; });
  for (const DataColumn& column : data_->columns) {
    const std::span used = std::span(column.values).first(std::size_t{size_} * column.components);
    const bool fits = column.is_integer && std::ranges::all_of(used, [](double v) { return std::abs(v) < 0x1p31; });
    const auto attach_as = [&](const std::string& name, int components, const auto& value_at) {
      fits ? attach_column<std::int32_t>(name, components, value_at) : attach_column<float>(name, components, value_at);
    };
    if (column.components <= 3) {
      attach_as(column.shown_name(), column.components, [&](std::size_t k) { return used[k]; });
      continue;
    }
    for (int c = 0; c < column.components; ++c)
      attach_as(column.name + '_' + std::to_string(c + 1), 1, [&](std::size_t k) { return column.at(k, c); });
  }
}

ColumnView Particles::column(std::string_view name) const {
  const auto [a, column] = find_column(name);
  if (a == nullptr) return {};
  return {a->current.data() + column->offset, a->width, column->scalar, column->components,
          a->is_by_id() ? positions().current : nullptr};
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
    all.push_back({a.label, a.current.data(), size_, a.width, a.is_by_id() ? particle_id : current_particle, number,
                   a.scalar, unit});
    if (a.kind == Kind::carried)
      all.push_back({a.name, a.next.data(), size_, a.width, next_particle, number, a.scalar, unit});
  }
  return all;
}

}  // namespace cellglass
