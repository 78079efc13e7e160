// How the particles are to look: the display's parameters, applied to the scene that is open.
#pragma once

#include "app/session/snapshot.hpp"
#include "engine/observe/motion.hpp"

namespace cellglass {

/// In the order of the choices of the display's parameter.
enum class Rasteriser : std::uint8_t { automatic, opengl, kernels };

/// How finely the picture is drawn. These too are in the order of their parameters' choices.
enum class Effects : std::uint8_t { automatic, none, low, medium, high };
enum class Clip : std::uint8_t { none, x, y, z, view };

/// Everything about one picture that is not in the buffers.
struct Appearance {
  Box box;
  Box home;         ///< where most of the particles are, which the floor and the light are fitted to
  Vec3 drawn_from;  ///< in shares of the box. A far outlier would otherwise leave the bulk too few of a float's digits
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
  bool isolates_lit = false;   ///< what is lit has been selected, and all else is to fade
  float radius_scale = 1;
  Range particle_range{0, 1}, occupancy_range{0, 1}, field_range{0, 1};  ///< the values at the ends of the colour maps
  float cutoff = 1, skin = 0;
  float radius = 0.5;  ///< of a typical particle, before it is scaled
  Body body = Body::spheres;
  MotionRequest motion;
  Effects effects = Effects::automatic;
  Clip clip = Clip::none;
  float clip_at = 0.5;
  bool has_floor = true;
  bool isolate = true;  ///< the parameter, which counts only while something is selected

  /// Takes in the parameters that need nothing new in the buffers.
  void restyle(const Settings& display);

  Vec3d drawing_origin() const { return box.point_at(drawn_from.as<double>()); }
  bool is_categorical() const { return paint_of(colour_name) != Paint::scale; }
  bool isolates_selection() const { return has_selection && isolate; }
  bool shows_field() const { return is_field(overlay); }
  /// Of lines that run among the particles.
  bool shows_lines() const {
    return overlay == Overlay::curve || overlay == Overlay::buckets || overlay == Overlay::boxes;
  }
  bool shows_slice() const { return overlay == Overlay::occupancy || shows_field(); }
};

/// The ends of the colour maps. They follow what is measured, but move only when they must.
struct ColourRanges {
  Range occupancy{0, 1}, neighbours{0, 1}, speed{0, 1}, column{0, 1};

  void follow(const Snapshot& seen, ColourBy colour);
};

/// To 1, 2 or 5 times a power of ten.
double round_down(double value);

std::optional<ParticleId> selected_in(const Settings& display, const SessionSnapshot& session);
Appearance appearance_of(const Settings& display, const SessionSnapshot& session, const ColourRanges& ranges);

}  // namespace cellglass
