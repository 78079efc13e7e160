// One step against time: a bar for each launch, with the gaps between them, in lanes that can be zoomed and panned.
#include <imgui_internal.h>

#include <algorithm>

#include "app/panels/charts/kernels.hpp"
#include "engine/core/text.hpp"

namespace cellglass::chart {
namespace {

using Launch = Timeline::Launch;
using LaneKind = TimelineView::Lane;

struct Lane {
  LaneKind kind;
  const char* name;
  const char* help;
  const Timeline::Lane* measured;
  std::vector<std::string> facts;
};

std::vector<Lane> lanes_of(const Timeline& timeline) {
  const bool has_occasional = !timeline.occasional.launches.empty();
  std::vector<Lane> lanes{
      {LaneKind::usual, has_occasional ? "usual step" : "one step",
       "A recent step in which any kernel with a condition idled.", &timeline.usual},
      {LaneKind::occasional, "occasional step", "The latest step in which the kernels with a condition did their work.",
       &timeline.occasional},
      {LaneKind::frame, "once a frame", "What ran after the frame's last step, for the picture and the panels.",
       &timeline.frame}};
  std::erase_if(lanes, [](const Lane& lane) { return lane.measured->launches.empty(); });
  for (Lane& lane : lanes) {
    const std::vector<Launch>& launches = lane.measured->launches;
    lane.facts = {fine_time(lane.measured->length())};
    if (has_occasional && lane.kind != LaneKind::frame) {
      const double share = timeline.occasional_share;
      lane.facts.push_back(as_share(lane.kind == LaneKind::usual ? 1 - share : share) + " of recent steps");
    }
    lane.facts.push_back(lane.measured->has_gaps ? "gaps " + fine_time(lane.measured->in_gaps()) : "gaps in the bars");
    lane.facts.push_back(std::format("{} launch{}", launches.size(), launches.size() == 1 ? "" : "es"));
    if (const auto idled = std::ranges::count(launches, true, &Launch::idled))
      lane.facts.back() += std::format(", {} idle", idled);
  }
  return lanes;
}

std::string describe_launch(const Launch& launch, const Timeline::Lane& lane, const Machine& machine) {
  std::string words = std::format("Starts at {} and takes {}, which is {} of this lane.", fine_time(launch.start),
                                  fine_time(launch.microseconds), as_share(launch.microseconds / lane.length()));
  if (launch.idled) words += "\nIt idled.";
  if (!launch.condition.empty())
    words += std::format("{}It does its work only if {}.", launch.idled ? " " : "\n", launch.condition);
  if (machine.is_gpu() && launch.shape.blocks > 0) {
    words += std::format("\nGrid: {} × {} threads.", with_commas(launch.shape.blocks), launch.shape.threads_per_block);
  } else if (launch.shape.items > 0) {
    words += std::format("\nItems: {}.", with_commas(launch.shape.items));
  }
  if (launch.bytes > 0) {
    words += std::format("\nIt moves at least {}, at {} GB/s.", as_bytes(launch.bytes),
                         as_rate(launch.bytes / launch.microseconds / 1e3));
  }
  return words + std::format("\nIts time includes one marker, of about {}{}.", fine_time(machine.marker_cost),
                             lane.has_gaps || launch.copied_condition ? "" : ", and any gap before it");
}

/// The part of a track between two times, at least `least` wide. It has no width if it is out of view.
Area span_of(Area track, const Scale& x, double from, double to, float least) {
  const float left = x(from);
  return {{std::max(left, track.low.x), track.low.y},
          {std::min(std::max(x(to), left + least), track.high.x), track.high.y}};
}

float least_bar() { return std::round(em(0.13F)); }

void draw_bar(Context& context, const Launch& launch, Area bar, bool is_named) {
  if (bar.width() <= 0) return;
  if (bar.width() > em(0.4F)) bar.high.x -= 1;
  const glm::vec4 colour = kernel_colour(launch.name);
  const float alpha = emphasis(context, launch.name);
  launch.idled ? hatch(bar, colour, alpha) : fill(bar, colour, alpha, bar.width() > em(0.4F) ? em(0.12F) : 0);
  if (lit_kernel(context) == launch.name)
    ImGui::GetWindowDrawList()->AddRect(bar.low, bar.high, packed(context.colours.ink), 0, 0, em(0.06F));
  if (!is_named || launch.idled || bar.height() < line_height()) return;
  const std::array words{launch.name, fine_time(launch.microseconds)};
  label({(bar.low.x + bar.high.x) / 2, bar.middle_y()}, {0.5F, 0.5F}, facts_that_fit(words, bar.width() - em(0.3F)),
        alpha < 1 ? context.colours.muted : palette(true).window);
}

void draw_gap(Context& context, Area track, const Scale& x, const Launch& before, const Launch& after) {
  const Area gap = span_of(track, x, before.end(), after.start, 0);
  const float half = std::round(em(0.1F));
  fill({{gap.low.x, std::round(gap.middle_y()) - half}, {gap.high.x, std::round(gap.middle_y()) + half}},
       context.colours.muted);
  if (gap.width() < least_bar() || !has_mouse(gap)) return;
  details("gap", context.colours.muted,
          std::format("{} between the marker after {} and the one before {}. It holds the cost of a marker, {}and any "
                      "wait for the host.",
                      fine_time(after.start - before.end()), before.name, after.name,
                      after.copied_condition ? "a copy of the condition that tells whether the launch idled, " : ""));
}

void point_at_launch(Context& context, const Launch& launch, const Timeline::Lane& lane) {
  point_at_kernel(context, launch.name);
  details(launch.name, kernel_colour(launch.name), describe_launch(launch, lane, context.session.machine));
  if (!ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) return;
  const double margin = std::max(0.5 * launch.microseconds, 0.05);
  context.view.timeline.zoom = Range{std::max(launch.start - margin, 0.0), launch.end() + margin};
}

void draw_grid(Context& context, Area area, const Scale& x, std::span<const double> ticks) {
  fill(area, context.colours.field, 0.4F);
  for (const double tick : ticks) rule({x(tick), area.low.y}, {x(tick), area.high.y - 1}, context.colours.muted, 0.14F);
}

void draw_track(Context& context, const Timeline::Lane& lane, Area track, const Scale& x) {
  const Launch* pointed = nullptr;
  for (const Launch& launch : lane.launches) {
    if (&launch != lane.launches.data()) draw_gap(context, track, x, *(&launch - 1), launch);
    const Area bar = span_of(track, x, launch.start, launch.end(), least_bar());
    draw_bar(context, launch, bar, true);
    if (bar.width() > 0 && has_mouse(bar)) pointed = &launch;
  }
  if (pointed != nullptr) point_at_launch(context, *pointed, lane);
  if (lane.length() <= x.values.high) return;
  const ImVec2 tip(track.high.x + em(0.45F), track.middle_y());  // the lane runs on
  ImGui::GetWindowDrawList()->AddTriangleFilled(tip, tip + ImVec2(-em(0.3F), em(0.25F)),
                                                tip - ImVec2(em(0.3F), em(0.25F)), packed(context.colours.muted));
}

/// A click on its name fits the axis to a lane, and lists its launches.
void draw_lane_name(Context& context, const Lane& lane, Area row, bool is_listed) {
  Area name = row.cut_left(width_of(lane.name) + em(0.7F));
  context.view.places[lane.name] = {name.low, name.high - name.low};
  const bool is_hovered = has_mouse(name);
  label({name.low.x, name.middle_y()}, {0, 0.5F}, lane.name,
        is_listed || is_hovered ? context.colours.accent : context.colours.ink);
  label({row.low.x, row.middle_y()}, {0, 0.5F}, facts_that_fit(lane.facts, row.width()), context.colours.muted);
  if (!is_hovered) return;
  details(lane.name, context.colours.accent,
          std::format(
              "{}{} Click to fit the axis to it.", lane.help,
              lane.measured->has_gaps ? "" : " It had one marker between launches, so a bar holds the gap before it."));
  if (!ImGui::IsMouseClicked(ImGuiMouseButton_Left)) return;
  context.view.timeline.listed = lane.kind;
  context.view.timeline.zoom = Range{0, std::max(1.1 * lane.measured->length(), 0.1)};
}

/// A row for each launch, with its name and time on the left.
void draw_launch_rows(Context& context, const Timeline::Lane& lane, Area area, const Scale& x) {
  const float pitch = std::floor(area.height() / static_cast<float>(lane.launches.size()));
  for (const Launch& launch : lane.launches) {
    Area row = area.cut_top(pitch);
    if (lit_kernel(context) == launch.name) fill(row, kernel_colour(launch.name), 0.14F);
    if (has_mouse(row)) point_at_launch(context, launch, lane);
    const glm::vec4 ink = launch.idled ? context.colours.muted : context.colours.ink;
    label({row.low.x, row.middle_y()}, {0, 0.5F}, launch.name, ink);
    label({x.from - em(0.5F), row.middle_y()}, {1, 0.5F}, fine_time(launch.microseconds), ink);
    const float inset = std::round(0.16F * pitch);
    const Area track{{x.from, row.low.y + inset}, {x.to, row.high.y - inset}};
    const Area bar = span_of(track, x, launch.start, launch.end(), least_bar());
    draw_bar(context, launch, bar, false);
    if (launch.idled && bar.width() > 0 && bar.high.x + em(3) < x.to)
      label({bar.high.x + em(0.3F), row.middle_y()}, {0, 0.5F}, "idled", context.colours.muted);
  }
}

/// The wheel zooms about the mouse, and a drag pans. Returns the times on show.
Range navigate(Context& context, const Timeline& timeline, Area area, Area tracks) {
  TimelineView& view = context.view.timeline;
  const double steps = std::max({timeline.usual.length(), timeline.occasional.length(), 0.1});
  if (steps > view.fitted_span || steps < 0.6 * view.fitted_span) view.fitted_span = 1.12 * steps;
  Range shown = view.zoom.value_or(Range{0, view.fitted_span});

  const bool is_hovered = hover_item("timeline", area);
  ImGui::SetItemKeyOwner(ImGuiKey_MouseWheelY);
  const ImGuiIO& io = ImGui::GetIO();
  const float wheel = is_hovered ? io.MouseWheel : 0;
  const float drag = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3) ? io.MouseDelta.x : 0;
  if (wheel == 0 && drag == 0) return shown;
  const double longest = 1.5 * std::max(view.fitted_span, timeline.frame.length());
  const double share = std::clamp((io.MousePos.x - tracks.low.x) / tracks.width(), 0.0F, 1.0F);
  const double span = std::clamp((shown.high - shown.low) * std::pow(0.75, wheel), 0.1, longest);
  const double low = std::lerp(shown.low, shown.high, share) - (share + drag / tracks.width()) * span;
  shown.low = std::clamp(low, 0.0, longest - span);
  shown.high = shown.low + span;
  return view.zoom.emplace(shown);
}

float gutter_for(const std::vector<Lane>& lanes) {
  float widest = width_of("launch");
  for (const Lane& lane : lanes) {
    for (const Launch& launch : lane.measured->launches) widest = std::max(widest, width_of(launch.name));
  }
  return widest + width_of("8.88 ms") + em(1.2F);
}

void draw_key(Context& context, Area row) {
  using enum Legend::Mark;
  const glm::vec4 grey = context.colours.muted;
  Legend(row, grey)
      .add(solid, kernel_colour("interact"), "launch")
      .add(hatched, kernel_colour("interact"), "idle launch")
      .add(thin, grey, "gap")
      .add(none, grey,
           "each bar and gap includes a marker, of about " + fine_time(context.session.machine.marker_cost));
  if (has_mouse(row)) details("markers", grey, about_markers(context.session.machine));
}

}  // namespace

void draw_timeline(Context& context, Area area) {
  const TimelineView& view = context.view.timeline;
  const Timeline& timeline = view.frozen ? *view.frozen : context.session.timings.timeline();
  const float line = line_height();
  if (area.width() < em(10) || area.height() < 3 * line) return;
  if (timeline.empty()) {
    label(area.low, {0, 0}, fitted("Play or step to time the kernels.", area.width()), context.colours.muted);
    return;
  }
  std::vector<Lane> lanes = lanes_of(timeline);
  const auto count = [&] { return static_cast<float>(lanes.size()); };
  while (lanes.size() > 1 && area.height() < line * (1.2F + 2.3F * count())) lanes.pop_back();
  if (area.height() >= line * (2.6F + 2.6F * count())) draw_key(context, area.cut_bottom(1.4F * line));

  const auto chosen = std::ranges::find(lanes, view.listed.value_or(LaneKind::occasional), &Lane::kind);
  const Lane& listed = chosen != lanes.end() ? *chosen : lanes.front();
  const auto rows = static_cast<float>(listed.measured->launches.size());
  const bool has_rows = area.width() > em(24) && area.height() >= line * (2.8F + 2.8F * count() + rows);
  const Area whole = area;
  area.cut_right(em(0.5F));
  Area tracks = area;
  if (has_rows) tracks.cut_left(gutter_for(lanes));
  context.view.places["tracks"] = {tracks.low, tracks.high - tracks.low};
  const Scale x{navigate(context, timeline, whole, tracks), tracks.low.x, tracks.high.x};
  const std::vector<double> ticks = x.ticks(std::max(em(4.5F), tracks.width() / 12));
  label_ticks(
      x, ticks, tracks.cut_top(1.1F * line), [&](double t) { return time_tick(t, ticks); }, context.colours.muted);
  rule(tracks.low, {tracks.high.x - 1, tracks.low.y}, context.colours.muted, 0.5F);
  for (const double tick : ticks)
    rule({x(tick), tracks.low.y}, {x(tick), tracks.low.y + em(0.12F)}, context.colours.muted);

  const float for_rows = has_rows ? line * (1.6F + rows) : 0;
  const float pitch = std::min((tracks.height() - for_rows) / count(), (has_rows ? 3.6F : 4.6F) * line);
  for (const Lane& lane : lanes) {
    Area track = tracks.cut_top(pitch);
    track.cut_top(std::max(0.3F * (pitch - 2.3F * line), 1.0F));
    draw_lane_name(context, lane, track.cut_top(std::min(1.2F * line, 0.45F * pitch)), has_rows && &lane == &listed);
    draw_grid(context, track, x, ticks);
    draw_track(context, *lane.measured, track, x);
  }
  if (!has_rows) return;
  const Area title = tracks.cut_top(1.6F * line);
  label(title.high - ImVec2(title.width(), 1), {0, 1}, std::format("{}, launch by launch", listed.name),
        context.colours.muted);
  tracks.high.y = tracks.low.y + rows * std::floor(std::min(tracks.height() / rows, 2.2F * line));
  draw_grid(context, tracks, x, ticks);
  draw_launch_rows(context, *listed.measured, {{area.low.x, tracks.low.y}, tracks.high}, x);
}

float timeline_buttons_width() { return button_width("Freeze") + button_width("Fit"); }

void draw_timeline_buttons(Context& context) {
  TimelineView& view = context.view.timeline;
  const Timeline& timeline = context.session.timings.timeline();
  if (button("Freeze", "Hold the timeline as it is while the simulation runs on. Press again to let it go.",
             view.frozen.has_value()))
    view.frozen = view.frozen || timeline.empty() ? std::nullopt : std::optional(timeline);
  remember_place(context, "Freeze");
  ImGui::SameLine();
  if (button("Fit",
             "Show the whole step. In the timeline the wheel zooms, a drag pans, and a double click goes to a launch.",
             view.zoom.has_value()))
    view.zoom.reset();
  remember_place(context, "Fit");
}

std::string about_markers(const Machine& machine) {
  return std::format(
      "Each launch is timed between two markers, and so includes the cost of one: {}, as measured here after an empty "
      "launch. Most steps have one marker between launches. Now and then one has two, which shows its gaps and makes "
      "it that much longer.",
      fine_time(machine.marker_cost));
}

}  // namespace cellglass::chart
