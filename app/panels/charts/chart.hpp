// What the timings and the race are drawn with: scales, ticks, labels and error marks, as plain draw-list calls.
#pragma once

#include "app/panels/widgets/widgets.hpp"

namespace cellglass::chart {

/// A rectangle of the screen.
struct Area {
  ImVec2 low, high;

  float width() const { return high.x - low.x; }
  float height() const { return high.y - low.y; }
  float middle_y() const { return (low.y + high.y) / 2; }
  /// Each takes a strip off one side, and returns it.
  Area cut_top(float height);
  Area cut_bottom(float height);
  Area cut_left(float width);
  Area cut_right(float width);
};
/// From the cursor to the end of the panel.
Area rest_of_panel();
/// Makes the area an item that can be hovered, and tells whether it is.
bool hover_item(const char* id, Area area);
/// Whether the mouse is over it, and is not dragging anything.
bool has_mouse(Area area);

/// From values to one coordinate of the screen.
struct Scale {
  Range values;
  float from = 0, to = 1;
  bool logarithmic = false;

  float operator()(double value) const;
  double value_at(float place) const;
  /// Round values that lie at least `spacing` apart on the screen.
  std::vector<double> ticks(float spacing) const;
};

/// "40 ns", and from a microsecond as as_time().
std::string fine_time(double microseconds);
/// One of the `ticks` of a linear axis, in the unit and to the digits that suit them all.
std::string time_tick(double microseconds, std::span<const double> ticks);

inline float line_height() { return ImGui::GetTextLineHeight(); }
float width_of(std::string_view words);
/// Cut short with an ellipsis, if they are wider than this.
std::string fitted(std::string words, float width);
/// As many of the first facts as fit, with dots between them.
std::string facts_that_fit(std::span<const std::string> facts, float width);

/// `pivot` is the point of the text that goes there, from (0, 0) at its top left to (1, 1). Returns its right edge.
float label(ImVec2 at, ImVec2 pivot, std::string_view words, glm::vec4 colour);
/// Labels under or over an axis, moved inwards at the ends of `room`, and left out where they would touch.
void label_ticks(const Scale& x, std::span<const double> ticks, Area room,
                 const std::function<std::string(double)>& words, glm::vec4 colour);
void fill(Area area, glm::vec4 colour, float alpha = 1, float rounding = 0);
void hatch(Area area, glm::vec4 colour, float alpha = 1);
void rule(ImVec2 from, ImVec2 to, glm::vec4 colour, float alpha = 1);
/// An upright or level line with a cap at each end.
void error_mark(ImVec2 from, ImVec2 to, glm::vec4 colour);

/// A line of keys. One that does not fit is left out.
class Legend {
 public:
  enum class Mark : std::uint8_t { solid, hatched, thin, error, band, ring, none };
  Legend(Area area, glm::vec4 ink) : area_(area), ink_(ink) {}
  Legend& add(Mark mark, glm::vec4 colour, std::string_view words);

 private:
  Area area_;
  glm::vec4 ink_;
};

/// A tooltip at the mouse, with a title in a colour's key.
void details(std::string_view title, glm::vec4 colour, std::string_view words);
float button_width(std::string_view words);

}  // namespace cellglass::chart
