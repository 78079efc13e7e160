// The Memory panel: every buffer by label, and the workspace's high-water marks.
#include <algorithm>

#include "app/panels/charts/tables.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/shared_buffers.hpp"

namespace cellglass {
namespace {

void draw_bars(Context& context, const std::string& title, std::vector<MemoryUse> uses) {
  heading(title);
  std::erase_if(uses, [](const MemoryUse& use) { return use.bytes == 0; });
  std::ranges::stable_sort(uses, std::greater(), &MemoryUse::bytes);
  const Type small(small_type + 0.04F);
  float labels = em(5.9F);
  for (const MemoryUse& use : uses)
    labels = std::max(labels, ImGui::CalcTextSize(std::string(use.label).c_str()).x + em(0.5F));
  for (const MemoryUse& use : uses) {
    const ImVec2 corner = ImGui::GetCursorScreenPos() + ImVec2(labels + em(3.9F), em(0.2F));
    const float length = std::max(room().x - labels - em(4.1F), 0.0F) * static_cast<float>(use.bytes) /
                         static_cast<float>(uses[0].bytes);
    ImGui::GetWindowDrawList()->AddRectFilled(corner, corner + ImVec2(std::max(length, 1.0F), em(0.55F)),
                                              packed(context.colours.accent, 0.8F));
    muted(use.label);
    ImGui::SameLine(0, labels - ImGui::GetItemRectSize().x);
    text(as_bytes(static_cast<double>(use.bytes)));
  }
  ImGui::Spacing();
}

void draw_memory(Context& context) {
  const SessionSnapshot& session = context.session;
  std::vector<MemoryUse> watching = context.buffers.memory();
  watching.insert(watching.end(), session.viewer_memory.begin(), session.viewer_memory.end());
  double total = 0;
  for (const MemoryUse& use : session.memory) total += static_cast<double>(use.bytes);
  // Two columns, or one list where they would leave the bars no room.
  const bool has_columns = room().x > em(44);
  if (has_columns && !ImGui::BeginTable("columns", 2)) return;
  if (has_columns) ImGui::TableNextColumn();
  draw_bars(
      context,
      std::format("Buffers: {}, or {:.0f} B a particle", as_bytes(total), total / std::max(session.particles, 1U)),
      session.memory);
  if (has_columns) ImGui::TableNextColumn();
  draw_bars(context, "Workspace high-water mark: " + as_bytes(static_cast<double>(session.workspace_high_water_mark)),
            session.workspace);
  draw_bars(context, "For the viewer", watching);
  if (has_columns) ImGui::EndTable();
}

}  // namespace

Panel memory_panel() {
  return {
      .name = "memory", .title = "Memory", .help = "The size of every buffer.", .draw = draw_memory, .csv = memory_csv};
}

}  // namespace cellglass
