#include "engine/io/lammps_atoms.hpp"

#include <algorithm>
#include <numeric>

#include "engine/core/errors.hpp"
#include "engine/io/unit_cell.hpp"

namespace cellglass {

void LammpsAtoms::check_whole(std::string_view word, std::size_t enough_digits) {
  const std::size_t decimals = word.size() - std::min(word.find('.'), word.size());
  most_decimals_ = std::max(most_decimals_, decimals);
  has_exponents_ |= std::ranges::any_of(word, [](char letter) { return letter > '9'; });
  if (!lines_.stops_after(word)) return;
  const std::size_t zeros = std::min(word.find_first_not_of("+-0."), word.size());
  const std::size_t digits = word.size() - zeros - (word.find('.', zeros) == std::string_view::npos ? 0 : 1);
  const bool whole = decimals == most_decimals_ || (digits >= enough_digits && !has_exponents_);
  if (!whole || decimals < 2 || ids_.size() < 10) lines_.fail_as_cut(word);
}

/// Processes write their atoms in any order, so ids are what keeps an atom the same from frame to frame.
void LammpsAtoms::sort_by_id(Frame& frame) {
  if (std::ranges::is_sorted(ids_)) return;
  std::vector<std::uint32_t> order(ids_.size());
  std::iota(order.begin(), order.end(), 0);
  std::size_t comparisons = 0;
  std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
    if (++comparisons % (1 << 18) == 0) lines_.bytes().report();
    return ids_[a] < ids_[b];
  });
  frame.select(order);
}

void LammpsAtoms::fill(Frame& frame, LammpsCell cell, bool lacks_z) {
  frame.points = std::move(points_);
  columns_.finish(frame);
  sort_by_id(frame);

  cell.edges = without_rounding_tilt(cell.edges, 1e-12);
  const auto [a, b, c] = cell.edges;
  const bool level = a.z == 0 && b.z == 0;
  // A 2D run is written as one plane in a thin box that claims to be periodic in z.
  const bool flat = lacks_z || (ids_.size() > 2 && frame.is_flat() && level && c.x == 0 && c.y == 0);
  if (flat) {
    cell.edges[2] = {};
    cell.periodic[2] = false;
  }
  try {
    if (flat && !level) throw InputError("the box leans out of the plane of x and y, so the atoms need a z");
    frame.set_cell(cell.edges, cell.origin, cell.periodic);
  } catch (const InputError& error) {
    lines_.go_to(cell.stated);
    lines_.fail(error.what());
  }
  if (flat) frame.box.dimensions = 2;
}

}  // namespace cellglass
