// Takes pictures from GL without stalling it, and encodes them on another thread, with a few frames in memory at most.
#pragma once

#include <deque>
#include <future>

#include "app/capture/encoder.hpp"
#include "app/capture/subtitles.hpp"
#include "app/render/gl.hpp"
#include "app/session/snapshot.hpp"
#include "engine/io/byte_writer.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {

struct RecordingOptions {
  Path path;
  Size size;
  bool transparent = false;
  Path csv;  ///< for each frame's counts and timings; empty for none
  Overwrite overwrite = Overwrite::refuse;
  bool has_captions = false;

  /// An MP4 with captions has them as text beside it too. Otherwise it is empty.
  Path subtitles() const {
    return has_captions && format_of(path) == CaptureFormat::mp4 ? Path(path).replace_extension(".vtt") : Path();
  }
};

class Recording {
 public:
  /// Throws InputError before anything is written if a path is unusable.
  explicit Recording(RecordingOptions options);

  /// Starts reading this picture back, and hands the one before it to the encoder.
  void add(const Target& picture, const SessionSnapshot& session, const Scene& scene);
  /// Counts a frame that is not kept, as all but the last of a still are not.
  void skip(const SessionSnapshot& session);
  /// Waits until everything is on disk. It and add() throw Error if the encoder failed; only it, if the CSV did.
  void finish();
  /// After the GPU has failed: gives up the frame that it still holds, so that finishing does not wait for it.
  void abandon_last_frame() { read_backs_[0].scene.reset(); }

  Subtitles& subtitles() { return subtitles_; }
  int frames() const { return frames_; }
  const RecordingOptions& options() const { return options_; }
  CaptureFormat format() const { return format_; }
  /// Something that the person should know, such as that the video is padded; empty if there is nothing.
  std::string caveat() const;

 private:
  struct ReadBack {
    GlObject buffer;
    std::optional<std::string> scene;  ///< set while a picture is on its way
  };

  void hand_over(ReadBack& read_back);
  void write_csv(std::string_view text);

  RecordingOptions options_;
  CaptureFormat format_;
  std::unique_ptr<Encoder> encoder_;
  IndependentOutput<ByteWriter> csv_;
  std::array<ReadBack, 2> read_backs_;
  Subtitles subtitles_;
  int frames_ = 0;
  std::future<void> encoding_;  ///< last, so that it is waited for before the encoder goes
};

/// A field of a CSV file, quoted so that a spreadsheet takes it as text and never as a formula.
std::string csv_text(std::string_view text);

}  // namespace cellglass
