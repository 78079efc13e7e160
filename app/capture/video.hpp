// MP4 and GIF, made by ffmpeg with the best encoder that it has.
#pragma once

#include "app/capture/encoder.hpp"

namespace cellglass {

struct VideoCodec {
  std::vector<std::string> options;  ///< the encoder's name in ffmpeg, and then its settings
  std::string caveat;                ///< empty for the first choice

  const std::string& name() const { return options.front(); }
};

/// The first that encodes a frame of this size, since ffmpeg can list an encoder whose library is missing.
/// Throws Error if none does.
VideoCodec choose_mp4_codec(Size size);

std::unique_ptr<Encoder> make_video_encoder(const Path& path, Size size, CaptureFormat format, Overwrite overwrite);

}  // namespace cellglass
