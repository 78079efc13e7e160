// Where frames go: a video through ffmpeg, a folder of PNGs, or one PNG.
#pragma once

#include <memory>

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

/// Its functions throw Error, with the cause, if anything fails to reach the disk.
class Encoder {
 public:
  virtual ~Encoder() = default;
  virtual void add(CapturedFrame frame) = 0;
  virtual void finish() {}
};

/// Throws InputError if the path cannot be written or would be overwritten.
std::unique_ptr<Encoder> make_encoder(const Path& path, Size size, Overwrite overwrite);

/// CELLGLASS_FFMPEG if that is set; or else the one that the build found, if it is still there; or else the PATH's.
std::string ffmpeg_program();

}  // namespace cellglass
