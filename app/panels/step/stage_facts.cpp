#include "app/panels/step/stage_facts.hpp"

#include <algorithm>
#include <format>

#include "app/text/wording.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

/// Such as " Reads offsets, content."; empty if no array is accessed in that way.
std::string tell_access(const Stage& stage, StageArgument::Access access, const char* verb) {
  std::vector<std::string> names;
  for (const StageArgument& argument : stage.arguments) {
    const std::string name = argument.array.name;
    if (argument.access == access && !name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names.empty() ? "" : std::format(" {} {}.", verb, joined(names));
}

}  // namespace

std::string stage_facts(const Stage& stage, bool on_gpu) {
  using enum StageArgument::Access;
  const LaunchShape& shape = stage.shape;
  std::string facts = std::format("{}: {}", stage.id, counted(shape.items, "item"));
  if (shape.blocks > 0) {
    facts += std::format(", {}in {} of {}", on_gpu ? "" : "on a GPU ", counted(shape.blocks, "block"),
                         counted(shape.threads_per_block, "thread"));
  }
  facts += "." + tell_access(stage, read, "Reads") + tell_access(stage, write, "Writes") +
           tell_access(stage, update, "Updates") + tell_access(stage, atomic, "Atomically updates");
  if (!stage.condition.empty()) facts += std::format(" Condition: {}.", stage.condition);
  return facts;
}

}  // namespace cellglass
