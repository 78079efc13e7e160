#include "app/capture/encoder.hpp"

#include <format>
#include <optional>

#include "app/capture/video.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/outputs.hpp"
#include "engine/io/partial.hpp"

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

std::string frame_name(int number) { return std::format("frame-{:05}.png", number); }

/// The frames of a recording that is in the folder already.
std::vector<Path> frames_in(const Path& folder) {
  std::vector<Path> frames;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder, no_folder)) {
    const std::string name = entry.path().filename().string();
    if (name.size() == 15 && name.starts_with("frame-") && name.ends_with(".png") &&
        name.find_first_not_of("0123456789", 6) == 11)
      frames.push_back(entry.path());
  }
  return frames;
}

class Sequence final : public Encoder {
 public:
  Sequence(Path folder, Overwrite overwrite) : folder_(std::move(folder)), older_(frames_in(folder_)) {
    std::error_code error;
    create_directories(folder_, error);
    if (error) throw InputError(std::format("cannot make the folder {}: {}", folder_.string(), error.message()));
    check_writable(folder_ / frame_name(0), overwrite);
    for (const Path& frame : older_) check_writable(frame, overwrite);
    if (!older_.empty()) replacement_.emplace(folder_);
  }

  void add(CapturedFrame frame) override {
    if (failure_) std::rethrow_exception(failure_);
    try {
      write_file((replacement_ ? replacement_->path() : folder_) / frame_name(count_),
                 encode_png(std::move(frame.image), frame.scene), Overwrite::refuse);
      ++count_;
    } catch (const Error&) {
      failure_ = std::current_exception();
      throw;
    }
  }

  void finish() override {
    if (failure_) std::rethrow_exception(failure_);
    if (!replacement_ || count_ == 0) return;
    std::error_code error;
    for (int number = 0; number < count_ && !error; ++number)
      rename(replacement_->path() / frame_name(number), folder_ / frame_name(number), error);
    // Frames left over from a longer recording would be taken for the end of this one.
    for (const Path& frame : older_) {
      if (!error && std::stoi(frame.filename().string().substr(6)) >= count_) remove(frame, error);
    }
    if (error) throw Error(std::format("cannot replace the frames in {}: {}", folder_.string(), error.message()));
  }

 private:
  Path folder_;
  std::vector<Path> older_;
  std::optional<PartialFolder> replacement_;  ///< if there are older frames, which stay until all of these are written
  int count_ = 0;
  std::exception_ptr failure_;
};

}  // namespace

CaptureFormat format_of(const Path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (path.empty()) throw InputError("the output needs a name");
  if (std::error_code unknown; extension.empty() || is_directory(path, unknown)) return CaptureFormat::sequence;
  if (extension == ".png") return CaptureFormat::still;
  if (extension == ".mp4") return CaptureFormat::mp4;
  if (extension == ".gif") return CaptureFormat::gif;
  throw InputError(std::format(
      "cannot record {}: use .mp4, .gif, .png, .svg, .pdf, .csv, .html, or a folder ending in /", path.string()));
}

int frames_per_second(CaptureFormat format) { return format == CaptureFormat::gif ? 20 : 30; }

void check_capture_spares(const Path& path, std::span<const Path> inputs) {
  check_not_input(path, inputs);
  for (const Path& frame : frames_in(path)) check_not_input(frame, inputs);
}

std::unique_ptr<Encoder> make_encoder(const Path& path, Size size, Overwrite overwrite) {
  const CaptureFormat format = format_of(path);
  if (format == CaptureFormat::still) return std::make_unique<Still>(path, overwrite);
  if (format == CaptureFormat::sequence) return std::make_unique<Sequence>(path, overwrite);
  return make_video_encoder(path, size, format, overwrite);
}

std::string ffmpeg_program() {
  if (const char* chosen = std::getenv("CELLGLASS_FFMPEG")) return chosen;
  std::error_code unknown;
  return std::filesystem::exists(CELLGLASS_FFMPEG, unknown) ? CELLGLASS_FFMPEG : "ffmpeg";
}

}  // namespace cellglass
