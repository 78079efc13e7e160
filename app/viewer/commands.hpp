// Everything that can be asked of the viewer, as values. A Set of one of the display's or the study's parameters stops
// here.
#pragma once

#include <array>
#include <glm/glm.hpp>

#include "app/session/commands.hpp"
#include "app/text/lesson_text.hpp"
#include "engine/benchmark/race.hpp"
#include "engine/observe/pointer.hpp"

namespace cellglass {

struct Lesson;

/// How a still or a clip is to be captured.
struct CaptureForm {
  static constexpr std::array still_formats{"PNG", "SVG", "PDF", "CSV"};

  std::string path;      ///< empty for a numbered name in the working folder
  int format = 0;        ///< MP4, GIF or a PNG sequence
  int still_format = 0;  ///< a place among those, unless the path has an extension of its own
  int content = 0;       ///< everything, or else one more than a place in the list of panels
  std::array<int, 2> size{1920, 1080};
  float seconds = 10;  ///< 0 records until it is stopped
  bool transparent = false, csv = false, replace = false;
};

namespace command {

// The camera. Drags are in shares of the picture.
struct Orbit {
  glm::vec2 drag;
};
struct Pan {
  glm::vec2 drag;
  double aspect = 1;
};
struct Zoom {
  double factor = 1;
};
/// Turns the camera once in twelve seconds.
struct Turntable {
  bool on = true;
};

/// The last change of a parameter. The camera and the selection are left alone.
struct Undo {};
struct Redo {};

/// Lights something up for as long as the mouse is over it.
struct Hover {
  Pointer at;
  bool holds_arrays = false;  ///< it is in the window on the arrays, which must then not move to follow it
};
/// Keeps it lit, in place of whatever was pinned or selected. A particle becomes the selection, and nothing lets go.
struct Pin {
  Pointer at;
};

/// By its number. It lets go of any other, and leaves the selection alone.
struct PinCell {
  std::optional<Index> cell;
};
/// The window on the structure's arrays starts at this row or, given no_index, follows the selection.
struct BrowseArrays {
  Index start = no_index;
};
/// `channel` is a place in ViewerState::channels. A range that holds no bins is ignored.
struct SetHistogramRange {
  int channel = 0;
  float low = 0, high = 1;
};
/// Moves an inner edge, no further than those beside it.
struct MoveHistogramEdge {
  int channel = 0;
  std::size_t edge = 1;
  double level = 0;
};

/// The value is brought within what is allowed.
struct SetPreference {
  std::string name;
  double value = 0;
};
struct DismissNotice {};

/// A lesson, a scene, a checkpoint, a particle file or a PNG that carries a scene. A file is read in the background,
/// in place of any that is still being read, and the running scene goes on until it is ready.
struct OpenPath {
  std::string name_or_path;
};
/// The same for a particle file, read in a chosen way.
struct OpenFileAs {
  Path path;
  ReadOptions options;
};
/// A scene that has been read: it is sized to the machine, and played.
struct OpenLoaded {
  std::string name_or_path;
  std::shared_ptr<const Scene> scene;
};
/// Opens the particle file that is on show as the start of a model.
struct StartModel {
  std::string model;
};
/// Starts a FileQuestion, with a preview of the default way.
struct AskHowToOpen {
  Path path;
};
struct PreviewFileAs {
  ReadOptions options;
};
struct CloseFileQuestion {};
/// Pauses at a frame of the trajectory, as soon as that has been read.
struct Seek {
  std::size_t frame = 0;
};

/// An input is never overwritten, and any other file only if `replace` is set.
struct Save {
  enum class What : std::uint8_t { scene, checkpoint, particles, pairs, trajectory };
  What what = What::scene;
  Path path;
  bool replace = false;
};
struct FinishTrajectory {};
/// Under a fresh name in the working folder.
struct SaveCsv {
  std::string stem, text;
};
struct CancelFileTask {};

struct StartLesson {
  std::shared_ptr<const Lesson> lesson;
  std::size_t step = 0;
};
/// Loads a lesson, and starts it at a step or else at its last.
struct ResumeLesson {
  std::string name_or_path;
  std::size_t step = 0;
};
/// A step that does not exist is ignored.
struct GoToLessonStep {
  std::size_t index = 0;
};
struct TurnLessonPage {
  int pages = 1;
};
struct AdvanceLessonByItself {
  bool on = true;
};
struct LeaveLesson {};
/// To the step's question: a number as it was typed, the number of a choice from 1, or that of a cell.
struct Answer {
  std::string text;
};
struct ShowAnswer {};

// The lesson editor.
struct OpenDraft {
  Path path;
};
struct EditDraft {
  LessonText text;
  bool is_typing = false;
};
struct UndoDraftEdit {};
/// Puts all that is on show into a new step at `place`, or into the step that is there.
struct CaptureStep {
  std::size_t place = SIZE_MAX;
  bool replaces = false;
  StepLayout layout;
  std::string caption;  ///< of a new step, as plain text
};

// The Lab.
struct OpenExercise {
  std::string exercise_or_file;
};
struct EditKernel {
  std::string text;
};
struct UndoKernelEdit {
  bool redoes = false;
};
struct SaveKernel {};
/// The editor's text, as a SwapKernel. A paused scene takes one step with it.
struct SwapIn {};
struct TraceAgain {};

struct StartRace {
  double queries_per_build = 1;
};
struct StartSweep {
  SweepOver over = SweepOver::cell_size;
};
struct CancelRace {};

struct Capture {
  enum class Action : std::uint8_t { still, start, stop };
  Action action = Action::still;
  CaptureForm form;
};

}  // namespace command

using Command = SessionCommandOr<
    command::Orbit, command::Pan, command::Zoom, command::Turntable, command::Undo, command::Redo, command::Hover,
    command::Pin, command::BrowseArrays, command::SetHistogramRange, command::MoveHistogramEdge, command::SetPreference,
    command::DismissNotice, command::OpenPath, command::OpenFileAs, command::OpenLoaded, command::StartModel,
    command::AskHowToOpen, command::PreviewFileAs, command::CloseFileQuestion, command::Seek, command::Save,
    command::FinishTrajectory, command::SaveCsv, command::CancelFileTask, command::StartLesson, command::GoToLessonStep,
    command::TurnLessonPage, command::AdvanceLessonByItself, command::LeaveLesson, command::ResumeLesson,
    command::Answer, command::ShowAnswer, command::OpenDraft, command::EditDraft, command::UndoDraftEdit,
    command::CaptureStep, command::OpenExercise, command::EditKernel, command::UndoKernelEdit, command::SaveKernel,
    command::SwapIn, command::TraceAgain, command::PinCell, command::StartRace, command::StartSweep,
    command::CancelRace, command::Capture>;

}  // namespace cellglass
