#include "app/panels/charts/tables.hpp"

#include <format>

namespace cellglass {
namespace {

constexpr const char* distribution_headings = "quantity,low,high,count\n";

std::string distribution_rows(const char* name, const Distribution& counted) {
  std::string rows;
  for (std::size_t bin = 0; bin < counted.counts.size(); ++bin)
    rows += std::format("{},{},{},{}\n", name, counted.edges[bin], counted.edges[bin + 1], counted.counts[bin]);
  if (counted.above > 0) rows += std::format("{},{},inf,{}\n", name, counted.top(), counted.above);
  return rows;
}

}  // namespace

std::string bins_csv(const Context& context) {
  const Snapshot& seen = context.session.seen;
  const std::uint64_t empty = seen.grid.cell_count() - seen.occupancy.inside() - seen.occupancy.above;
  return distribution_headings + std::format("particles in a cell,0,1,{}\n", empty) +
         distribution_rows("particles in a cell", seen.occupancy);
}

std::string counts_csv(const Context& context) {
  const Snapshot& seen = context.session.seen;
  return distribution_headings + distribution_rows("neighbours", seen.neighbours) +
         distribution_rows("candidates", seen.candidates);
}

std::string timings_csv(const Context& context) {
  std::string csv = "kernel,per,frames_ago,microseconds\n";
  for (const KernelHistory::Kernel& kernel : context.session.timings.kernels()) {
    std::size_t ago = kernel.microseconds.size();
    for (const float time : kernel.microseconds)
      csv += std::format("{},{},{},{}\n", kernel.name, kernel.in_step ? "step" : "frame", --ago, time);
  }
  return csv;
}

std::string memory_csv(const Context& context) {
  const SessionSnapshot& session = context.session;
  std::string csv = "kind,label,bytes\n";
  for (const auto& [kind, uses] :
       {std::pair{"buffer", &session.memory}, {"workspace", &session.workspace}, {"viewer", &session.viewer_memory}}) {
    for (const MemoryUse& use : *uses) csv += std::format("{},{},{}\n", kind, use.label, use.bytes);
  }
  return csv;
}

std::string partition_csv(const Context& context) {
  const Snapshot& seen = context.session.seen;
  std::string csv = "sender,receiver,moved,halo\n";
  for (std::size_t k = 0; k < std::min(seen.moved.size(), seen.halo.size()); ++k)
    csv += std::format("{},{},{},{}\n", k / seen.ranks, k % seen.ranks, seen.moved[k], seen.halo[k]);
  return csv;
}

}  // namespace cellglass
