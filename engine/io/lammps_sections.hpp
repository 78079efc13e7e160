// The sections of a LAMMPS data file that say more about its atoms: Masses, Atom Type Labels and Velocities.
#pragma once

#include <map>

#include "engine/io/trajectory.hpp"

namespace cellglass {

class LammpsSections {
 public:
  /// Takes any row outside the Atoms section, and what follows its #.
  void add(std::span<const std::string_view> row, std::string_view comment);
  /// The frame's atoms are in order of id, and their species are their types.
  void apply(Frame& frame) const;

 private:
  void name_types(ParticleData& data) const;
  void give_velocities(Frame& frame) const;

  std::string section_;
  std::map<std::string, double> masses_;       ///< by type
  std::map<std::string, std::string> labels_;  ///< by type
  std::vector<std::pair<double, Vec3d>> velocities_;
};

}  // namespace cellglass
