#include "engine/space/particle_data.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/elements.hpp"
#include "engine/core/text.hpp"

namespace cellglass {

std::string DataColumn::shown_name() const {
  constexpr std::string_view taken =
      " speed neighbours candidates cell index warp rank x y z none species q4 q6 psi6 cluster cluster_size ";
  const std::string word = lower_case(name);
  const bool is_taken = taken.find(' ' + word + ' ') != std::string_view::npos || word.starts_with("coordination");
  return is_taken ? "file_" + name : name;
}

const DataColumn* ParticleData::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &DataColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

DataColumn* ParticleData::find(std::string_view name) {
  const auto found = std::ranges::find(columns, name, &DataColumn::name);
  return found == columns.end() ? nullptr : &*found;
}

Vec3d ParticleData::turned(const DataColumn& column, std::size_t particle) const {
  const Vec3d vector{column.at(particle, 0), column.at(particle, 1), column.at(particle, 2)};
  return {dot(vector, axes[0]), dot(vector, axes[1]), dot(vector, axes[2])};
}

void ParticleData::set_species(const std::vector<std::string>& names, std::vector<std::uint32_t> of) {
  std::vector<bool> occurs(names.size());
  for (const std::uint32_t k : of) occurs[k] = true;
  std::vector<std::string> sorted;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (occurs[k] && std::ranges::count(sorted, names[k]) == 0) sorted.push_back(names[k]);
  }
  std::ranges::sort(sorted, {}, [](const std::string& name) {
    const double number = parse_number(name).value_or(NAN);
    return std::pair(std::isnan(number) ? HUGE_VAL : number, name);
  });
  std::vector<std::uint32_t> place(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) place[k] = std::ranges::find(sorted, names[k]) - sorted.begin();
  for (std::uint32_t& k : of) k = place[k];
  species = std::move(sorted);
  species_of = std::move(of);
}

std::vector<std::uint64_t> ParticleData::species_counts() const {
  std::vector<std::uint64_t> counts(species.size());
  for (const std::uint32_t k : species_of) ++counts[k];
  return counts;
}

bool ParticleData::has_elements() const {
  const auto elements = std::ranges::count_if(species, [](const auto& name) { return element_named(name) != nullptr; });
  return elements > 0 && 2 * elements >= std::ssize(species) && std::ranges::count(species, "A") == 0;
}

double ParticleData::full_colour() const {
  const DataColumn* colour = find("colour");
  if (colour == nullptr) return 1;
  double largest = 0;
  for (const double value : colour->values) largest = std::max(largest, value);
  return largest > 255 ? 65'535 : largest > 1 || colour->is_integer ? 255 : 1;
}

void ParticleData::select(std::span<const std::uint32_t> kept) {
  count = kept.size();
  for (DataColumn& column : columns) select_particles(column.values, kept, column.components);
  select_particles(unturned, kept);
  select_particles(species_of, kept);
  set_species(species, std::move(species_of));
}

}  // namespace cellglass
