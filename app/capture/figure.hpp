// A figure as shapes, text and images, and the files that keep it so.
#pragma once

#include <glm/glm.hpp>
#include <variant>

#include "app/capture/png.hpp"

namespace cellglass {

struct VectorFigure {
  struct Rectangle {
    glm::vec2 low, high;
    bool operator==(const Rectangle&) const = default;
  };
  /// Polygons that are filled as one. All wind the same way.
  struct Shape {
    std::vector<std::vector<glm::vec2>> polygons;
  };
  enum class Face : std::uint8_t { regular, semibold, monospaced };
  struct Words {
    std::string text;  ///< from left to right
    glm::vec2 start;   ///< on the baseline
    float width, size;
    Face face;
    bool reads_upwards;
  };
  struct Raster {
    Rectangle place;
    Image image;
  };
  struct Item {
    Rectangle clip;
    glm::u8vec4 colour;
    std::variant<Shape, Words, Raster> content;
  };

  glm::vec2 size;           ///< y runs downwards
  std::vector<Item> items;  ///< from the back to the front
};

std::string encode_svg(const VectorFigure& figure);
/// One page, with the fonts embedded.
std::string encode_pdf(const VectorFigure& figure);

}  // namespace cellglass
