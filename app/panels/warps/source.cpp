// The Source panel: the traced kernel at the line that the picture has reached, and what one lane has worked out.
#include "app/panels/links/pointing.hpp"
#include "app/panels/warps/trace_view.hpp"
#include "app/panels/widgets/code.hpp"

namespace cellglass {
namespace {

std::string lane_words(const Study& study, const TracePlace& place) {
  std::string words =
      std::format("Lane {}: thread {}", place.lane, with_commas(study.thread_of(place.warp, place.lane)));
  const Study::Item* item = study.item_of(place.warp, place.lane);
  return item != nullptr && item->particle ? std::format("{}, particle id {}", words, *item->particle) : words;
}

bool is_address_arithmetic(const lab::TraceEvent& event) {
  return std::ranges::any_of(std::array{".wide", ".s64", ".u64", ".b64"},
                             [&](const char* part) { return event.operation.find(part) != std::string::npos; });
}

/// Its latest values, with the newest at the foot. Addresses that it works out on the way are left out.
void draw_lane_values(const Study& study, const TracePlace& place) {
  const Region region("values", room(), no_scrolling);
  const Type small(small_type);
  text(chart::fitted(lane_words(study, place), room().x));
  const auto rows = static_cast<std::size_t>(std::max(room().y / ImGui::GetTextLineHeightWithSpacing(), 1.0F));
  std::vector<std::string> lines;
  for (std::size_t k = place.stops[place.stop] + 1; k-- > 0 && lines.size() < rows;) {
    const lab::TraceEvent& event = study.report.trace[k];
    const std::string value = event.warp == place.warp ? value_text(event, place.lane) : "";
    const auto address = std::ranges::find(event.addresses, place.lane, &lab::TraceEvent::Address::lane);
    if (&event == place.event && (event.lanes >> place.lane & 1) == 0) {
      lines.push_back(std::format("line {}: idle", event.line));
    } else if (event.warp == place.warp && address != event.addresses.end()) {
      constexpr std::array verbs{"", "reads", "writes", "atomic on"};
      const bool is_atomic = event.access == lab::TraceEvent::Access::atomic;
      lines.push_back(std::format("line {}: {} {}{}{}", event.line, verbs[static_cast<int>(event.access)],
                                  element_name(event, *address),
                                  value.empty() ? ""
                                  : is_atomic   ? ", which held "
                                                : " = ",
                                  value));
    } else if (&event == place.event || (!value.empty() && !is_address_arithmetic(event))) {
      lines.push_back(
          std::format("line {}: {}{}{}", event.line, event.operation, value.empty() ? "" : " gives ", value));
    }
  }
  for (std::size_t k = lines.size(); k-- > 0;) {
    const std::string line = chart::fitted(lines[k], room().x);
    k == 0 ? text(line) : muted(line);
  }
}

void draw_source(Context& context) {
  const Study* study = context.viewer.trace.get();
  if (study == nullptr || study->source.empty()) return note("The traced kernel's source appears here.");
  const TracePlace place(*study, context.viewer.picture, context.viewer.study);
  const std::size_t line = place.event != nullptr ? place.event->line : 0;
  const ImVec2 size(room().x - std::min(room().x / 2.8F, em(17)), room().y);
  draw_listing("listing", size,
               {.text = std::string_view(study->source).substr(0, study->source.find_last_not_of('\n') + 1),
                .first_marked = line,
                .last_marked = line,
                .mark_colour = context.colours.accent,
                .scrolls_to_mark = is_newly_shown(study->name + std::to_string(line), size)},
               context.colours);
  ImGui::SameLine();
  if (place.event != nullptr) draw_lane_values(*study, place);
}

}  // namespace

Panel source_panel() {
  return {.name = "source",
          .title = "Source",
          .help = "The traced kernel, and one lane's values. Click a lane in the picture to follow it.",
          .draw = draw_source,
          .request = [](const SessionSnapshot&) { return DataRequest{.trace = true}; }};
}

}  // namespace cellglass
