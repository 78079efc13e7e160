// A launch laid over its particles: the grid's blocks, one block's warps and one warp's lanes.
#include <imgui_internal.h>

#include <bit>

#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

void go_to_thread(Context& context, const Study& study, std::size_t thread) {
  const std::size_t block = thread / study.threads_per_block, within = thread % study.threads_per_block,
                    warp = within / 32;
  context.send(command::Set{"trace_block", static_cast<double>(block)});
  context.send(command::Set{"trace_stop", static_cast<double>(warp)});
  context.send(command::Set{"trace_lane", static_cast<double>(within % 32)});
  context.send(command::Play{false});
}

/// Seen along z. Each has its block's colour, and those of the traced block and warp stand out.
void draw_threads_in_space(const TraceView& view, chart::Area area) {
  const Study& study = view.study;
  ImVec2 low(FLT_MAX, FLT_MAX), high(-FLT_MAX, -FLT_MAX);
  const auto flat = [&](const Study::Item& item) {
    const Vec3 at = (item.point - study.items[0].point).as<float>();
    return item.particle ? ImVec2(at.x, -at.y)
                         : ImVec2(static_cast<float>(item.cell.x), static_cast<float>(-item.cell.y));
  };
  for (const Study::Item& item : study.items) low = ImMin(low, flat(item)), high = ImMax(high, flat(item));
  const ImVec2 extent = ImMax(high - low, ImVec2(1e-20F, 1e-20F));
  const float scale = std::min((area.width() - em()) / extent.x, (area.height() - em()) / extent.y);
  const float radius = std::clamp(
      0.36F * scale * std::sqrt(extent.x * extent.y / static_cast<float>(study.items.size())), 1.5F, em(0.4F));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  std::optional<std::size_t> pointed;
  for (const bool is_traced_block : {false, true}) {
    for (std::size_t thread = 0; thread < study.items.size(); ++thread) {
      const auto block = static_cast<int>(thread / study.threads_per_block);
      if ((block == static_cast<int>(study.block)) != is_traced_block) continue;
      const ImVec2 at = (area.low + area.high) / 2 + (flat(study.items[thread]) - (low + high) / 2) * scale;
      list.AddCircleFilled(at, radius, packed(category_colour(block), is_traced_block ? 1 : 0.4F));
      if (is_traced_block && thread % study.threads_per_block / 32 == view.place.warp) {
        const bool is_chosen = thread == study.thread_of(view.place.warp, view.place.lane);
        list.AddCircle(at, radius + 0.5F, packed(is_chosen ? selected_colour : view.context.colours.ink), 0,
                       is_chosen ? 3 : 1.2F);
      }
      if (chart::has_mouse({at - ImVec2(radius, radius), at + ImVec2(radius, radius)})) pointed = thread;
    }
  }
  if (!pointed || !view.context.interactive) return;
  if (const auto id = study.items[*pointed].particle) view.context.view.under_mouse = pointer::ById{*id};
  if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) go_to_thread(view.context, study, *pointed);
}

/// A row of boxes under a heading, of which one is opened out into the next row.
struct LaunchTier {
  std::string heading;
  std::uint32_t count, chosen, threads_each, first_thread;
};

void draw_launch_tiers(const TraceView& view, chart::Area area) {
  const Study& study = view.study;
  const Palette& colours = view.context.colours;
  const std::array<LaunchTier, 3> tiers{
      {{"the grid's blocks", study.blocks, study.block, study.threads_per_block, 0},
       {std::format("block {}'s warps", study.block), study.warps_per_block(), view.place.warp, 32,
        study.thread_of(0, 0)},
       {std::format("warp {}'s lanes", view.place.warp), 32, static_cast<std::uint32_t>(view.place.lane), 1,
        study.thread_of(view.place.warp, 0)}}};
  const float pitch = area.height() / 3;
  for (const LaunchTier& tier : tiers) {
    chart::Area row = area.cut_top(pitch);
    chart::label(row.cut_top(em()).low, {0, 0}, tier.heading, colours.muted);
    const ImVec2 size(row.width() / static_cast<float>(tier.count), std::min(row.height() - 3, em(2.2F)));
    for (std::uint32_t k = 0; k < tier.count; ++k) {
      const ImVec2 corner = row.low + ImVec2(size.x * static_cast<float>(k), 0);
      const bool is_grid = &tier == tiers.data();
      const std::uint32_t thread = tier.first_thread + k * tier.threads_each;
      const bool is_idle = &tier == &tiers[2] ? (view.event.lanes >> k & 1) == 0 || view.event.addresses.empty()
                                              : !is_grid && (k >= view.place.stops.size() ||
                                                             study.report.trace[view.place.stops[k]].addresses.empty());
      const glm::vec4 colour = is_idle ? colours.field : category_colour(static_cast<int>(is_grid ? k : study.block));
      if (number_box(corner, size,
                     size.x > 0.9F * chart::width_of(std::to_string(tier.count - 1)) ? std::to_string(k) : "",
                     packed(colour), is_idle ? packed(colours.muted) : ink_on(colour)) &&
          ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        go_to_thread(view.context, study, thread);
    }
    const ImVec2 chosen = row.low + ImVec2(size.x * static_cast<float>(tier.chosen), 0);
    outline_chosen(chosen, chosen + size);
  }
}

void draw_launch(const TraceView& view) {
  const Study& study = view.study;
  chart::Area area = view.headline(std::format(
      "{} of {} make {}. Lane {} of warp {} is thread {} × {} + {} = {}. In this warp, {} of 32 lanes reach memory.",
      counted(study.blocks, "block"), counted(study.threads_per_block, "thread"),
      with_commas(std::uint64_t{study.blocks} * study.threads_per_block), view.place.lane, view.place.warp, study.block,
      study.threads_per_block, 32 * view.place.warp + view.place.lane,
      with_commas(study.thread_of(view.place.warp, view.place.lane)), view.event.addresses.size()));
  const Type small(small_type);
  if (!study.items.empty())
    draw_threads_in_space(view, area.cut_left(std::min(0.42F * area.width(), 1.3F * area.height())));
  area.cut_left(em(0.5F));
  draw_launch_tiers(view, area);
}

}  // namespace

Panel blocks_panel() {
  return trace_panel<Picture::blocks, draw_launch>("blocks", "Grid, blocks and warps",
                                                   "Which thread has which particle.");
}

}  // namespace cellglass
