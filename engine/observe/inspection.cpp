#include "engine/observe/inspection.hpp"

#include <algorithm>
#include <functional>

namespace cellglass {

Inspection inspect_arrays(const Search& search) {
  using enum ArrayInfo::Meaning;
  const Particles& particles = search.particles();
  const auto start_of = [&](const auto* data, std::size_t size) {
    return download(particles.device(), data, std::min(size, Inspection::most_entries));
  };
  Inspection inspection{start_of(particles.positions().next, particles.size()),
                        start_of(particles.positions().current, particles.size())};
  const auto add = [&](Inspection::Array array, const auto& elements, auto number_of) {
    for (const auto& element : elements) array.values.push_back(std::invoke(number_of, element));
    inspection.arrays.push_back(std::move(array));
  };

  add({"moved ids", next_particle, number, particles.size()}, inspection.next, &Position::id);
  for (const ArrayInfo& array : search.arrays()) {
    const Inspection::Array copy{array.name, array.place, array.value, array.size};
    if (array.width == sizeof(std::uint32_t)) {
      add(copy, start_of(static_cast<const std::uint32_t*>(array.data), array.size), std::identity());
    } else {
      add(copy, start_of(static_cast<const std::uint64_t*>(array.data), array.size), std::identity());
    }
  }
  add({"ordered ids", current_particle, number, particles.size()}, inspection.current, &Position::id);
  add({"neighbours", current_particle, number, particles.size()}, start_of(search.tallies(), particles.size()),
      &Tally::neighbours);
  if (const auto* verlet = search.as<Verlet>())
    inspection.rebuilding = read(particles.device(), verlet->state()).rebuild_now != 0;
  if (const auto* sparse = search.as<Sparse>())
    inspection.blocks = read(particles.device(), sparse->view().table.count);
  return inspection;
}

}  // namespace cellglass
