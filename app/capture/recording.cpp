#include "app/capture/recording.hpp"

#include <format>

#include "engine/compat/labels.hpp"

namespace cellglass {
namespace {

std::size_t bytes_of(Size size) { return std::size_t{4} * size.width * size.height; }

}  // namespace

Recording::Recording(RecordingOptions options) : options_(std::move(options)), format_(format_of(options_.path)) {
  if (options_.transparent && format_ >= CaptureFormat::mp4)
    throw InputError("only PNG can have a transparent background");
  if (!options_.csv.empty()) {
    check_writable(options_.csv, options_.overwrite);
    if (is_same_file(options_.csv, options_.path)) throw InputError("the CSV needs a name of its own");
  }
  if (!options_.subtitles().empty()) check_writable(options_.subtitles(), options_.overwrite);
  make_texture(options_.size, GL_RGBA8);  // refuses a size that GL cannot draw
  for (ReadBack& read_back : read_backs_) read_back.buffer = make_buffer(bytes_of(options_.size), GL_STREAM_READ);
  encoder_ = make_encoder(options_.path, options_.size, options_.overwrite);
  if (options_.csv.empty()) return;
  csv_.open(options_.csv, options_.overwrite);
  write_csv(
      "frame,step,particles,pairs,candidates,fullest_cell,kernel,per,microseconds,device,deterministic,"
      "ran,gigabytes_per_second,marker_microseconds\n");
}

void Recording::add(const Target& picture, const SessionSnapshot& session, const Scene& scene) {
  std::swap(read_backs_[0], read_backs_[1]);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, read_backs_[0].buffer.name());
  glBindFramebuffer(GL_READ_FRAMEBUFFER, picture.framebuffer.name());
  glReadPixels(0, 0, options_.size.width, options_.size.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
  read_backs_[0].scene = format_scene(scene);
  hand_over(read_backs_[1]);
  skip(session);
}

void Recording::skip(const SessionSnapshot& session) {
  const Snapshot& seen = session.seen;
  const auto write_row = [&](std::string_view kernel, std::string_view per, const std::string& microseconds,
                             const std::string& cost) {
    write_csv(std::format("{},{},{},{},{},{},{},{},{},{},{},{}\n", frames_, seen.clock.step, session.particles,
                          seen.pairs(), seen.summary.totals.candidates, seen.fullest(), kernel, per, microseconds,
                          csv_text(session.machine.name), session.machine.options.deterministic, cost));
  };
  if (csv_.is_open()) {
    if (session.steps_in_last_frame == 0) write_row("", "", "", ",,");
    for (const KernelHistory::Kernel& kernel : session.timings.kernels()) {
      if (kernel.absent != 0 || session.steps_in_last_frame == 0) continue;
      const KernelHistory::Cost& cost = kernel.costs.back();
      const std::string rate =
          cost.gigabytes_per_second() > 0 ? std::format("{:.3g}", cost.gigabytes_per_second()) : "";
      write_row(released_label(kernel.name), kernel.in_step ? "step" : "frame",
                std::format("{:.2f}", kernel.microseconds.back()),
                std::format("{:.3g},{},{:.3g}", cost.share_run(), rate, session.machine.marker_cost));
    }
  }
  ++frames_;
}

void Recording::write_csv(std::string_view text) {
  csv_.use([&](ByteWriter& file) { file.write(text); });
}

void Recording::hand_over(ReadBack& read_back) {
  std::optional<std::string> scene = std::exchange(read_back.scene, std::nullopt);
  if (!scene) return;
  CapturedFrame frame{{options_.size, std::vector<std::uint8_t>(bytes_of(options_.size)), options_.transparent},
                      std::move(*scene)};
  glGetNamedBufferSubData(read_back.buffer.name(), 0, std::ssize(frame.image.pixels), frame.image.pixels.data());
  if (encoding_.valid()) encoding_.get();
  encoding_ =
      std::async(std::launch::async, [this, frame = std::move(frame)]() mutable { encoder_->add(std::move(frame)); });
}

void Recording::finish() {
  if (frames_ == 0) return;
  bool has_pictures = false;
  const auto finish_pictures = [&] {
    hand_over(read_backs_[0]);
    if (encoding_.valid()) encoding_.get();
    encoder_->finish();
    has_pictures = true;
  };
  const auto finish_csv = [&] {
    if (has_pictures || !exists(options_.csv)) csv_.commit();  // an older one stays with its older pictures
  };
  const auto finish_subtitles = [&] {
    if (has_pictures && !options_.subtitles().empty())
      write_file(options_.subtitles(), subtitles_.text(frames_per_second(format_)), options_.overwrite);
  };
  attempt_each({finish_pictures, finish_csv, finish_subtitles});
}

std::string Recording::caveat() const {
  const auto [width, height] = options_.size;
  std::string caveat = encoder_->caveat();
  if (format_ != CaptureFormat::mp4 || (width % 2 == 0 && height % 2 == 0)) return caveat;
  return std::format("{}{}MP4 needs even sides, so the video is padded to {}x{}", caveat, caveat.empty() ? "" : ". ",
                     width + width % 2, height + height % 2);
}

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) field.append(letter == '"' ? 2 : 1, letter);
  return field + '"';
}

}  // namespace cellglass
