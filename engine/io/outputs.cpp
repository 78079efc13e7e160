#include "engine/io/outputs.hpp"

#include <format>
#include <vector>

#include "engine/core/text.hpp"

namespace cellglass {

bool is_same_file(const Path& one, const Path& other) {
  if (one.empty() || other.empty()) return false;
  std::error_code unknown;
  if (equivalent(one, other, unknown)) return true;
  const Path resolved = weakly_canonical(absolute(one), unknown);
  return !resolved.empty() && resolved == weakly_canonical(absolute(other), unknown);
}

void check_not_input(const Path& output, std::span<const Path> inputs) {
  for (const Path& input : inputs) {
    if (!is_same_file(output, input)) continue;
    throw InputError(
        std::format("cannot write {}: it is {}, and an input is never overwritten; choose another name, and rename "
                    "the new file afterwards if it is to replace the old",
                    output.string(), output == input ? "an input" : "the input " + input.string()));
  }
}

bool is_gzip_name(const Path& path) { return lower_case(path.extension().string()) == ".gz"; }

std::string format_extension(const Path& path) {
  return lower_case((is_gzip_name(path) ? path.stem() : path).extension().string());
}

bool is_known_format(std::string_view extension) {
  constexpr std::string_view known =
      " .csv .tsv .json .jsonl .toml .yaml .yml .xml .html .xls .xlsx .ods .parquet .feather .arrow .db .sqlite"
      " .npy .npz .pkl .pickle .pt .mat .mtx .rds .rdata .h5 .hdf5 .hdf .nc .graphml .gml .dot"
      " .xyz .extxyz .gro .pdb .cif .dcd .xtc .trr .gsd .traj .lammpstrj .dump .lmp .vtk .vtu .vtp .ply .obj .las .laz"
      " .pts .txyz .arc .mmcif .vasp .psf"
      " .gz .tgz .bz2 .xz .zst .lz4 .zip .7z .tar .png .jpg .jpeg .gif .svg .pdf .mp4 .state ";
  return known.find(std::format(" {} ", extension)) != std::string_view::npos;
}

void check_can_hold_csv(const Path& path) {
  if (const std::string extension = format_extension(path); extension != ".csv" && is_known_format(extension))
    throw InputError(std::format("{}: this is written as .csv or .csv.gz, not as {}", path.string(), extension));
}

void attempt_each(std::initializer_list<std::function<void()>> tasks) {
  std::vector<std::exception_ptr> failures;
  std::string causes;
  for (const auto& task : tasks) {
    try {
      task();
    } catch (const std::exception& error) {
      failures.push_back(std::current_exception());
      causes += std::format("{}{}", causes.empty() ? "" : "; ", error.what());
    }
  }
  if (failures.size() == 1) std::rethrow_exception(failures.front());
  if (!failures.empty()) throw Error(causes);
}

}  // namespace cellglass
