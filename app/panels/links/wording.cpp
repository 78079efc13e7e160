#include "app/panels/links/wording.hpp"

#include <algorithm>
#include <format>

#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// The whole numbers in [low, high), with their noun.
std::string whole_range(double low, double high, std::string_view noun) {
  const double first = std::max(std::ceil(low), 0.0);
  const double last = std::ceil(high) - 1;
  if (last < first) return std::format("{}s in [{:.4g}, {:.4g})", noun, low, high);
  const std::string end = number_of(static_cast<std::uint64_t>(last), noun);
  return last == first ? end : std::format("{} to {}", with_commas(static_cast<std::uint64_t>(first)), end);
}

std::string name_cell_with_key(const Lit& lit, const SessionSnapshot& session) {
  std::string cell = name_cell(lit.cell, session.box.dimensions);
  if (lit.bucket != no_index) return std::format("{}, bucket {}", cell, lit.bucket);
  if (lit.key == no_index) return cell;
  return std::format("{}, {} {}", cell, session.structure.blocks ? "place" : "number", lit.key);
}

}  // namespace

std::string number_of(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string name_particle(ParticleId id, Index index) { return std::format("id {}, at index {}", id, index); }

std::string name_cell(Cell cell, int dimensions) {
  return dimensions == 3 ? std::format("cell ({}, {}, {})", cell.x, cell.y, cell.z)
                         : std::format("cell ({}, {})", cell.x, cell.y);
}

std::string name_range(const Pointer& range) {
  if (const auto* occupancy = std::get_if<pointer::ByOccupancy>(&range))
    return "holding " + whole_range(occupancy->low, occupancy->high, "particle");
  const auto& [name, low, high] = std::get<pointer::ByQuantity>(range);
  if (name == "neighbours") return "with " + whole_range(low, high, "hit");
  if (name == "candidates") return "with " + whole_range(low, high, "test");
  if (name == "rank" && low == std::floor(low) && high == low + 1) return std::format("of rank {}", low);
  return std::format("with {} in [{:.4g}, {:.4g})", name, low, high);
}

std::vector<std::string> describe_lit(const Pointer& at, const SessionSnapshot& session) {
  const Lit& lit = session.seen.summary.lit;
  const bool mid_step = session.next_stage != 0;
  const std::string particles = number_of(lit.particles, "particle");
  const std::string cells = number_of(lit.cells, "cell");
  const std::string when = !mid_step && session.structure.skin ? " at the last build" : "";
  if (is_range(at) && mid_step) return {"A bar is lit only between steps"};
  if (std::holds_alternative<pointer::ByOccupancy>(at))
    return {cells + " " + name_range(at), particles + " in all" + when};
  if (is_range(at)) {
    std::vector<std::string> lines{particles + " " + name_range(at)};
    if (session.structure.has_cells) lines.push_back("in " + cells + when);
    return lines;
  }
  if (lit.index == no_index) {
    if (!lit.has_cell) return {};
    return {name_cell_with_key(lit, session), lit.particles == 0 ? "empty" + when : particles + when};
  }
  std::vector<std::string> lines{name_particle(lit.id, lit.index)};
  if (lit.has_cell) lines.push_back("in " + name_cell_with_key(lit, session) + when);
  if (!mid_step)
    lines.push_back(number_of(lit.tally.neighbours, "hit") + " in " + number_of(lit.tally.candidates, "test"));
  return lines;
}

}  // namespace cellglass
