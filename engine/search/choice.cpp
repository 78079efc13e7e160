#include "engine/search/choice.hpp"

#include "engine/search/search.hpp"

namespace cellglass {

const char* choose_structure(const Circumstances& given) {
  // Cells must suit the largest radius, and the k nearest have no radius at all.
  if (given.wants_nearest || given.radii_spread > 3) return Tree::name;
  const std::uint64_t cells = Grid(given.box, given.cutoff, given.cutoff).cell_count();
  // For one query, a GPU clears a grid so quickly that even one whose cells must be widened is the fastest.
  const std::uint64_t cells_each = !given.is_asked_once ? 32 : given.on_gpu ? 128 : 8;
  const std::uint64_t always_cheap = given.is_asked_once && !given.on_gpu ? 1 << 10 : 1 << 20;
  if (cells <= clamped<std::uint64_t>(cells_each * given.points, always_cheap, 1 << 30)) return Counting::name;
  return Hashed::name;
}

}  // namespace cellglass
