#include "engine/search/choice.hpp"

#include "engine/search/search.hpp"

namespace cellglass {

const char* choose_structure(const Circumstances& given) {
  // Cells must suit the largest radius, and the k nearest have no radius at all.
  if (given.wants_nearest || given.radii_spread > 3) return Tree::name;
  const std::uint64_t cells = Grid(given.box, given.cutoff, given.cutoff).cell_count();
  const std::uint64_t always_cheap = given.is_asked_once && !given.on_gpu ? 1 << 10 : 1 << 20;
  if (cells <= clamped<std::uint64_t>(std::uint64_t{32} * given.points, always_cheap, 1 << 30)) return Counting::name;
  return Hashed::name;
}

}  // namespace cellglass
