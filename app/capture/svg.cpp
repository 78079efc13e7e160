#include <format>

#include "app/capture/figure.hpp"
#include "app/capture/markup.hpp"

namespace cellglass {
namespace {

std::string svg_place(const VectorFigure::Rectangle& place) {
  return std::format(R"(x="{:g}" y="{:g}" width="{:g}" height="{:g}")", place.low.x, place.low.y,
                     place.high.x - place.low.x, place.high.y - place.low.y);
}

std::string svg_fill(glm::u8vec4 colour) {
  return std::format(R"(fill="#{:02x}{:02x}{:02x}")", colour.r, colour.g, colour.b) +
         (colour.a < 255 ? std::format(R"( fill-opacity="{:.3g}")", colour.a / 255.0) : "");
}

std::string svg_element(const VectorFigure::Shape& shape, glm::u8vec4 colour) {
  std::string path;
  for (const std::vector<glm::vec2>& polygon : shape.polygons) {
    for (const glm::vec2& point : polygon)
      path += std::format("{}{:.2f} {:.2f}", &point == polygon.data() ? 'M' : ' ', point.x, point.y);
    path += 'Z';
  }
  return std::format(R"(<path {} d="{}"/>)", svg_fill(colour), path);
}

/// Its length is given, so that it keeps its place in any font.
std::string svg_element(const VectorFigure::Words& words, glm::u8vec4 colour) {
  constexpr std::array faces{"", R"( font-weight="600")",
                             R"( font-family="Source Code Pro, monospace" font-weight="500")"};
  const std::string turn =
      words.reads_upwards ? std::format(R"x( transform="rotate(-90 {:g} {:g})")x", words.start.x, words.start.y) : "";
  return std::format(
      R"(<text x="{:g}" y="{:g}" font-size="{:.4g}" textLength="{:.1f}" lengthAdjust="spacingAndGlyphs" {}{}{}>{}</text>)",
      words.start.x, words.start.y, words.size, words.width, svg_fill(colour), faces[static_cast<int>(words.face)],
      turn, escaped_for_markup(words.text));
}

std::string svg_element(const VectorFigure::Raster& raster, glm::u8vec4 /*colour*/) {
  return std::format(R"(<image {} preserveAspectRatio="none" xlink:href="{}"/>)", svg_place(raster.place),
                     png_data_url(encode_png(raster.image, "")));
}

}  // namespace

std::string encode_svg(const VectorFigure& figure) {
  std::string svg = std::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{0}\" "
      "height=\"{1}\" "
      "viewBox=\"0 0 {0} {1}\" font-family=\"IBM Plex Sans, Helvetica, Arial, sans-serif\" xml:space=\"preserve\">\n"
      "<style>text {{ unicode-bidi: bidi-override; direction: ltr; }}</style>\n<g>\n",
      figure.size.x, figure.size.y);
  VectorFigure::Rectangle clip{};
  int clips = 0;
  for (const VectorFigure::Item& item : figure.items) {
    if (std::exchange(clip, item.clip) != item.clip) {
      svg += std::format("</g>\n<clipPath id=\"clip{0}\"><rect {1}/></clipPath>\n<g clip-path=\"url(#clip{0})\">\n",
                         ++clips, svg_place(clip));
    }
    svg += std::visit([&](const auto& content) { return svg_element(content, item.colour); }, item.content) + '\n';
  }
  return svg + "</g>\n</svg>\n";
}

}  // namespace cellglass
