// Where frames go: a video through ffmpeg, a folder of PNGs, or one PNG.
#pragma once

#include <memory>
#include <span>

#include "app/capture/png.hpp"

namespace cellglass {

enum class CaptureFormat : std::uint8_t { still, sequence, mp4, gif };

/// By the extension; a path with none is a folder. Throws InputError for any other.
CaptureFormat format_of(const Path& path);
/// A GIF counts time in hundredths of a second, so it cannot run at 30.
int frames_per_second(CaptureFormat format);

struct CapturedFrame {
  Image image;
  std::string scene;
};

/// Its functions throw Error, with the cause, if anything fails to reach the disk. An older recording is then left
/// whole.
class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void add(CapturedFrame frame) = 0;
  virtual void finish() {}
  /// Something that the person should know about the result; empty if there is nothing.
  virtual std::string caveat() const { return ""; }
};

/// Throws InputError if recording there would replace one of the inputs, be it a frame in a folder.
void check_capture_spares(const Path& path, std::span<const Path> inputs);

/// Throws InputError if the path cannot be written or would be overwritten.
std::unique_ptr<Encoder> make_encoder(const Path& path, Size size, Overwrite overwrite);

/// CELLGLASS_FFMPEG if that is set; or else the one that the build found, if it is still there; or else the PATH's.
std::string ffmpeg_program();

}  // namespace cellglass
