// The formats of particle files, and how one is chosen for a file.
#pragma once

#include "engine/io/trajectory.hpp"

namespace cellglass {

struct FileFormat {
  enum class Takes : std::uint8_t { nothing, columns, atom_style };

  std::string_view name;        ///< for --format
  std::string_view extensions;  ///< with spaces between them
  std::string_view prefix;      ///< or several; LAMMPS's own examples name files dump.melt and data.peptide
  Takes takes;
  std::unique_ptr<Trajectory> (*open)(const Path&, const ReadOptions&);
};

std::vector<std::string> format_names();
/// By its name or by one of its extensions. Throws InputError if there is none such.
const FileFormat& format_named(std::string_view name);
/// The one that a file's name stands for, looking behind any .gz; null if there is none.
const FileFormat* format_of_name(const Path& path);

}  // namespace cellglass
