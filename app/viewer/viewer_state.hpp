// What the viewer adds to the session's snapshot, as plain data for the panels to read.
#pragma once

#include "app/jobs/file_preview.hpp"
#include "app/lab/study.hpp"
#include "app/lab/workbench.hpp"
#include "app/text/lesson_text.hpp"
#include "app/viewer/appearance.hpp"
#include "app/viewer/camera.hpp"
#include "app/viewer/course_record.hpp"
#include "app/viewer/preferences.hpp"
#include "engine/benchmark/race.hpp"

namespace cellglass {

struct Notice {
  static constexpr int frames_to_show = 400;  ///< unless it is an error

  std::string text;
  bool is_error = false;
  int frames_shown = 0;
};

/// In the order of the choices of the parameters edges_1 to edges_4.
enum class Spacing : std::uint8_t { even, logarithmic, quantile, by_hand };

/// One chosen histogram's range and edges, which are fitted afresh when its quantity changes.
struct ChannelState {
  std::string quantity;  ///< empty until it has been fitted
  Spacing spacing = Spacing::even;
  int bins = 0;
  float low = 0, high = 1;
  std::vector<double> levels;
  int frames = 0;             ///< since the edges were spaced
  bool awaits_range = false;  ///< of a quantity with no natural one, which has to be measured
};

/// How far some work in the background has got.
struct WorkStatus {
  std::string words;
  double share = 0;
};

struct QuestionStatus {
  struct Marked {
    std::string words;
    bool is_right = false;
    bool is_settled = false;  ///< it was right, or the answer has been shown
  };

  Question::Kind kind = Question::Kind::number;
  bool predicts = false;
  std::string ask;
  std::vector<std::string> choices;
  std::optional<Marked> verdict;  ///< on the last attempt
};

struct DraftStatus {
  Path path;
  LessonText text;
  std::string problem;  ///< that would stop it playing; empty if there is none
  bool can_undo = false;
};

struct LessonStatus {
  /// A caption with its figures filled in.
  struct Words {
    std::string caption, task;
  };

  std::string title;
  std::size_t index = 0, steps = 0;
  StepLayout layout;
  bool automatic = false;
  Words words;
  Words widest;  ///< with a long stand-in for each figure, to size the band by
  std::optional<QuestionStatus> question;
};

struct RaceStatus {
  std::optional<WorkStatus> running;
  std::optional<RaceReport> report;
  std::vector<SweepEntry> sweep;
  SweepOver swept = SweepOver::cell_size;
};

/// The frames of the particle file on show.
struct PlaybackStatus {
  std::size_t frames = 0;  ///< zero if there is no file, or they are still being counted
  std::size_t frame = 0;   ///< on show, or on its way there after a seek
  double share_counted = 1;
};

/// A file that waits for someone to choose how it is read.
struct FileQuestion {
  Path path;
  ReadOptions options;               ///< that the preview is of, or will be
  std::optional<double> share_read;  ///< nothing once the preview is ready
  FilePreview preview;
};

struct ViewerState {
  Settings display;
  Focus focus;
  Appearance appearance;  ///< of what is in the draw buffers
  bool turntable = false;
  double seconds = 0;  ///< that frames have stood for so far, by which animations run alike in a window and a recording
  std::array<ChannelState, most_channels> channels;  ///< for quantity_1 to quantity_4
  Index strip_start = no_index;                      ///< no_index follows the selection

  Pointer hovered;
  bool hover_holds_arrays = false;
  Pointer pinned;  ///< a cell or a range; a particle is selected instead
  Preferences preferences;
  std::optional<Notice> notice;
  bool is_busy = false;  ///< with a slow step or command, which the snapshot does not show yet
  bool can_undo = false, can_redo = false;

  std::vector<std::string> built_in_lessons;  ///< in teaching order
  std::optional<LessonStatus> lesson;
  CourseRecord progress;
  std::optional<DraftStatus> draft;

  std::optional<BenchStatus> bench;
  Settings study = default_study();
  std::shared_ptr<const Study> trace;
  Picture picture = Picture::none;  ///< that the trace was last wanted for
  bool is_tracing = false;
  double flop_rate = 0;  ///< in GFLOP/s, once a panel has asked for it

  RaceStatus race;
  PlaybackStatus playback;
  std::optional<WorkStatus> file_task;
  std::optional<FileQuestion> file_question;
  std::optional<std::size_t> trajectory_frames;  ///< so far, while one is being exported
  std::optional<std::string> capture_progress;   ///< while a clip is being recorded

  /// These only ever rise, so that the panels can tell when to change tabs.
  int lesson_steps_entered = 0, file_questions_asked = 0, kernel_files_opened = 0;
};

/// The display's, the study's or the scene's. Throws InputError if none has it.
inline const Parameter& parameter_named(std::string_view name, const ViewerState& viewer,
                                        const SessionSnapshot& session) {
  if (viewer.study.has(name)) return viewer.study.at(name);
  return viewer.display.has(name) ? viewer.display.at(name) : session.scene.recipe.settings.at(name);
}

/// What is to be lit: the thing under the mouse, or else the pinned one, or else the selected particle.
inline Pointer pointer_of(const ViewerState& viewer, const SessionSnapshot& session) {
  if (!is_nothing(viewer.hovered)) return viewer.hovered;
  const std::optional<ParticleId> selected = selected_in(viewer.display, session);
  return selected ? pointer::ById{*selected} : viewer.pinned;
}

inline Camera camera_of(const ViewerState& viewer, const SessionSnapshot& session, double aspect) {
  return {viewer.display, session.home, viewer.focus, aspect};
}

}  // namespace cellglass
