// A video's captions, as a WebVTT file.
#pragma once

#include <string>
#include <vector>

namespace cellglass {

class Subtitles {
 public:
  /// For the next frame. Frames in a row with one `cue` share a subtitle, which has the words of the last of them.
  void add(int cue, std::string words);
  std::string text(int frames_per_second) const;

 private:
  struct Cue {
    int number, first_frame, end_frame;
    std::string words;
  };
  std::vector<Cue> cues_;
};

}  // namespace cellglass
