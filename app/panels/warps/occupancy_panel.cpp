// The Occupancy panel: the warps that fit on one multiprocessor, and the limit that stops more.
#include "app/lab/occupancy.hpp"
#include "app/panels/layout/bars.hpp"
#include "app/panels/warps/trace_view.hpp"
#include "app/panels/widgets/plot.hpp"

namespace cellglass {
namespace {

void draw_warp_slots(const Context& context, const Occupancy& fit, chart::Area area) {
  constexpr int columns = 16;
  chart::label(area.cut_top(em(1.1F)).low, {0, 0}, "the multiprocessor's places for warps, with their blocks",
               context.colours.muted);
  const ImVec2 size(area.width() / columns, std::min(area.height() / 4, em(2)));
  for (int slot = 0; slot < fit.card.warps; ++slot) {
    const int block = slot / fit.warps_per_block, row = slot / columns;
    const bool is_taken = slot < fit.warps();
    const glm::vec4 colour = is_taken ? category_colour(block) : context.colours.field;
    number_box(area.low + size * ImVec2(static_cast<float>(slot % columns), static_cast<float>(row)), size,
               is_taken ? std::to_string(block) : "", packed(colour), ink_on(colour));
  }
}

void draw_block_limits(const Context& context, const Occupancy& fit, chart::Area area) {
  const std::array<std::pair<const char*, int>, 4> limits{{{"places for warps", fit.by_warps},
                                                           {"registers", fit.by_registers},
                                                           {"shared memory", fit.by_shared_memory},
                                                           {"places for blocks", fit.card.blocks}}};
  chart::label(area.cut_top(em(1.1F)).low, {0, 0}, "the blocks that each limit allows", context.colours.muted);
  const float pitch = std::min(area.height() / 4, em(1.6F));
  for (const auto& [name, blocks] : limits) {
    chart::Area row = area.cut_top(pitch);
    chart::label({row.cut_left(em(7)).low.x, row.middle_y()}, {0, 0.5F}, name, context.colours.ink);
    const float right = row.low.x + (row.width() - em(2.5F)) * static_cast<float>(std::min(blocks, 32)) / 32;
    chart::fill({row.low + ImVec2(0, 2), {right, row.high.y - 2}},
                blocks == fit.blocks() ? context.colours.reject : context.colours.muted, 0.8F);
    chart::label({right + em(0.3F), row.middle_y()}, {0, 0.5F}, std::to_string(blocks), context.colours.ink);
  }
}

void draw_warps_that_fit(Context& context) {
  const Settings& study = context.viewer.study;
  const Occupancy fit(study);
  for (const char* name : {"card", "block_size", "registers", "shared_kib"}) {
    if (!context.interactive) break;
    if (name != std::string_view("card")) flow(em(8.5F));
    parameter_control(context, name, em(8.3F));
  }
  paragraph(std::format(
      "With {} a block, {} a thread and {} KiB of shared memory, one multiprocessor of the {} holds {}: {} of {} "
      "warps, an occupancy of {:.3g}%.",
      counted(study.get<int>("block_size"), "thread"), counted(study.get<int>("registers"), "register"),
      study.get<int>("shared_kib"), fit.card.name, counted(fit.blocks(), "block"), fit.warps(), fit.card.warps,
      fit.percent()));
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(room().x, std::clamp(room().y / 2.2F, em(5.5F), em(9.5F)));
  ImGui::Dummy(size);
  {
    const Type small(small_type);
    chart::Area area{corner, corner + size};
    draw_warp_slots(context, fit, area.cut_left(0.55F * size.x));
    area.cut_left(em());
    draw_block_limits(context, fit, area);
  }
  std::vector<double> threads, percents;
  for (int count = 1; count <= 1024; ++count) {
    if (count % 32 > 1) continue;
    threads.push_back(count);
    percents.push_back(Occupancy(study, count).percent());
  }
  if (const Plot plot("occupancy", {room().x, std::max(room().y, em(6))}, {"threads in a block", {0, 1024}},
                      {"occupancy (%)", {0, 108}});
      plot) {
    plot_line("##all", threads, percents, context.colours.accent);
    plot_points("##now", std::array{study.get("block_size")}, std::array{fit.percent()}, context.colours.reject);
  }
}

std::string occupancy_csv(const Context& context) {
  std::string csv = "threads_per_block,blocks,warps,occupancy_percent\n";
  for (int threads = 32; threads <= 1024; threads += 32) {
    const Occupancy fit(context.viewer.study, threads);
    csv += std::format("{},{},{},{}\n", threads, fit.blocks(), fit.warps(), fit.percent());
  }
  return csv;
}

}  // namespace

Panel occupancy_panel() {
  return {.name = "occupancy",
          .title = "Occupancy",
          .help = "How block size, registers and shared memory limit the warps on a multiprocessor.",
          .draw = draw_warps_that_fit,
          .draw_title =
              [](Context& /*context*/) { muted(shortened("worked out from the card's published limits", room().x)); },
          .csv = occupancy_csv};
}

}  // namespace cellglass
