#include "engine/io/formats.hpp"

#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/columns.hpp"
#include "engine/io/delimited_rows.hpp"
#include "engine/io/outputs.hpp"
#include "engine/io/series.hpp"
#include "engine/io/tinker.hpp"
#include "engine/io/topology.hpp"

namespace cellglass {

using OpenFormat = std::unique_ptr<Trajectory>(const Path&, const ReadOptions&);
OpenFormat open_cif, open_gsd, open_las, open_ply, open_poscar, open_pts, open_trr, open_vtk, open_vtp;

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
    FileFormat{"xtc", ".xtc", "", Takes::nothing, open_xtc},
    FileFormat{"trr", ".trr", "", Takes::nothing, open_trr},
    FileFormat{"gsd", ".gsd", "", Takes::nothing, open_gsd},
    FileFormat{"tinker", ".txyz .arc", "", Takes::nothing, open_tinker},
    FileFormat{"cif", ".cif .mmcif", "", Takes::nothing, open_cif},
    FileFormat{"poscar", ".vasp .poscar", "poscar contcar", Takes::nothing, open_poscar},
    FileFormat{"ply", ".ply", "", Takes::nothing, open_ply},
    FileFormat{"las", ".las .laz", "", Takes::nothing, open_las},
    FileFormat{"pts", ".pts", "", Takes::nothing, open_pts},
    FileFormat{"vtk", ".vtk", "", Takes::nothing, open_vtk},
    FileFormat{"vtp", ".vtp .vtu", "", Takes::nothing, open_vtp}};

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
    for (const std::string_view prefix : fields_of(format.prefix, ' ')) {
      if (name.starts_with(prefix)) return &format;
    }
  }
  return nullptr;
}

bool is_particle_file(const Path& path) { return format_of_name(path) != nullptr; }

std::unique_ptr<Trajectory> open_trajectory(const Path& path, const ReadOptions& options) {
  if (is_series(path)) {
    ReadOptions of_each{options.format, options.columns, options.topology.empty() ? options.atom_style : ""};
    return with_species(open_series(path, of_each), options);
  }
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
  if (!options.atom_style.empty() && options.topology.empty()) check_applies("--atom-style", Takes::atom_style);
  if (!options.columns.empty()) {
    check_applies("--columns", Takes::columns);
    check_column_choices(options.columns);
  }
  return with_species(format->open(path, options), options);
}

}  // namespace cellglass
