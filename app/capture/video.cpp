#include "app/capture/video.hpp"

#include <format>
#include <fstream>
#include <optional>

#include "app/capture/process.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

using Options = std::vector<std::string>;

std::unique_ptr<Process> start_ffmpeg(std::initializer_list<Options> parts) {
  Options arguments{ffmpeg_program(), "-loglevel", "error", "-y"};
  for (const Options& part : parts) arguments.insert(arguments.end(), part.begin(), part.end());
  try {
    return std::make_unique<Process>(std::move(arguments));
  } catch (const Error& error) {
    throw Error(
        std::format("MP4 and GIF need ffmpeg ({}); install it, or record PNG, which needs nothing", error.what()));
  }
}

Options raw_frames_from(const std::string& source, Size size, CaptureFormat format) {
  return {"-f",
          "rawvideo",
          "-pixel_format",
          "rgb0",
          "-video_size",
          std::format("{}x{}", size.width, size.height),
          "-framerate",
          std::to_string(frames_per_second(format)),
          "-i",
          source};
}

Options encoded_by(const VideoCodec& codec) {
  Options options{"-vf",         "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
                  "-colorspace", "bt709",
                  "-g",          "30",
                  "-c:v"};
  options.insert(options.end(), codec.options.begin(), codec.options.end());
  return options;
}

/// The format `framecrc` prints a heading, and then a line for each frame that starts with its stream's number.
std::size_t frames_listed(const Process::Outcome& listing) {
  std::size_t frames = 0;
  for (std::size_t at = 0; (at = listing.output.find("\n0,", at)) != std::string::npos; ++at) ++frames;
  return listing.status == 0 ? frames : 0;
}

std::string reason_given(const Process::Outcome& outcome) {
  return std::format("(status {}): {:.400}", outcome.status,
                     outcome.errors.empty() ? "it gave no reason" : trimmed(outcome.errors));
}

bool ends_as_a_gif(const Path& path) {
  std::ifstream file(path, std::ios::binary);
  file.seekg(-2, std::ios::end);
  return file.get() == 0 && file.get() == ';';
}

class Video final : public Encoder {
 public:
  Video(Path path, Size size, CaptureFormat format, Overwrite overwrite) : path_(std::move(path)), format_(format) {
    check_writable(path_, overwrite);
    // A palette for each frame, since one for the whole clip would keep every frame in memory.
    Options encoding{"-vf", "vflip,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"};
    if (format == CaptureFormat::mp4) {
      const VideoCodec codec = choose_mp4_codec(size);
      caveat_ = codec.caveat;
      encoding = encoded_by(codec);
      // Written in fragments, so that a killed recording plays, and turned into an ordinary MP4 at the end.
      encoding.insert(encoding.end(), {"-movflags", "+empty_moov+frag_keyframe"});
    }
    if (exists(path_)) replacement_.emplace(path_, overwrite);
    ffmpeg_ = start_ffmpeg({raw_frames_from("pipe:0", size, format),
                            encoding,
                            {"-flush_packets", "1", "-f", container(), "file:" + being_written().string()}});
  }

  void add(CapturedFrame frame) override {
    if (stopped_ || !ffmpeg_->write(frame.image.pixels)) fail(outcome());
    ++frames_;
  }

  void finish() override {
    if (stopped_) fail(*stopped_);
    if (frames_ == 0) return;
    if (!is_whole(outcome(), being_written())) fail(outcome());
    if (replacement_) replacement_->commit();
    if (format_ == CaptureFormat::mp4) join_fragments();
  }

  std::string caveat() const override { return caveat_; }

 private:
  const char* container() const { return format_ == CaptureFormat::mp4 ? "mp4" : "gif"; }
  Path being_written() const { return replacement_ ? replacement_->path_for_child() : absolute(path_); }

  const Process::Outcome& outcome() {
    if (!stopped_) stopped_ = ffmpeg_->finish();
    return *stopped_;
  }

  /// Slide shows and editors cannot all seek in fragments.
  void join_fragments() const {
    AtomicFile joined(path_, Overwrite::allow);
    const Process::Outcome joining =
        start_ffmpeg({{"-i", "file:" + absolute(path_).string(), "-c", "copy", "-movflags", "+faststart", "-f", "mp4",
                       "file:" + joined.path_for_child().string()}})
            ->finish();
    if (!is_whole(joining, joined.path_for_child())) {
      throw Error(std::format("{} has every frame, but in fragments, which ffmpeg did not join {}", path_.string(),
                              reason_given(joining)));
    }
    joined.commit();
  }

  /// What ffmpeg prints may be harmless, and its status may miss a failed write, so the frames are counted.
  bool is_whole(const Process::Outcome& writing, const Path& written) const {
    if (writing.status != 0 || (format_ == CaptureFormat::gif && !ends_as_a_gif(written))) return false;
    const Options list{"-xerror", "-f",   container(), "-i",       "file:" + written.string(),
                       "-c",      "copy", "-f",        "framecrc", "-"};
    return frames_listed(start_ffmpeg({list})->finish()) == frames_;
  }

  [[noreturn]] void fail(const Process::Outcome& writing) const {
    throw Error(std::format("ffmpeg did not finish {} {}", path_.string(), reason_given(writing)));
  }

  Path path_;
  CaptureFormat format_;
  std::string caveat_;
  std::size_t frames_ = 0;
  std::optional<AtomicFile> replacement_;  ///< if there is an older video, which stays until this one is whole
  std::unique_ptr<Process> ffmpeg_;
  std::optional<Process::Outcome> stopped_;
};

}  // namespace

VideoCodec choose_mp4_codec(Size size) {
  // OpenH264 aims at a bit rate and not a quality. This is half a bit for each pixel, at 30 frames a second.
  const std::string bit_rate = std::to_string(std::int64_t{15} * size.width * size.height);
  const std::vector<VideoCodec> codecs{
      {{"libx264", "-preset", "veryfast", "-crf", "19"}, ""},
      {{"libopenh264", "-b:v", bit_rate}, "This ffmpeg cannot use libx264, so the H.264 is made by libopenh264"},
      {{"mpeg4", "-q:v", "2"},
       "This ffmpeg cannot use libx264 or libopenh264, so the video is MPEG-4 Part 2 (mpeg4), which browsers do not "
       "play"}};
  Process::Outcome trial{};
  for (const VideoCodec& codec : codecs) {
    trial = start_ffmpeg({raw_frames_from("/dev/zero", size, CaptureFormat::mp4),
                          encoded_by(codec),
                          {"-frames:v", "1", "-f", "framecrc", "-"}})
                ->finish();
    if (frames_listed(trial) == 1) return codec;
  }
  throw Error(std::format("{} cannot encode {}x{} with libx264, libopenh264 or mpeg4 {}", ffmpeg_program(), size.width,
                          size.height, reason_given(trial)));
}

std::unique_ptr<Encoder> make_video_encoder(const Path& path, Size size, CaptureFormat format, Overwrite overwrite) {
  return std::make_unique<Video>(path, size, format, overwrite);
}

}  // namespace cellglass
