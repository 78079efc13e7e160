// The table of each kernel's mean, how often it ran, its share and its bandwidth.
#include <algorithm>
#include <ranges>

#include "app/panels/charts/kernels.hpp"

namespace cellglass::chart {
namespace {

struct Heading {
  const char* title;
  const char* widest;
  const char* help;
};

/// In the order of KernelTable::Column.
constexpr Heading headings[] = {
    {"mean", "8.88 ms", "Its total time over the steps, or over the frames if it runs once a frame."},
    {"ran", "a frame", "The share of steps in which it did its work."},
    {"share", "share", "Of the total time of all these kernels, but for drawing."},
    {"GB/s", "<0.01", "The least that it must read and write, over the time of the launches that did their work."},
    {"vs pinned", "vs pinned", "Its mean, as a multiple of the one that was pinned."}};

const Heading& heading_of(auto column) { return headings[static_cast<std::size_t>(column)]; }
float column_width(auto column) { return std::round(width_of(heading_of(column).widest) + em(0.5F)); }
float block_gap() { return std::round(em(0.9F)); }

std::string describe(const KernelHistory::Kernel& kernel) {
  const KernelHistory::Cost& cost = kernel.recent;
  std::string words = !kernel.in_step             ? "Runs once a frame, for the picture and the panels."
                      : cost.runs == cost.periods ? std::format("Ran in each of the last {:.0f} steps.", cost.periods)
                      : cost.runs == 0
                          ? std::format("Was launched in each of the last {:.0f} steps, and idled.", cost.periods)
                          : std::format(
                                "Ran in {:.0f} of the last {:.0f} steps, for {} each time. In the rest it was "
                                "launched, and idled.",
                                cost.runs, cost.periods, as_time(cost.one_run()));
  if (cost.runs == cost.periods) {
    words += std::format(" Over frames, its median is {} and its 95th percentile {}.", as_time(kernel.median),
                         as_time(kernel.p95));
  }
  if (cost.bytes > 0) words += std::format(" It moves at least {} GB/s.", as_rate(cost.gigabytes_per_second()));
  return words;
}

}  // namespace

std::string as_rate(double gigabytes_per_second) {
  if (gigabytes_per_second < 0.005) return "<0.01";
  return std::format("{:.{}f}", gigabytes_per_second,
                     gigabytes_per_second < 1     ? 2
                     : gigabytes_per_second < 100 ? 1
                                                  : 0);
}

std::string as_share(double share) {
  return share > 0 && share < 0.005    ? "<1%"
         : share >= 0.995 && share < 1 ? ">99%"
                                       : std::format("{:.0f}%", 100 * share);
}

KernelTable::KernelTable(Context& context, ImVec2 most) : context_(context), name_width_(width_of("88 others")) {
  // Drawing is listed last, and is no part of the shares, since OpenGL's way of doing it would be none.
  for (const Kernel& kernel : context.session.timings.kernels()) {
    if (!kernel.is_drawing) total_ += kernel.recent.microseconds;
    if (kernel.recent.mean() <= 0) continue;
    kernels_.push_back(&kernel);
    name_width_ = std::max(name_width_, width_of(kernel.name));
  }
  std::ranges::stable_partition(kernels_, [](const Kernel* kernel) { return !kernel->is_drawing; });
  name_width_ = std::round(name_width_ + em(0.85F));

  const auto tallest = static_cast<std::size_t>(std::max(most.y / line_height() - 1, 1.0F));
  blocks_ = std::max<std::size_t>((kernels_.size() + tallest - 1) / tallest, 1);
  const bool any_idles = std::ranges::any_of(kernels_, [](const Kernel* k) { return k->recent.share_run() < 1; });
  using enum Column;
  columns_ = any_idles ? std::vector{mean, ran, share, rate} : std::vector{mean, share, rate, ran};  // by importance
  if (context.view.baseline) columns_.insert(columns_.begin() + 1, pinned);
  while (size().x > most.x && columns_.size() > (context.view.baseline ? 2U : 1U)) columns_.pop_back();
  std::ranges::sort(columns_);

  // As a last resort, the cheapest kernels share a row.
  while (size().x > most.x && blocks_ > 1) --blocks_;
  while (kernels_.size() + (left_out_ > 0 ? 1 : 0) > blocks_ * tallest) {
    kernels_.erase(std::ranges::min_element(kernels_, {}, [](const Kernel* k) { return k->recent.microseconds; }));
    ++left_out_;
  }
  rows_ = (kernels_.size() + (left_out_ > 0 ? 1 : 0) + blocks_ - 1) / blocks_;
  row_height_ = std::floor(std::clamp(most.y / static_cast<float>(rows_ + 1), line_height(), 1.4F * line_height()));
}

float KernelTable::block_width() const {
  float width = name_width_;
  for (const Column column : columns_) width += column_width(column);
  return width;
}

ImVec2 KernelTable::size() const {
  return {static_cast<float>(blocks_) * (block_width() + block_gap()) - block_gap(),
          static_cast<float>(rows_ + 1) * row_height_};
}

std::string KernelTable::figure(const Kernel& kernel, Column column) const {
  const KernelHistory::Cost& cost = kernel.recent;
  if (column == Column::mean) return fine_time(cost.mean());
  if (column == Column::ran) return kernel.in_step ? as_share(cost.share_run()) : "a frame";
  if (column == Column::share) return kernel.is_drawing ? no_figure : as_share(cost.microseconds / total_);
  if (column == Column::rate) return cost.bytes > 0 ? as_rate(cost.gigabytes_per_second()) : no_figure;
  const std::optional<PinnedTimes>& baseline = context_.view.baseline;
  if (!baseline || !baseline->kernels.contains(kernel.name)) return "new";
  const double ratio = cost.mean() / baseline->kernels.at(kernel.name);
  return std::format("× {:.{}f}", ratio, ratio < 100 ? 2 : 0);
}

void KernelTable::draw_headings(Area row) const {
  label({row.low.x, row.middle_y()}, {0, 0.5F}, "kernel", context_.colours.muted);
  for (const Column column : std::views::reverse(columns_)) {
    const Area cell = row.cut_right(column_width(column));
    label({cell.high.x, cell.middle_y()}, {1, 0.5F}, heading_of(column).title, context_.colours.muted);
    if (has_mouse(cell)) details(heading_of(column).title, context_.colours.muted, heading_of(column).help);
  }
}

void KernelTable::draw_row(const Kernel& kernel, Area row) const {
  const Palette& colours = context_.colours;
  const glm::vec4 colour = kernel_colour(kernel.name);
  context_.view.places["kernel " + kernel.name] = {row.low, row.high - row.low};
  if (has_mouse(row)) {
    point_at_kernel(context_, kernel.name);
    details(kernel.name, colour, describe(kernel));
  }
  const ImVec2 margin(em(0.25F), 0);
  if (lit_kernel(context_) == kernel.name) fill({row.low - margin, row.high + margin}, colour, 0.3F, em(0.15F));
  const float y = row.middle_y();
  fill({{row.low.x, std::round(y - em(0.27F))}, {row.low.x + std::round(em(0.55F)), std::round(y + em(0.27F))}}, colour,
       1, em(0.1F));
  label({row.low.x + em(0.85F), y}, {0, 0.5F}, kernel.name, colours.ink);
  for (const Column column : std::views::reverse(columns_)) {
    const bool is_dull = column == Column::ran && kernel.recent.share_run() == 1;
    label({row.cut_right(column_width(column)).high.x, y}, {1, 0.5F}, figure(kernel, column),
          is_dull ? colours.muted : colours.ink);
  }
}

void KernelTable::draw(Area area) const {
  const auto blocks = static_cast<float>(blocks_);
  const float width = std::min((area.width() + block_gap()) / blocks - block_gap(), 1.3F * block_width());
  if (width < block_width() - 1 || area.height() < size().y) return;
  for (std::size_t first = 0; first < blocks_ * rows_; first += rows_) {
    Area block = area.cut_left(width);
    area.cut_left(block_gap());
    draw_headings(block.cut_top(row_height_));
    for (std::size_t k = first; k < std::min(first + rows_, kernels_.size()); ++k)
      draw_row(*kernels_[k], block.cut_top(row_height_));
    if (left_out_ > 0 && first + rows_ > kernels_.size()) {
      label({block.low.x + em(0.85F), block.cut_top(row_height_).middle_y()}, {0, 0.5F},
            std::format("{} others", left_out_), context_.colours.muted);
    }
  }
}

}  // namespace cellglass::chart
