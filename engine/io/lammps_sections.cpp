#include "engine/io/lammps_sections.hpp"

#include <algorithm>

#include "engine/core/text.hpp"
#include "engine/io/column_collector.hpp"
#include "engine/io/delimited_rows.hpp"

namespace cellglass {

void LammpsSections::add(std::span<const std::string_view> row, std::string_view comment) {
  if (std::ranges::none_of(row, holds_number)) {
    section_ = lower_case(row.size() == 3 && row[0] == "Atom" ? row[2] : row[0]);
    return;
  }
  if (row.size() < 2) return;
  const auto number = [&](std::size_t k) { return parse_number(row[k]).value_or(NAN); };
  if (section_ == "velocities" && row.size() >= 4)
    velocities_.push_back({number(0), {number(1), number(2), number(3)}});
  if (section_ == "labels") labels_[std::string(row[0])] = row[1];
  if (section_ != "masses") return;
  masses_[std::string(row[0])] = number(1);
  // Structure builders name each type in a comment, as in "1 15.999 # O".
  if (const Fields words = fields_of(comment, ' '); words.size() == 1)
    labels_.try_emplace(std::string(row[0]), words[0]);
}

void LammpsSections::name_types(ParticleData& data) const {
  std::vector<std::string> names = data.species;
  DataColumn types{"type", "type", 1, true};
  for (std::string& name : names) {
    if (!labels_.contains(name) || !holds_digits(name)) return;
    name = tidy_species(labels_.at(name));
  }
  for (const std::uint32_t k : data.species_of) types.values.push_back(*parse_number(data.species[k]));
  data.columns.push_back(std::move(types));
  data.set_species(names, std::move(data.species_of));
}

void LammpsSections::give_velocities(Frame& frame) const {
  const DataColumn* ids = frame.data.find("id");
  if (velocities_.empty() || ids == nullptr) return;
  DataColumn column{"velocity", "velocity", 3, false, std::vector<double>(3 * ids->values.size(), NAN)};
  for (const auto& [id, velocity] : velocities_) {
    const auto found = std::ranges::lower_bound(ids->values, id);
    for (int axis = 0; axis < 3 && found != ids->values.end() && *found == id; ++axis)
      column.values[3 * (found - ids->values.begin()) + axis] = velocity[axis];
  }
  if (std::ranges::any_of(column.values, [](double value) { return std::isnan(value); })) {
    frame.warnings.emplace_back("the Velocities section does not cover every atom, so it is left out");
  } else {
    frame.data.columns.push_back(std::move(column));
  }
}

void LammpsSections::apply(Frame& frame) const {
  ParticleData& data = frame.data;
  give_velocities(frame);
  if (data.species.empty()) return;
  std::vector<double> of_species;
  for (const std::string& type : data.species) {
    const auto numbered = std::ranges::find_if(labels_, [&](const auto& label) { return label.second == type; });
    const auto found = masses_.find(masses_.contains(type) || numbered == labels_.end() ? type : numbered->first);
    if (found != masses_.end()) of_species.push_back(found->second);
  }
  if (of_species.size() == data.species.size()) {
    DataColumn& masses = data.columns.emplace_back("mass", "mass");
    for (const std::uint32_t k : data.species_of) masses.values.push_back(of_species[k]);
  }
  name_types(data);
}

}  // namespace cellglass
