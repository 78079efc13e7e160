// One block of a kernel, traced by the interpreter on the scene's particles. The pictures of warps are drawn from it.
#pragma once

#include "app/lab/pictures.hpp"
#include "app/lab/race_story.hpp"
#include "app/lab/scene_copy.hpp"
#include "engine/core/parameters.hpp"
#include "engine/lab/compiler.hpp"
#include "engine/lab/exercises/exercise.hpp"
#include "engine/lab/interpreter.hpp"

namespace cellglass {

/// A kernel that is made to be looked at: the file assets/kernels/NAME.cu.
struct Specimen {
  const char* name;
  Picture picture;  ///< that it is made for
  LabTask inputs;
  std::uint32_t threads_per_block;
  const char* help;
};

/// The first of each picture is the one that it opens with.
std::span<const Specimen> specimens();

/// Stands in place of a specimen's name for the kernel in the Lab.
inline constexpr const char* own_specimen = "yours";

/// A file of assets/kernels, without its extension.
std::string_view teaching_kernel(std::string_view name);

/// What is traced, where the pictures stand in the trace, and what the Occupancy panel is set to.
Settings default_study();

/// The one that was chosen, if it suits the picture, or else the picture's first.
std::string specimen_for(const Settings& study, Picture picture);

struct Study {
  static constexpr Index most_particles = 4096;

  /// What a thread works on: a particle or, in a scan, a cell.
  struct Item {
    std::optional<ParticleId> particle;
    Vec3d point;
    Cell cell;
  };

  std::string name, source;
  std::string failure;  ///< why there is no trace; empty if there is one
  std::string input;    ///< in words
  std::uint64_t step = 0;
  std::uint32_t blocks = 0, threads_per_block = 0;
  std::uint32_t block = 0;  ///< the one that was traced
  std::vector<Item> items;  ///< of each thread; empty if it did not run on the scene
  lab::RunReport report;
  std::optional<RaceStory> race;        ///< within that block
  std::optional<std::int64_t> counted;  ///< the sum of the counts that a specimen left, if it counts

  std::uint32_t warps_per_block() const { return (threads_per_block + 31) / 32; }
  std::uint32_t thread_of(std::uint32_t warp, int lane) const { return block * threads_per_block + warp * 32 + lane; }
  /// Null if that lane has none.
  const Item* item_of(std::uint32_t warp, int lane) const {
    const bool exists = warp * 32 + lane < threads_per_block && thread_of(warp, lane) < items.size();
    return exists ? &items[thread_of(warp, lane)] : nullptr;
  }
};

struct StudyRequest {
  std::string name;
  std::uint32_t block = 0;
  std::shared_ptr<const lab::Exercise> exercise;  ///< with `source`, for one's own kernel
  std::string source;

  bool operator==(const StudyRequest&) const = default;
};

/// Compiled files, by their source.
using CompiledKernels = std::map<std::string, lab::CompiledFile, std::less<>>;

/// Whatever goes wrong is the study's failure.
Study run_study(const StudyRequest& request, const SceneCopy& copy, CompiledKernels& compiled);

}  // namespace cellglass
