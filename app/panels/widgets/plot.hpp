// Plots in the house style: small type, labelled axes, and limits that the caller sets.
#pragma once

#include "app/panels/widgets/widgets.hpp"

namespace cellglass {

class Plot {
 public:
  struct Axis {
    std::string label;
    Range range;  ///< from the left or the bottom, so it may run backwards
    bool logarithmic = false;
    bool whole = false;  ///< it counts things, so no tick falls between two
  };

  /// Draw into it only if it converts to true.
  Plot(const char* id, ImVec2 size, const Axis& x, const Axis& y, bool legend = false);
  Plot(const Plot&) = delete;
  Plot& operator=(const Plot&) = delete;
  ~Plot();
  explicit operator bool() const { return open_; }

 private:
  Type small_{small_type};
  bool open_;
};

/// Equal tiles for several plots, in as many columns as leaves them largest. It starts at the cursor.
class Tiles {
 public:
  /// If the room is too little for tiles of the `least` size, they run on below it.
  Tiles(std::size_t count, ImVec2 least);

  /// Puts the cursor at the next tile, and returns its size.
  ImVec2 next();

 private:
  ImVec2 start_, size_;
  std::size_t columns_ = 1, used_ = 0;
};

/// From 0 to a round number above the tallest bar, which does not flicker from frame to frame.
Range height_for(double tallest);
Range height_for(const Distribution& distribution);
Range width_for(const Distribution& distribution);
Plot::Axis counting_axis(std::string label, Range range);
/// A histogram of whole numbers, moved half a unit down so that each bar is centred on the values that it counts.
Distribution centred(Distribution distribution);

/// These draw into the open plot.
void plot_bar(double left, double right, double height, ImU32 colour);
void plot_line(const char* label, std::span<const double> x, std::span<const double> y, glm::vec4 colour);
void plot_points(const char* label, std::span<const double> x, std::span<const double> y, glm::vec4 colour);
void plot_marker(double x, glm::vec4 colour);

}  // namespace cellglass
