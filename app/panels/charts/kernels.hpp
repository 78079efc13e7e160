// The three views of what kernels cost: a table, a history and a timeline. Pointing at a kernel lights it in each.
#pragma once

#include "app/panels/charts/chart.hpp"

namespace cellglass::chart {

inline void point_at_kernel(Context& context, const std::string& name) {
  context.view.lit_kernel = {name, ImGui::GetFrameCount()};
}
/// Empty if there is none.
inline std::string_view lit_kernel(const Context& context) {
  const LitKernel& lit = context.view.lit_kernel;
  return context.interactive && lit.frame >= ImGui::GetFrameCount() - 1 ? lit.name : std::string_view();
}
/// The opacity of a kernel's marks, which fade while another is lit.
inline float emphasis(const Context& context, std::string_view name) {
  return lit_kernel(context).empty() || lit_kernel(context) == name ? 1 : 0.3F;
}

std::string as_rate(double gigabytes_per_second);
/// Only what is exactly nothing or everything reads as 0% or 100%.
std::string as_share(double share);

/// It wraps into as many blocks as its height calls for, and leaves out the columns that then do not fit.
class KernelTable {
 public:
  KernelTable(Context& context, ImVec2 most);
  ImVec2 size() const;
  void draw(Area area) const;

 private:
  using Kernel = KernelHistory::Kernel;
  enum class Column : std::uint8_t { mean, ran, share, rate, pinned };

  float block_width() const;
  std::string figure(const Kernel& kernel, Column column) const;
  void draw_headings(Area row) const;
  void draw_row(const Kernel& kernel, Area row) const;

  Context& context_;
  std::vector<const Kernel*> kernels_;
  std::vector<Column> columns_;
  std::size_t blocks_ = 1, rows_ = 0, left_out_ = 0;
  double total_ = 0;
  float name_width_ = 0, row_height_ = 0;
};

void draw_history(Context& context, Area area);

void draw_timeline(Context& context, Area area);
/// Freeze and Fit, at the cursor.
void draw_timeline_buttons(Context& context);
float timeline_buttons_width();
/// What the markers cost and what they can tell, for a tooltip.
std::string about_markers(const Machine& machine);

}  // namespace cellglass::chart
