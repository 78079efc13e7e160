// Contention: a block's atomics, queued on the counters that they name.
#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"

namespace cellglass {
namespace {

/// Those that are still to come are faint.
void draw_queue(const TraceView& view, const AtomicQueue& queue, chart::Area column, float step) {
  const Palette& colours = view.context.colours;
  const float gap = step > 3.5F ? 1 : 0;
  float bottom = column.high.y;
  for (const auto& [event, lane] : queue.turns) {
    const chart::Area turn{{column.low.x, bottom - step + gap}, {column.high.x, bottom}};
    bottom -= step;
    const bool is_now = event == view.event_index();
    chart::fill(turn,
                is_now            ? colours.reject
                : queue.is_shared ? colours.accent
                                  : colours.muted,
                event > view.event_index() ? 0.25F : 1);
    if (is_now && lane == view.place.lane) outline_chosen(turn.low, turn.high);
    if (!chart::has_mouse(turn)) continue;
    view.point_at_lane(event, lane);
    hint(std::format("{}: lane {} of warp {}, one of {}", queue.element, lane, view.study.report.trace[event].warp,
                     queue.turns.size()));
  }
}

void draw_atomics(const TraceView& view) {
  const Palette& colours = view.context.colours;
  const std::vector<AtomicQueue> queues = atomic_queues(view.study);
  std::array<std::size_t, 2> atomics{}, longest{};  // global, and shared
  for (const AtomicQueue& queue : queues) {
    atomics[queue.is_shared] += queue.turns.size();
    longest[queue.is_shared] = std::max(longest[queue.is_shared], queue.turns.size());
  }
  chart::Area area =
      view.headline(std::format("Block {} makes {} in global memory, with up to {} on one counter, and {} in shared "
                                "memory. At line {}, warp {} makes {}.",
                                view.study.block, counted(atomics[0], "atomic"), longest[0], with_commas(atomics[1]),
                                view.event.line, view.event.warp, view.event.addresses.size()));
  const Type small(small_type);
  chart::Legend(area.cut_bottom(em(1.1F)), colours.muted)
      .add(chart::Legend::Mark::solid, colours.reject, "this request")
      .add(chart::Legend::Mark::solid, colours.muted, "on a global counter")
      .add(chart::Legend::Mark::solid, colours.accent, "on a shared one");
  const chart::Area names = area.cut_bottom(em(1.2F));
  const float pitch = std::min(area.width() / static_cast<float>(queues.size()), em(3));
  const float step = area.height() / static_cast<float>(std::max<std::size_t>({longest[0], longest[1], 8}));
  for (const AtomicQueue& queue : queues) {
    const float left = area.low.x + pitch * static_cast<float>(&queue - queues.data());
    draw_queue(view, queue, {{left, area.low.y}, {left + pitch - (pitch > 4 ? 2 : 0), area.high.y}}, step);
    if (pitch > em(1.1F))
      number_box({left, names.low.y + 2}, {pitch, em()},
                 queue.element.substr(std::min(queue.element.rfind('['), queue.element.size())), 0,
                 packed(colours.muted));
  }
}

}  // namespace

Panel atomics_panel() {
  return trace_panel<Picture::atomics, draw_atomics>("atomics", "Atomics in queues",
                                                     "Contention: how many threads of a block wait for each counter.");
}

}  // namespace cellglass
