#include "app/capture/encoder.hpp"

#include <unistd.h>

#include <format>

#include "app/capture/process.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"

namespace cellglass {
namespace {

class Still final : public Encoder {
 public:
  Still(Path path, Overwrite overwrite) : path_(std::move(path)), overwrite_(overwrite) {
    check_writable(path_, overwrite);
  }

  void add(CapturedFrame frame) override { last_ = std::move(frame); }
  void finish() override {
    if (!last_.image.pixels.empty()) write_file(path_, encode_png(std::move(last_.image), last_.scene), overwrite_);
  }

 private:
  Path path_;
  Overwrite overwrite_;
  CapturedFrame last_;
};

class Sequence final : public Encoder {
 public:
  Sequence(Path folder, Overwrite overwrite) : folder_(std::move(folder)) {
    std::error_code error;
    create_directories(folder_, error);
    if (error) throw InputError(std::format("cannot make the folder {}: {}", folder_.string(), error.message()));
    check_writable(path_of(0), overwrite);
    // Frames left over from a longer recording would be taken for the end of this one.
    for (const auto& entry : std::filesystem::directory_iterator(folder_)) {
      const std::string name = entry.path().filename().string();
      if (name.size() != 15 || !name.starts_with("frame-") || !name.ends_with(".png") ||
          !parse_number(name.substr(6, 5)))
        continue;
      check_writable(entry.path(), overwrite);
      remove(entry.path());
    }
  }

  void add(CapturedFrame frame) override {
    write_file(path_of(count_++), encode_png(std::move(frame.image), frame.scene), Overwrite::refuse);
  }

 private:
  Path path_of(int number) const { return folder_ / std::format("frame-{:05}.png", number); }

  Path folder_;
  int count_ = 0;
};

class Video final : public Encoder {
 public:
  Video(Path path, Size size, CaptureFormat format, Overwrite overwrite) : path_(std::move(path)), format_(format) {
    check_writable(path_, overwrite);
    std::vector<std::string> arguments{ffmpeg_program(), "-loglevel",     "error", "-y", "-f",
                                       "rawvideo",       "-pixel_format", "rgb0"};
    const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
    add({"-video_size", std::format("{}x{}", size.width, size.height), "-framerate",
         std::to_string(frames_per_second(format))});
    add({"-i", "pipe:0", "-flush_packets", "1"});
    if (format == CaptureFormat::mp4) {
      add({"-vf", "vflip,pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p", "-colorspace",
           "bt709"});
      add({"-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-g", "30"});
      // Written in fragments, so that a killed recording plays, and turned into an ordinary MP4 at the end.
      add({"-movflags", "+empty_moov+frag_keyframe", "-f", "mp4"});
    } else {
      // A palette for each frame, since one for the whole clip would keep every frame in memory.
      add({"-vf", "vflip,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none", "-f",
           "gif"});
    }
    add({"file:" + absolute(path_).string()});
    try {
      ffmpeg_ = std::make_unique<Process>(std::move(arguments));
    } catch (const Error& error) {
      throw Error(
          std::format("MP4 and GIF need ffmpeg ({}); install it, or record PNG, which needs nothing", error.what()));
    }
  }

  void add(CapturedFrame frame) override {
    if (!ffmpeg_->write(frame.image.pixels)) fail(ffmpeg_->finish());
  }

  void finish() override {
    check(ffmpeg_->finish(), path_);
    if (format_ == CaptureFormat::mp4) join_fragments();
  }

 private:
  /// Slide shows and editors cannot all seek in fragments.
  void join_fragments() const {
    const Path fragments = canonical(path_);
    const Path whole = unused_path(fragments.parent_path(), std::format(".cellglass-{}", getpid()), ".part");
    try {
      check(Process({ffmpeg_program(), "-loglevel", "error", "-i", "file:" + fragments.string(), "-c", "copy",
                     "-movflags", "+faststart", "-f", "mp4", "file:" + whole.string()})
                .finish(),
            whole);
    } catch (const Error&) {
      remove(whole);
      throw;
    }
    rename(whole, fragments);
  }

  void check(const Process::Outcome& outcome, const Path& written) const {
    std::error_code missing;
    if (outcome.status != 0 || !outcome.errors.empty() || file_size(written, missing) == 0 || missing) fail(outcome);
  }

  [[noreturn]] void fail(const Process::Outcome& outcome) const {
    throw Error(std::format("ffmpeg did not finish {} (status {}): {:.400}", path_.string(), outcome.status,
                            outcome.errors.empty() ? "it gave no reason" : trimmed(outcome.errors)));
  }

  Path path_;
  CaptureFormat format_;
  std::unique_ptr<Process> ffmpeg_;
};

}  // namespace

CaptureFormat format_of(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (path.empty()) throw InputError("the output needs a name");
  if (std::error_code unknown; extension.empty() || is_directory(path, unknown)) return CaptureFormat::sequence;
  if (extension == ".png") return CaptureFormat::still;
  if (extension == ".mp4") return CaptureFormat::mp4;
  if (extension == ".gif") return CaptureFormat::gif;
  throw InputError(std::format("cannot record {}: use .mp4, .gif, .png, or a folder ending in /", path.string()));
}

int frames_per_second(CaptureFormat format) { return format == CaptureFormat::gif ? 20 : 30; }

std::unique_ptr<Encoder> make_encoder(const Path& path, Size size, Overwrite overwrite) {
  const CaptureFormat format = format_of(path);
  if (format == CaptureFormat::still) return std::make_unique<Still>(path, overwrite);
  if (format == CaptureFormat::sequence) return std::make_unique<Sequence>(path, overwrite);
  return std::make_unique<Video>(path, size, format, overwrite);
}

std::string ffmpeg_program() {
  if (const char* chosen = std::getenv("CELLGLASS_FFMPEG")) return chosen;
  std::error_code unknown;
  return std::filesystem::exists(CELLGLASS_FFMPEG, unknown) ? CELLGLASS_FFMPEG : "ffmpeg";
}

}  // namespace cellglass
