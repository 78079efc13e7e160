// Everything that can be asked of the viewer, as values. A Set of one of the display's parameters stops here.
#pragma once

#include <array>
#include <glm/glm.hpp>

#include "app/session/commands.hpp"
#include "engine/benchmark/race.hpp"
#include "engine/observe/pointer.hpp"

namespace cellglass {

struct Lesson;

/// How a still or a clip is to be captured.
struct CaptureForm {
  std::string path;  ///< empty for a numbered name in the working folder
  int format = 0;    ///< MP4, GIF or a PNG sequence
  int content = 0;   ///< everything, or else one more than a place in the list of panels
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
/// Adds the present view to a lesson file.
struct AddLessonStep {
  Path path;
  std::string caption;
};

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
    command::TurnLessonPage, command::AdvanceLessonByItself, command::LeaveLesson, command::AddLessonStep,
    command::StartRace, command::StartSweep, command::CancelRace, command::Capture>;

}  // namespace cellglass
