#include "app/session/kernel_source.hpp"

#include <algorithm>
#include <format>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_kernels();

KernelSource kernel_source(std::string_view label, const Simulation& simulation) {
  std::string model = simulation.recipe().model + ".cu";
  std::ranges::replace(model, '-', '_');
  const std::string structure = simulation.search().structure_name() + std::string(".cu");
  const auto in = [&](const EmbeddedFile& file) -> KernelSource {
    const std::size_t start = file.bytes.find(std::format("/// \"{}\":", label));
    if (start == std::string_view::npos) return {};
    return {file.name, file.bytes.substr(start, file.bytes.find('\n', file.bytes.find("\n}", start) + 1) - start)};
  };

  KernelSource shared;
  for (const EmbeddedFile& file : embedded_kernels()) {
    const KernelSource found = in(file);
    if (found.text.empty()) continue;
    if (file.name == model || file.name == structure) return found;
    if (shared.text.empty() || file.name == "pairs.cu" || file.name == "particles.cu") shared = found;
  }
  return shared;
}

}  // namespace cellglass
