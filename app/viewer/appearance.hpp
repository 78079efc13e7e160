// How the particles are to look: the display's parameters, applied to the scene that is open.
#pragma once

#include "app/session/snapshot.hpp"

namespace cellglass {

/// In the order of the choices of the display's parameter.
enum class Rasteriser : std::uint8_t { automatic, opengl, kernels };

/// Everything about one picture that is not in the buffers.
struct Appearance {
  Box box;
  Obstacles obstacles;
  Grid grid;
  Slice slice;
  ColourBy colour = ColourBy::speed;
  std::string colour_name = "speed";  ///< as the parameter colour_by has it
  std::string colour_unit;            ///< of a column; empty otherwise
  Overlay overlay = Overlay::none;
  Rasteriser rasteriser = Rasteriser::automatic;
  bool cut_away = false;
  bool has_selection = false;  ///< of one particle, with its candidates and neighbours
  bool isolates_lit = false;   ///< what is lit has been selected, and all else is to shrink and fade
  float radius_scale = 1;
  Range particle_range{0, 1}, occupancy_range{0, 1}, field_range{0, 1};  ///< the values at the ends of the colour maps
  float cutoff = 1, skin = 0;

  /// Takes in the parameters that need nothing new in the buffers.
  void restyle(const Settings& display);

  bool is_categorical() const {
    return colour == ColourBy::cell || colour == ColourBy::warp || colour == ColourBy::rank;
  }
  bool shows_field() const { return overlay >= Overlay::density; }
  bool shows_slice() const { return overlay == Overlay::occupancy || shows_field(); }
};

/// The ends of the colour maps. They follow what is measured, but move only when they must.
struct ColourRanges {
  Range occupancy{0, 1}, neighbours{0, 1}, speed{0, 1}, column{0, 1};

  void follow(const Snapshot& seen, ColourBy colour);
};

std::optional<ParticleId> selected_in(const Settings& display, const SessionSnapshot& session);
Appearance appearance_of(const Settings& display, const SessionSnapshot& session, const ColourRanges& ranges);

}  // namespace cellglass
