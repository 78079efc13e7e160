// How the viewer looks at its session, and keeps its own state fit to be shown.
#include <algorithm>

#include "app/session/measurements.hpp"
#include "app/viewer/channels.hpp"
#include "app/viewer/viewer.hpp"
#include "engine/analysis/measures.hpp"
#include "engine/io/display.hpp"

namespace cellglass {
namespace {

template <class Result>
WorkStatus status_of(const Job<Result>& job) {
  const auto status = job.status();
  return {status.next, status.share};
}

/// The window on the arrays turns to what is lit, unless the mouse is in it or someone has browsed away from a pin.
void aim(Request& request, const ViewerState& viewer, const SessionSnapshot& session) {
  request.pointer = pointer_of(viewer, session);
  const bool is_browsed = viewer.strip_start != no_index;
  const bool is_hovered = !is_nothing(viewer.hovered);
  const bool is_held = is_hovered && viewer.hover_holds_arrays;
  request.strip_follows_pointer = !is_held && (is_hovered || !is_browsed);
  if (is_held && !is_browsed) request.strip_start = session.seen.summary.strip.first_key;
}

void style(Request& request, const Settings& display, const SessionSnapshot& session) {
  const auto chosen = [&](const char* name) { return display.get(name) == 0 ? "" : display.at(name).text(); };
  request.styling = {chosen("size_by"),
                     chosen("filter_by"),
                     {display.get("filter_low"), display.get("filter_high")},
                     session.full_colour};
  request.bond_length = bond_length_in(display, session.scene.recipe);
}

/// The file's own columns are read on the host, with all their digits. A measure is only up to date while it is on
/// show.
std::vector<std::string> quantities_to_pick(const Request& request, const SessionSnapshot& session) {
  const std::vector<std::string> on_show = request.quantities();
  std::vector<std::string> names;
  for (const QuantityInfo& quantity : session.quantities) {
    const bool is_of_file = quantity.view.column.ids != nullptr || quantity.view.is_coordinate;
    if (is_measure(quantity.name) ? std::ranges::count(on_show, quantity.name) > 0 : !is_of_file)
      names.push_back(quantity.name);
  }
  return names;
}

}  // namespace

DataRequest Viewer::data_request() const {
  DataRequest wanted = request ? request() : DataRequest();
  if (lesson_) wanted |= lesson_request();
  return wanted;
}

void Viewer::look(const DataRequest& wanted, bool wait, bool timed) {
  const Settings& display = state_.display;
  const Appearance shown = appearance_of(display, snapshot(), ranges_);
  Request counts{.overlay = shown.overlay,
                 .slice_axis = display.get<int>("slice_axis"),
                 .slice = display.get("slice"),
                 .selected = selected_in(display, snapshot()),
                 .strip_start = state_.strip_start,
                 .method = display.get<HistogramMethod>("method"),
                 .channels = channels_,
                 .fields = wanted.fields,
                 .warps = wanted.warps,
                 .pair_distribution = wanted.pair_distribution};
  counts.colour_by(shown.colour_name);
  counts.motion = shown.motion;
  counts.tree_level = display.get<int>("tree_level");
  counts.drawn_from = shown.drawn_from;
  style(counts, display, snapshot());
  if (wanted.picked) counts.picked = quantities_to_pick(counts, snapshot());
  aim(counts, state_, snapshot());
  if (wanted.inspection) session_.inspect();
  const auto observe = [&](const DrawBuffers& buffers) { session_.observe(counts, buffers, wait, timed); };
  target_ != nullptr ? target_->write(snapshot().particles, shown.slice.size(), timed, observe) : observe({});
  ranges_.follow(snapshot().seen, shown.colour);
  state_.appearance = appearance_of(display, snapshot(), ranges_);
  const bool lights_pin = !is_nothing(state_.pinned) && (snapshot().next_stage == 0 || !is_range(state_.pinned));
  state_.appearance.isolates_lit = lights_pin && display.get<bool>("isolate");
}

void Viewer::fit_histograms(const DataRequest& wanted) {
  channels_.clear();
  if (!wanted.histograms) return;
  channels_ = fit_channels(state_.channels, state_.display, snapshot().seen);
  if (snapshot().next_stage != 0 || std::ranges::none_of(state_.channels, &ChannelState::awaits_range)) return;
  look(wanted, true);
  take_measured_ranges(state_.channels, snapshot().seen);
  channels_ = fit_channels(state_.channels, state_.display, snapshot().seen);
}

void Viewer::look_at_frame(bool wait, bool is_exact) {
  wait |= lesson_ && lesson_->has_attempt();
  if (session_.has_jumped()) catch_up();
  session_.publish();
  const DataRequest wanted = data_request();
  fit_histograms(wanted);
  look(wanted, wait, session_.is_frame_timed());

  std::span<const KernelTime> drawing;
  for (int turn = 0; target_ != nullptr && turn < (wait ? 2 : 1); ++turn) drawing = target_->end_frame();
  session_.end_frame(wait, drawing);
  follow_selection(0.18);
  keep_trace(wanted, is_exact);
  mark_waiting_answer();
  std::optional<Notice>& notice = state_.notice;
  if (notice && !notice->is_error && ++notice->frames_shown > Notice::frames_to_show) notice.reset();
}

/// A histogram's range follows the look before it, and a colour map's follows that histogram.
void Viewer::catch_up() {
  session_.publish();
  const DataRequest wanted = data_request();
  for (int turn = 0; turn < 3; ++turn) look(wanted, true);
  follow_selection(1);
}

void Viewer::refresh() {
  complete_now();
  session_.publish();
  fit_histograms(data_request());
  catch_up();
  poll_bench(true);
  keep_trace(data_request(), true);
  mark_waiting_answer();
  show_status();
}

void Viewer::follow_selection(double rate) {
  const Selection& selection = snapshot().seen.summary.selection;
  const bool following = selection.index != no_index && state_.display.get<bool>("follow");
  Focus& focus = state_.focus;
  if (following) {
    const Vec3d point = snapshot().seen.box.origin + selection.offset.as<double>();
    focus.point = focus.blend < 0.01 ? point : focus.point + (point - focus.point) * std::min(2 * rate, 1.0);
    focus.radius = 2.9 * snapshot().search.cutoff;
  }
  focus.blend = std::lerp(focus.blend, following ? 1 : 0, rate);
}

std::size_t Viewer::frame_shown() const {
  const std::optional<FileSource>& file = snapshot().scene.file;
  return file ? file->frame : 0;
}

void Viewer::show_status() {
  state_.is_busy = work_.has_value();
  state_.can_undo = !undo_.done.empty();
  state_.can_redo = !undo_.undone.empty();
  state_.playback = file_player_.status(frame_shown());
  state_.race.running.reset();
  if (race_ || sweep_) state_.race.running = race_ ? status_of(*race_) : status_of(*sweep_);
  state_.file_task.reset();
  if (file_task_) state_.file_task = {file_task_->title(), file_task_->job->status().share};
  if (state_.file_question) state_.file_question->share_read = previewer_.share_read();
  show_lesson();
}

}  // namespace cellglass
