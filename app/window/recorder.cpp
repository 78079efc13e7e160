#include "app/window/recorder.hpp"

#include <format>

#include "app/panels/layout/workspaces.hpp"
#include "app/text/wording.hpp"
#include "app/window/figures.hpp"
#include "engine/core/text.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {

std::string progress_text(int done, int wanted, std::chrono::steady_clock::time_point started) {
  if (wanted == 0 || done == 0) return std::format("frame {}", done);
  const double spent = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
  return std::format("frame {} of {}, {:.0f} s left", done, wanted, spent / done * (wanted - done));
}

void add_subtitle(Recording& recording, const Application& app) {
  const ViewerState& state = app.viewer.state();
  if (!state.lesson) return recording.subtitles().add(-1, app.view.caption);
  const std::optional<QuestionStatus>& question = state.lesson->question;
  const bool is_answered = question && question->verdict;
  std::string words = state.lesson->words.caption;
  if (question) words += '\n' + (is_answered ? question->verdict->words : question->ask);
  recording.subtitles().add(2 * state.lesson_steps_entered + (is_answered ? 1 : 0), words);
}

void Recorder::serve(Application& app) {
  using Action = command::Capture::Action;
  const std::optional<command::Capture> asked = app.viewer.take_capture();
  const bool stops = asked && asked->action == Action::stop;
  try {
    if (!recording_ && asked && !stops) start(app, asked->form, asked->action == Action::still);
    if (recording_) add_frame(app);
    if (recording_ && (stops || recording_->frames() == frames_wanted_)) stop(app);
  } catch (const DeviceError&) {
    throw;  // with the clip still open, to be finished
  } catch (const Error& error) {
    take_recording(app);
    app.viewer.notify(as_sentence(error.what()), true);
  }
}

void Recorder::start(Application& app, const CaptureForm& form, bool is_still) {
  constexpr std::array extensions{".mp4", ".gif", ""};
  const std::string extension = !is_still ? extensions[form.format]
                                : is_figure_file(form.path)
                                    ? Path(form.path).extension().string()
                                    : '.' + lower_case(CaptureForm::still_formats[form.still_format]);
  RecordingOptions options{.path = form.path.empty()
                                       ? unused_path(std::filesystem::current_path(), "cellglass", extension)
                                       : absolute(Path(form.path)),
                           .size = {form.size[0], form.size[1]},
                           .transparent = form.transparent,
                           .overwrite = form.replace ? Overwrite::allow : Overwrite::refuse,
                           .has_captions = !is_still && (app.viewer.lesson() != nullptr || !app.view.caption.empty())};
  if (is_still || !options.path.has_extension() || is_figure_file(options.path) ||
      format_of(options.path) == CaptureFormat::still)
    options.path.replace_extension(extension);
  if (form.csv && !is_still) options.csv = Path(options.path).replace_extension(".csv");
  const std::vector<Path> inputs = app.viewer.snapshot().scene.inputs();
  check_capture_spares(options.path, inputs);
  check_not_input(options.csv, inputs);
  for (const Path& path : {options.path, options.csv, options.subtitles()}) {
    if (options.overwrite == Overwrite::refuse && is_regular_file(path))
      throw InputError(path.string() +
                       " exists already; choose another name in the Capture panel, or tick 'replace it'");
  }

  if (!gui_) gui_ = std::make_unique<Gui>(false);
  options_ =
      options_for_capture(options.size, form.content == 0 ? nullptr : &panel_named(panel_names()[form.content - 1]),
                          form.transparent, is_still);
  if (options_.alone == nullptr) hide_panel(app.view, "capture");  // nobody wants a picture of the form
  app.shown.push_back(options_.alone);
  app.viewer.refresh();
  if (is_figure_file(options.path)) return save_figure_now(app, options.path, options.overwrite);
  gui_->draw(app, options_);  // ImGui's tables take a frame to find their sizes
  recording_ = std::make_unique<Recording>(std::move(options));
  frames_wanted_ = is_still ? 1 : static_cast<int>(std::round(form.seconds)) * frames_per_second(recording_->format());
  started_ = std::chrono::steady_clock::now();
}

void Recorder::save_figure_now(Application& app, const Path& path, Overwrite overwrite) {
  check_can_save_figure(path, options_.alone, overwrite);
  save_figure(app, *gui_, options_, path, overwrite);
  take_recording(app);
  app.viewer.notify("Saved " + path.string());
}

void Recorder::add_frame(Application& app) {
  recording_->add(gui_->draw(app, options_), app.viewer.snapshot(), app.viewer.present_scene());
  add_subtitle(*recording_, app);
  app.viewer.report_capture(progress_text(recording_->frames(), frames_wanted_, started_));
}

std::unique_ptr<Recording> Recorder::take_recording(Application& app) {
  app.shown.resize(1);
  app.viewer.report_capture(std::nullopt);
  return std::move(recording_);
}

void Recorder::stop(Application& app) {
  const std::unique_ptr<Recording> finished = take_recording(app);
  if (!finished) return;
  finished->finish();
  app.viewer.notify(std::format("Saved {}{}{}", finished->options().path.string(),
                                finished->caveat().empty() ? "" : ". ", finished->caveat()));
}

void Recorder::abandon_last_frame() {
  if (recording_) recording_->abandon_last_frame();
}

std::optional<double> Recorder::frame_seconds() const {
  return recording_ ? std::optional(1.0 / frames_per_second(recording_->format())) : std::nullopt;
}

}  // namespace cellglass
