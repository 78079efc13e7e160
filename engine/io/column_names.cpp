#include "engine/io/column_names.hpp"

#include <algorithm>
#include <set>

#include "engine/core/elements.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

struct VectorHeadings {
  std::string name;
  std::array<std::string, 3> parts;
};

/// The vector that a heading may be the first part of.
std::optional<VectorHeadings> vector_starting_with(const std::string& heading) {
  const std::string word = lower_case(heading);
  constexpr std::array<const char*, 4> usual[] = {{"velocity", "vx", "vy", "vz"},
                                                  {"force", "fx", "fy", "fz"},
                                                  {"normal", "nx", "ny", "nz"},
                                                  {"image", "ix", "iy", "iz"},
                                                  {"colour", "red", "green", "blue"},
                                                  {"colour", "r", "g", "b"},
                                                  {"colour", "diffuse_red", "diffuse_green", "diffuse_blue"},
                                                  {"velocity", "velocity_0", "velocity_1", "velocity_2"}};
  for (const auto& [name, x, y, z] : usual) {
    if (word == x) return VectorHeadings{name, {x, y, z}};
  }
  if (!word.ends_with("_x")) return std::nullopt;
  const std::string stem = word.substr(0, word.size() - 1);
  return VectorHeadings{heading.substr(0, heading.size() - 2), {word, stem + 'y', stem + 'z'}};
}

void join_vectors(ParticleData& data) {
  const auto scalar = [&](const std::string& word) {
    const auto found = std::ranges::find_if(
        data.columns, [&](const DataColumn& one) { return one.components == 1 && lower_case(one.heading) == word; });
    return found == data.columns.end() ? nullptr : &*found;
  };
  for (DataColumn& first : data.columns) {
    const auto vector = first.components == 1 ? vector_starting_with(first.heading) : std::nullopt;
    if (!vector) continue;
    const std::array parts{&first, scalar(vector->parts[1]), scalar(vector->parts[2])};
    const bool may_be_flat = vector->name == "velocity" || vector->name == "force";
    if (parts[1] == nullptr || (parts[2] == nullptr && !may_be_flat)) continue;
    DataColumn whole{
        .heading = vector->name, .components = 3, .is_integer = true, .values = std::vector<double>(3 * data.count)};
    for (std::size_t c = 0; c < 3 && parts[c] != nullptr; ++c) {
      whole.is_integer &= parts[c]->is_integer;
      for (std::size_t k = 0; k < data.count; ++k) whole.values[3 * k + c] = parts[c]->values[k];
      *parts[c] = {.components = 0};
    }
    first = std::move(whole);
  }
  std::erase_if(data.columns, [](const DataColumn& column) { return column.components == 0; });
}

std::string usual_name(const DataColumn& column) {
  struct Meaning {
    const char* name;
    int components;
    std::string_view headings;
  };
  constexpr Meaning meanings[] = {{"id", 1, " id ids atom_id particle_id particle_identifier "},
                                  {"velocity", 3, " velocity velocities velo vel v "},
                                  {"colour", 3, " colour colours color colors rgb "},
                                  {"molecule", 1, " molecule mol mol_id molid molecule_id "},
                                  {"charge", 1, " charge charges initial_charges "},
                                  {"radius", 1, " radius radii "},
                                  {"diameter", 1, " diameter "},
                                  {"mass", 1, " mass "},
                                  {"masses", 1, " masses "},
                                  {"momenta", 3, " momenta "}};
  const std::string word = lower_case(column.heading);
  for (const auto& [name, components, headings] : meanings) {
    if (column.components == components && headings.find(' ' + word + ' ') != std::string_view::npos) return name;
    if (word == name) return "file_" + column.heading;  // it is not of that shape
  }
  return column.heading;
}

/// Adds _2, _3 and so on until it is new.
std::string unique_among(std::set<std::string>& taken, const std::string& name) {
  std::string tried = name;
  for (int k = 2; !taken.insert(lower_case(tried)).second; ++k) tried = name + '_' + std::to_string(k);
  return tried;
}

}  // namespace

std::vector<double> masses_in(const ParticleData& data) {
  for (const char* name : {"masses", "mass"}) {
    if (const DataColumn* column = data.find(name); column != nullptr && column->components == 1) return column->values;
  }
  std::vector<double> of_species(data.species.size(), 1);
  for (std::size_t k = 0; k < of_species.size() && data.has_elements(); ++k) {
    if (const Element* element = element_named(data.species[k])) of_species[k] = element->mass;
  }
  std::vector<double> masses(data.count, 1);
  for (std::size_t k = 0; k < data.species_of.size(); ++k) masses[k] = of_species[data.species_of[k]];
  return masses;
}

void name_columns(ParticleData& data) {
  join_vectors(data);
  std::set<std::string> headings;
  std::set<std::string> names;
  for (DataColumn& column : data.columns) {
    column.heading = unique_among(headings, column.heading.empty() ? "column" : column.heading);
    column.name = unique_among(names, usual_name(column));
  }
  if (const DataColumn* diameter = data.find("diameter"); diameter != nullptr && !names.contains("radius")) {
    DataColumn radius{"radius", "radius", 1, false, diameter->values};
    for (double& value : radius.values) value /= 2;
    data.columns.push_back(std::move(radius));
  }
  if (const DataColumn* momenta = data.find("momenta"); momenta != nullptr && !names.contains("velocity")) {
    DataColumn velocity{"velocity", "velocity", 3, false, momenta->values};
    const std::vector<double> masses = masses_in(data);
    for (std::size_t k = 0; k < velocity.values.size(); ++k) velocity.values[k] /= masses[k / 3];
    data.columns.push_back(std::move(velocity));
  }
}

}  // namespace cellglass
