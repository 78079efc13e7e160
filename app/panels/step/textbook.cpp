#include "app/panels/step/textbook.hpp"

#include "app/lab/study.hpp"
#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_kernels();

std::string_view textbook_kernel(const Stage& stage) {
  struct Twin {
    std::string_view file;
    StageRole role;
    const char* kernel;
  };
  constexpr Twin twins[] = {
      {"launch.hpp", StageRole::clear, "stage-zero"}, {"associate.hpp", StageRole::count, "stage-count"},
      {"launch.hpp", StageRole::scan, "stage-scan"},  {"associate.hpp", StageRole::fill, "stage-fill"},
      {"launch.hpp", StageRole::sort, "stage-sort"},  {"particles.cu", StageRole::reorder, "stage-reorder"}};
  for (const Twin& twin : twins) {
    if (twin.file == stage.source.file && twin.role == stage.role) return teaching_kernel(twin.kernel);
  }
  return {};
}

std::string_view launching_kernel() {
  const std::string_view file = find_embedded(embedded_kernels(), "launch.hpp");
  const std::size_t start = file.rfind("template", file.find("__global__"));
  return file.substr(start, file.find("\n}", start) + 2 - start);
}

std::string what_runs_instead(const Stage& stage, const SessionSnapshot& session) {
  const bool is_interact = stage.role == StageRole::interact;
  if (session.swap && session.swap->stopped.empty() && session.swap->task <= LabTask::fill) {
    constexpr std::array roles{StageRole::count, StageRole::scan, StageRole::fill};
    return stage.role == roles[static_cast<int>(session.swap->task)] ? "Your kernel runs in its place." : "";
  }
  const bool builds = stage.role >= StageRole::clear && stage.role <= StageRole::reorder;
  const StructureInfo& playing = session.structure_in_play;
  if (is_interact && playing.query_kernels == Kernels::tuned)
    return "While the scene plays, a tuned loop runs in its place.";
  if (builds && playing.build_kernels == Kernels::tuned)
    return "While the scene plays, a tuned build runs in its place.";
  return {};
}

}  // namespace cellglass
