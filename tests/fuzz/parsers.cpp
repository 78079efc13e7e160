// libFuzzer's way in to each parser, chosen by CELLGLASS_FUZZ_TARGET. Refusing an input is fine; all else is a fault.
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>
#include <map>

#include "app/lessons/lesson.hpp"
#include "engine/core/errors.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/formats.hpp"
#include "engine/simulation.hpp"
#include "tests/fuzz/lab.hpp"

namespace cellglass {
namespace {

void require(bool holds, const std::string& promise) {
  if (!holds) throw std::logic_error(promise);
}

/// One file in memory, which each call overwrites.
Path file_of(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data(), bytes.size(), 0) == std::ssize(bytes), "a file");
  return "/proc/self/fd/" + std::to_string(file);
}

std::optional<std::vector<Vec3d>> points_of(Trajectory& trajectory, std::size_t index) {
  try {
    Frame frame = trajectory.read(index);
    for (const Vec3d& point : frame.points) require(std::isfinite(dot(point, point)), "points are finite");
    for (const DataColumn& column : frame.data.columns)
      require(column.values.size() == frame.points.size() * column.components, "a column has a value for each point");
    return std::move(frame.points);
  } catch (const InputError& error) {
    require(std::string_view(error.what()).starts_with(trajectory.path().string()), "a message names its file");
    return std::nullopt;
  }
}

void fuzz_trajectory(std::string_view bytes) {
  static const auto open = format_named(std::getenv("CELLGLASS_FUZZ_TARGET")).open;
  const Path path = file_of(bytes);
  const auto forwards = open(path, {});
  const auto backwards = open(path, {});
  const std::size_t frames = std::min<std::size_t>(backwards->frames(), 4);
  std::vector<std::optional<std::vector<Vec3d>>> found(frames);
  for (std::size_t k = 0; k < frames; ++k) found[k] = points_of(*forwards, k);
  for (std::size_t k = frames; k-- > 0;) require(points_of(*backwards, k) == found[k], "order makes no difference");
}

void fuzz_scene(std::string_view bytes) {
  const std::string saved = format_scene(parse_scene(bytes, "scene.toml"));
  try {
    require(format_scene(parse_scene(saved, "scene.toml")) == saved, "a saved scene reads back the same");
  } catch (const InputError& error) {
    require(false, std::string("a saved scene reads back, but: ") + error.what());
  }
}

/// The checksum is put right, since it would stop nearly every input before its contents were used.
void fuzz_checkpoint(std::string_view input) {
  std::string bytes(input);
  if (bytes.size() >= 24) {
    const std::uint64_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(&bytes[16]), bytes.size() - 24);
    std::memcpy(&bytes[bytes.size() - 8], &checksum, 8);
  }
  const Scene scene = read_checkpoint(file_of(bytes));
  if (scene.is_still() || scene.recipe.settings.get("particles") > 1000) return;
  Simulation simulation(scene.recipe, {.backend = BackendChoice::cpu, .threads = 1});
  simulation.restore(*scene.state);
}

void fuzz_lesson(std::string_view bytes) {
  parse_lesson(bytes, "lesson.toml", {"scene", "bins", "counts", "timings", "step", "structure"});
}

auto chosen_target() {
  const std::map<std::string, void (*)(std::string_view)> targets{{"checkpoint", fuzz_checkpoint},
                                                                  {"scene", fuzz_scene},
                                                                  {"lesson", fuzz_lesson},
                                                                  {"ptx", lab::fuzz_ptx},
                                                                  {"exercise", lab::fuzz_exercise}};
  const char* name = std::getenv("CELLGLASS_FUZZ_TARGET");
  require(name != nullptr, "CELLGLASS_FUZZ_TARGET names a parser");
  if (targets.contains(name)) return targets.at(name);
  format_named(name);
  return fuzz_trajectory;
}

}  // namespace
}  // namespace cellglass

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = cellglass::chosen_target();
  try {
    target({reinterpret_cast<const char*>(data), size});
  } catch (const cellglass::InputError&) {
    return 0;
  }
  return 0;
}
