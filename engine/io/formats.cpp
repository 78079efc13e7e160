#include "engine/io/formats.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/outputs.hpp"

namespace cellglass {
namespace {

using Takes = FileFormat::Takes;

constexpr std::array file_formats{
    FileFormat{"xyz", ".xyz .extxyz", "", Takes::columns, open_xyz},
    FileFormat{"table", ".csv .tsv .txt .dat", "", Takes::columns, open_delimited},
    FileFormat{"npy", ".npy", "", Takes::columns, open_npy},
    FileFormat{"lammps-dump", ".lammpstrj .dump", "dump.", Takes::nothing, open_lammps_dump},
    FileFormat{"lammps-data", ".lmp .data", "data.", Takes::atom_style, open_lammps_data},
    FileFormat{"gro", ".gro", "", Takes::nothing, open_gro},
    FileFormat{"pdb", ".pdb", "", Takes::nothing, open_pdb},
    FileFormat{"dcd", ".dcd", "", Takes::nothing, open_dcd},
    FileFormat{"xtc", ".xtc", "", Takes::nothing, open_xtc}};

const FileFormat* format_with_extension(std::string_view extension) {
  for (const FileFormat& format : file_formats) {
    if (std::ranges::count(fields_of(format.extensions, ' '), extension) > 0) return &format;
  }
  return nullptr;
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names(file_formats.size());
  std::ranges::transform(file_formats, names.begin(), [](const FileFormat& format) { return format.name; });
  return names;
}

const FileFormat& format_named(std::string_view name) {
  const std::string word = lower_case(trimmed(name));
  const FileFormat* found = std::ranges::find(file_formats, word, &FileFormat::name);
  if (found == file_formats.end()) found = format_with_extension(word.starts_with('.') ? word : '.' + word);
  if (found == nullptr) throw InputError(unknown_name("format", name, format_names()));
  return *found;
}

const FileFormat* format_of_name(const Path& path) {
  const std::string extension = format_extension(path);
  if (const FileFormat* format = format_with_extension(extension)) return format;
  if (is_known_format(extension) || extension == ".toml" || extension == ".state") return nullptr;
  const std::string name = lower_case(path.filename().string());
  for (const FileFormat& format : file_formats) {
    if (!format.prefix.empty() && name.starts_with(format.prefix)) return &format;
  }
  return nullptr;
}

bool is_particle_file(const Path& path) { return format_of_name(path) != nullptr; }

std::unique_ptr<Trajectory> open_trajectory(const Path& path, const ReadOptions& options) {
  check_readable(path);
  const FileFormat* format = options.format.empty() ? format_of_name(path) : &format_named(options.format);
  if (format == nullptr) {
    throw InputError(std::format("{}: its extension is not that of a particle file; if it is one, give --format ({})",
                                 path.string(), joined(format_names())));
  }
  const auto check_applies = [&](std::string_view option, Takes needed) {
    if (format->takes != needed)
      throw InputError(std::format("{}: {} does not apply to the format {}", path.string(), option, format->name));
  };
  if (!options.atom_style.empty()) check_applies("--atom-style", Takes::atom_style);
  if (!options.columns.empty()) {
    check_applies("--columns", Takes::columns);
    check_column_choices(options.columns);
  }
  return format->open(path, options);
}

}  // namespace cellglass
