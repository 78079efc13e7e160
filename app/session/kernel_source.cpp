#include "app/session/kernel_source.hpp"

#include <algorithm>
#include <format>
#include <map>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_kernels();

namespace {

/// Text that is found in the definition of what a stage runs, or in the comment above it.
std::string mark_of(std::size_t stage, const Simulation& simulation) {
  // Different launches in a row that are timed under one label.
  static const std::map<std::string_view, std::vector<std::string>> groups{
      {"check skin", {"struct CheckSkin {", "struct Decide {"}},
      {"tidy",
       {"struct CountBuilds {", "struct Fill {", "struct CountItems {", "/// \"scan\":", "struct FillItems {",
        "struct SortRows {"}},
      {"split curve",
       {"struct MakeKeys {", "struct Fill {", "struct CountSamples {", "/// \"scan\":", "struct Fill {",
        "struct SplitCurve {", "struct AssignOwners {"}},
      {"send lists",
       {"struct Fill {", "struct ListSends {", "/// \"scan\":", "struct ListSends {", "struct NoteOwners {"}}};
  const Stages& stages = simulation.stages();
  const std::string_view label = stages.at(stage).label.name;
  if (const auto group = groups.find(label); group != groups.end()) {
    std::size_t place = 0;
    while (place < stage && label == stages[stage - place - 1].label.name) ++place;
    return group->second[std::min(place, group->second.size() - 1)];
  }
  return label == "move" && simulation.recipe().model == "still" ? "struct Gather {"
                                                                 : std::format("/// \"{}\":", label);
}

/// From the blank line before the mark to the brace that closes the definition.
KernelSource definition_at(const EmbeddedFile& file, std::string_view mark) {
  const std::size_t at = file.bytes.find(mark);
  if (at == std::string_view::npos) return {};
  const std::size_t start = file.bytes.rfind("\n\n", at) + 2;
  return {file.name, file.bytes.substr(start, file.bytes.find('\n', file.bytes.find("\n}", at) + 1) - start)};
}

}  // namespace

KernelSource kernel_source(std::size_t stage, const Simulation& simulation) {
  std::string model = simulation.recipe().model == "still" ? "pairs.cu" : simulation.recipe().model + ".cu";
  std::ranges::replace(model, '-', '_');
  const std::string structure = simulation.search().structure_name() + std::string(".cu");
  const std::string mark = mark_of(stage, simulation);

  KernelSource shared;
  for (const EmbeddedFile& file : embedded_kernels()) {
    const KernelSource found = definition_at(file, mark);
    if (found.text.empty()) continue;
    if (file.name == model || file.name == structure) return found;
    if (shared.text.empty()) shared = found;
  }
  return shared;
}

}  // namespace cellglass
