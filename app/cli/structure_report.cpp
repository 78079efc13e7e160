#include "app/cli/structure_report.hpp"

#include <format>

#include "engine/analysis/measures.hpp"

namespace cellglass {
namespace {

using PairsByName = std::map<std::string, std::uint64_t>;

std::string species_in(const ParticleData& data, const Pair& pair) {
  return name_of_pair(data.species[data.species_of[pair[0]]], data.species[data.species_of[pair[1]]]);
}

void report_species_pairs(Json& result, const ParticleData& data, PairsByName pairs) {
  result["species"] = result["species_pairs"] = Json::object();
  for (const auto& [name, count] : pairs) {
    if (count > 0) result["species_pairs"][name] = count;
  }

  const std::vector<std::uint64_t> members = data.species_counts();
  for (std::size_t a = 0; a < members.size(); ++a) {
    result["species"][data.species[a]] = members[a];
    for (std::size_t b = 0; b < members.size(); ++b) {
      const auto bonds = static_cast<double>(pairs[name_of_pair(data.species[a], data.species[b])] * (a == b ? 2 : 1));
      if (bonds > 0)
        result["coordination"][data.species[b] + " around " + data.species[a]] =
            bonds / static_cast<double>(members[a]);
    }
  }
}

}  // namespace

void report_species(Json& result, const Search& search, const Rounding& rounding) {
  const ParticleData& data = *search.particles().data();
  PairsByName pairs;
  if (!data.species.empty()) {
    for (const auto& [name, counts] : count_pairs(search, 1)) pairs[name] = counts[0];
    for (const Pair& pair : rounding.lost()) ++pairs[species_in(data, pair)];
    for (const Pair& pair : rounding.gained()) --pairs[species_in(data, pair)];
  }
  report_species_pairs(result, data, std::move(pairs));
}

void report_species(Json& result, const ParticleData& data, std::span<const Pair> all) {
  PairsByName pairs;
  for (const Pair& pair : data.species.empty() ? all.first(0) : all) ++pairs[species_in(data, pair)];
  report_species_pairs(result, data, std::move(pairs));
}

void report_measures(Json& result, const Search& search, std::span<const std::string> names, double bond_length) {
  measure(search, names, bond_length);
  for (const std::string& name : names) {
    if (name.starts_with("cluster")) continue;
    double sum = 0;
    double count = 0;
    for (const double value : search.particles().column_by_id(name)) {
      sum += std::isnan(value) ? 0 : value;
      count += std::isnan(value) ? 0 : 1;
    }
    result["measures"][name] = count > 0 ? Json(sum / count) : Json();
  }
  if (std::ranges::none_of(names, [](const std::string& name) { return name.starts_with("cluster"); })) return;
  std::map<std::uint32_t, std::uint32_t> members_by_size;
  for (const std::uint32_t size : search.particles().values_by_id<std::uint32_t>("cluster_size"))
    ++members_by_size[size];
  Json sizes = Json::object();
  std::uint64_t clusters = 0;
  for (const auto& [size, members] : members_by_size) {
    sizes[std::to_string(size)] = members / size;
    clusters += members / size;
  }
  result["clusters"] = {
      {"count", clusters}, {"largest", clusters > 0 ? members_by_size.rbegin()->first : 0}, {"sizes", sizes}};
}

void write_pair_distribution(ByteWriter file, const ExactPairDistribution& distribution, std::size_t bins) {
  const std::vector<std::string> pairs = distribution.pairs();
  std::string header = "r,g";
  for (const std::string& pair : pairs) header += ',' + pair;
  file.write(header + '\n');
  for (std::size_t bin = 0; bin < bins; ++bin) {
    std::string row = std::format("{:.12g},{:.9g}", distribution.r(bin), distribution.g(bin));
    for (const std::string& pair : pairs) row += std::format(",{:.9g}", distribution.g(bin, pair));
    file.write(row + '\n');
  }
  file.commit();
}

}  // namespace cellglass
