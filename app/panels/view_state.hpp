// What the panels remember between frames. None of it changes the simulation.
#pragma once

#include <imgui.h>

#include <map>

#include "app/capture/recording.hpp"
#include "app/lessons/player.hpp"
#include "app/session/job.hpp"
#include "app/session/preferences.hpp"
#include "engine/benchmark/race.hpp"
#include "engine/io/export.hpp"

namespace cellglass {

/// One chosen histogram's range and edges, which are fitted afresh when its quantity changes.
struct ChannelState {
  int quantity = 0, spacing = -1, bins = 0;
  float low = 0, high = 1;
  std::vector<double> levels;
  int frames = 0;
};

struct RaceState {
  float queries_per_build = 1;
  int sweep_over = 0;
  std::unique_ptr<Job<RaceReport>> race;
  std::unique_ptr<Job<std::vector<SweepEntry>>> sweep;
  std::optional<RaceReport> result;
  std::vector<SweepEntry> points;
  int points_over = 0;

  bool running() const { return race || sweep; }
};

/// The Capture tab's form. The frame loop carries out its requests.
struct CaptureState {
  enum class Action : std::uint8_t { none, still, start, stop };
  Action requested = Action::none;

  std::string path;  ///< empty for a numbered name in the working folder
  int format = 0;    ///< MP4, GIF or a PNG sequence
  int content = 0;   ///< everything, or else one more than a place in panel_names()
  std::array<int, 2> size{1920, 1080};
  float seconds = 10;  ///< 0 records until it is stopped
  bool transparent = false, turntable = false, csv = false, replace = false;
  std::string caption;

  std::optional<std::string> progress;  ///< set while recording
};

/// The particle and the cell under the mouse, which every view of a small scene lights up.
struct Hover {
  std::optional<ParticleId> particle;
  std::optional<Index> cell;
};

struct ViewState;

/// Reading or writing a file in the background. What is left to do afterwards runs between frames.
struct Errand {
  using Sequel = std::function<void(Session&, ViewState&)>;

  std::string title;
  bool writes = false;
  std::shared_ptr<Job<Sequel>> job;
};

struct OpenAs;

struct ViewState {
  struct Place {
    ImVec2 corner, size;
  };

  Preferences preferences;
  std::string tab;        ///< the open one; empty for none
  std::string highlight;  ///< a panel that a lesson points at
  bool presenting = false;
  bool show_controls = true;
  std::optional<Hand::Action> tool;
  double frames_per_second = 0;

  std::optional<LessonPlayer> lesson;
  int lesson_entries_seen = 0;
  std::string lesson_path = "my-lesson.toml";

  bool strip_follows = true;
  Index strip_start = 0;
  std::map<std::string, double> baseline;  ///< pinned medians, by kernel
  std::array<ChannelState, most_channels> channels;
  Hover hover, next_hover;
  Path folder = ".";
  std::string save_path = "my-scene";
  bool replace_saved = false;
  bool asks_how_to_open = false;            ///< the browser lists every file, and a click leads to the form
  std::shared_ptr<OpenAs> open_as;          ///< that form, while it is on show
  std::map<Path, ReadOptions> read_before;  ///< the choices with which each file was last opened
  std::optional<Errand> errand;
  std::unique_ptr<ParticleWriter> trajectory;  ///< being exported
  std::uint64_t moment_exported = 0;           ///< the step, or the frame of a file, that it ends with
  /// A slider that restarts the scene holds its value here until it is let go.
  std::optional<std::pair<std::string, double>> held_slider;
  RaceState race;
  CaptureState capture;

  /// Where each panel, parameter and CSV button was last drawn.
  std::map<std::string, Place, std::less<>> places;
};

/// Moves a lesson and a turntable on, and shows the panel that the lesson asks for.
void pass_time(double seconds, Session& session, ViewState& view);

}  // namespace cellglass
