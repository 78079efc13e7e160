// What every picture of a trace is drawn within: the choice of kernel, the buttons that step, and the link to the
// scene.
#pragma once

#include "app/lab/trace_reading.hpp"
#include "app/panels/charts/chart.hpp"

namespace cellglass {

struct TraceView {
  Context& context;
  const Study& study;
  TracePlace place;
  const lab::TraceEvent& event;

  /// A sentence on the event, above the picture. Returns what is left of the panel.
  chart::Area headline(const std::string& words) const;
  /// While the mouse is over something of one lane's: it lights that thread's particle, and a click goes there.
  void point_at_lane(std::size_t event_index, int lane) const;
  std::size_t event_index() const { return place.stops[place.stop]; }
};

void draw_trace_picture(Context& context, Picture picture, void (*draw)(const TraceView&));

void draw_trace_title(Context& context);

/// A row for each lane of each event.
std::string trace_csv(const Context& context);

template <Picture picture, void (*draw)(const TraceView&)>
Panel trace_panel(const char* name, const char* title, const char* help) {
  return {.name = name,
          .title = title,
          .help = help,
          .draw = [](Context& context) { draw_trace_picture(context, picture, draw); },
          .request = [](const SessionSnapshot&) { return DataRequest{.trace = true, .picture = picture}; },
          .draw_title = draw_trace_title,
          .csv = trace_csv};
}

/// Such as "Line 5 reads x".
std::string access_words(const lab::TraceEvent& event);

/// Black or white, whichever can be read on it.
ImU32 ink_on(glm::vec4 colour);

}  // namespace cellglass
