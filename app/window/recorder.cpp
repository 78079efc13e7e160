#include "app/window/recorder.hpp"

#include <format>

#include "engine/io/outputs.hpp"

namespace cellglass {

std::string progress_text(int done, int wanted, std::chrono::steady_clock::time_point started) {
  if (wanted == 0 || done == 0) return std::format("frame {}", done);
  const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return std::format("frame {} of {}, {:.0f} s left", done, wanted, spent / done * (wanted - done));
}

void Recorder::serve(Session& session, ViewState& view) {
  using Action = CaptureState::Action;
  const Action requested = std::exchange(view.capture.requested, Action::none);
  try {
    if (!recording_ && (requested == Action::still || requested == Action::start))
      start(session, view, requested == Action::still);
    if (recording_) add_frame(session, view);
    if (recording_ && (requested == Action::stop || recording_->frames() == frames_wanted_)) stop(session, view);
  } catch (const DeviceError&) {
    throw;  // with the clip still open, to be finished
  } catch (const Error& error) {
    recording_.reset();
    view.capture.progress.reset();
    session.notify(as_sentence(error.what()), true);
  }
}

void Recorder::start(Session& session, ViewState& view, bool is_still) {
  CaptureState& form = view.capture;
  constexpr std::array extensions{".mp4", ".gif", ""};
  const char* extension = is_still ? ".png" : extensions[form.format];
  RecordingOptions options{.path = form.path.empty()
                                       ? unused_path(std::filesystem::current_path(), "cellglass", extension)
                                       : absolute(Path(form.path)),
                           .size = {form.size[0], form.size[1]},
                           .transparent = form.transparent,
                           .overwrite = std::exchange(form.replace, false) ? Overwrite::allow : Overwrite::refuse};
  if (is_still || !options.path.has_extension() || format_of(options.path) == CaptureFormat::still)
    options.path.replace_extension(extension);
  if (form.csv && !is_still) options.csv = Path(options.path).replace_extension(".csv");
  const std::vector<Path> inputs = session.scene().inputs();
  check_capture_spares(options.path, inputs);
  check_not_input(options.csv, inputs);
  for (const Path& path : {options.path, options.csv}) {
    if (options.overwrite == Overwrite::refuse && is_regular_file(path))
      throw InputError(path.string() + " exists already; choose another name in the Capture tab, or tick 'replace it'");
  }

  if (!screen_) screen_ = std::make_unique<Gui>(false);
  shot_ = options_for_capture(options.size, form.content == 0 ? nullptr : &panel_named(panel_names()[form.content - 1]),
                              form.transparent, is_still);
  // A panel that is not on show has to ask for its data, and ImGui's tables take a frame to find their sizes.
  for (int rehearsal = 0; rehearsal < 2; ++rehearsal) {
    screen_->draw(session, view, shot_);
    session.settle();
  }
  recording_ = std::make_unique<Recording>(std::move(options));
  frames_wanted_ = is_still ? 1 : static_cast<int>(std::round(form.seconds)) * frames_per_second(recording_->format());
  started_ = std::chrono::steady_clock::now();
}

void Recorder::add_frame(Session& session, ViewState& view) {
  recording_->add(screen_->draw(session, view, shot_), session);
  view.capture.progress = progress_text(recording_->frames(), frames_wanted_, started_);
}

void Recorder::stop(Session& session, ViewState& view) {
  const std::unique_ptr<Recording> finished = std::move(recording_);
  view.capture.progress.reset();
  if (!finished) return;
  finished->finish();
  session.notify(std::format("Saved {}{}{}", finished->options().path.string(), finished->caveat().empty() ? "" : ". ",
                             finished->caveat()));
}

void Recorder::abandon_last_frame() {
  if (recording_) recording_->abandon_last_frame();
}

std::optional<double> Recorder::frame_seconds() const {
  return recording_ ? std::optional(1.0 / frames_per_second(recording_->format())) : std::nullopt;
}

}  // namespace cellglass
