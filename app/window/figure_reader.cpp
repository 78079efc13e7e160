#include "app/window/figure_reader.hpp"

#include <imgui_internal.h>
#include <utf8proc.h>

#include <cmath>
#include <map>

#include "app/panels/widgets/fonts.hpp"
#include "app/render/gl.hpp"

namespace cellglass {
namespace {

glm::vec2 point_of(const ImDrawVert& vertex) { return {vertex.pos.x, vertex.pos.y}; }
glm::u8vec4 colour_of(const ImDrawVert& vertex) {
  return glm::u8vec4(glm::uvec4(vertex.col) >> glm::uvec4(0, 8, 16, 24) & 255U);
}

class FigureReader {
 public:
  explicit FigureReader(bool has_transparent_images) : has_transparent_images_(has_transparent_images) {
    ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
    auto& pool = atlas.Builder->BakedPool;
    for (int k = 0; k < pool.Size; ++k) {
      for (const ImFontGlyph& glyph : pool[k].Glyphs) {
        if (glyph.Visible != 0 && !pool[k].WantDestroy) letters_[{glyph.U0, glyph.V0}] = {&glyph, &pool[k]};
      }
    }
  }

  void read(const ImDrawList& list, const ImDrawCmd& command) {
    if (command.UserCallback != nullptr || command.ElemCount == 0) return;
    clip_ = {{command.ClipRect.x, command.ClipRect.y}, {command.ClipRect.z, command.ClipRect.w}};
    const std::span indices(list.IdxBuffer.Data + command.IdxOffset, command.ElemCount);
    const auto vertex = [&](std::size_t k) -> const ImDrawVert& {
      return list.VtxBuffer[static_cast<int>(command.VtxOffset + indices[k])];
    };
    if (command.TexRef._TexData != ImGui::GetIO().Fonts->TexData) {
      VectorFigure::Rectangle place{point_of(vertex(0)), point_of(vertex(0))};
      for (std::size_t k = 0; k < indices.size(); ++k)
        place = {min(place.low, point_of(vertex(k))), max(place.high, point_of(vertex(k)))};
      return add_texture(static_cast<GLuint>(command.GetTexID()), place);
    }
    // ImGui fills a convex polygon as a fan of triangles.
    for (std::size_t k = 0; k < indices.size();) {
      std::vector fan{vertex(k), vertex(k + 1), vertex(k + 2)};
      for (k += 3; k < indices.size() && indices[k] == indices[k - 3] && indices[k + 1] == indices[k - 1]; k += 3)
        fan.push_back(vertex(k + 2));
      const auto letter = letters_.find({fan[0].uv.x, fan[0].uv.y});
      if (letter != letters_.end()) {
        add_letter(letter->second, fan);
      } else if (fan[0].uv == fan[2].uv) {
        fan.size() == 4 && fan[0].col != fan[1].col ? add_gradient(fan) : add_polygon(fan);
      }
    }
  }

  VectorFigure figure;

 private:
  struct Letter {
    const ImFontGlyph* glyph;
    ImFontBaked* font;
  };

  /// The last item's, if it is of that kind and can be added to.
  template <class Content>
  Content* open(glm::u8vec4 colour) {
    VectorFigure::Item* last = figure.items.empty() ? nullptr : &figure.items.back();
    return last != nullptr && last->clip == clip_ && last->colour == colour ? std::get_if<Content>(&last->content)
                                                                            : nullptr;
  }

  void add_polygon(std::vector<glm::vec2> points, glm::u8vec4 colour) {
    float area = 0;
    for (std::size_t k = 2; k < points.size(); ++k) {
      const glm::vec2 a = points[k - 1] - points[0], b = points[k] - points[0];
      area += a.x * b.y - a.y * b.x;
    }
    if (area == 0 || !std::isfinite(area)) return;
    if (area < 0) std::ranges::reverse(points);
    if (open<VectorFigure::Shape>(colour) == nullptr) figure.items.push_back({clip_, colour, VectorFigure::Shape()});
    open<VectorFigure::Shape>(colour)->polygons.push_back(std::move(points));
  }

  void add_polygon(const std::vector<ImDrawVert>& fan) {
    std::vector<glm::vec2> points(fan.size());
    std::ranges::transform(fan, points.begin(), point_of);
    add_polygon(std::move(points), colour_of(fan[0]));
  }

  /// From left to right, in strips that each reach the right edge, so that no seam shows.
  void add_gradient(const std::vector<ImDrawVert>& quad) {
    constexpr int strips = 6;
    for (int k = 0; k < strips; ++k) {
      const float share = static_cast<float>(k) / strips;
      add_polygon(
          {mix(point_of(quad[0]), point_of(quad[1]), share), point_of(quad[1]) + glm::vec2(0.5F, 0),
           point_of(quad[2]) + glm::vec2(0.5F, 0), mix(point_of(quad[3]), point_of(quad[2]), share)},
          glm::u8vec4(mix(glm::vec4(colour_of(quad[0])), glm::vec4(colour_of(quad[1])), share + 0.5F / strips)));
    }
  }

  void add_letter(Letter letter, const std::vector<ImDrawVert>& quad) {
    const ImFontGlyph& glyph = *letter.glyph;
    const auto face =
        static_cast<VectorFigure::Face>(ImGui::GetIO().Fonts->Fonts.find_index(letter.font->ContainerFont));
    const bool reads_upwards = quad[0].pos.y != quad[1].pos.y;
    const glm::vec2 along = reads_upwards ? glm::vec2(0, -1) : glm::vec2(1, 0), down(-along.y, along.x);
    const glm::vec2 start = point_of(quad[0]) - along * glyph.X0 + down * (std::round(letter.font->Ascent) - glyph.Y0);
    // ImGui's size is the height of a line, which each font sets at so many ems.
    const float size = letter.font->Size / (face == VectorFigure::Face::monospaced ? 1.257F : 1.3F);
    const float space = letter.font->GetCharAdvance(' ');

    const glm::u8vec4 colour = colour_of(quad[0]);
    auto* words = open<VectorFigure::Words>(colour);
    const float gap = words != nullptr ? dot(start - words->start, along) - words->width : 0;
    if (words == nullptr || words->face != face || words->size != size || words->reads_upwards != reads_upwards ||
        std::abs(dot(start - words->start, down)) > 0.6F || gap < -1.1F || gap > 1.4F * space) {
      figure.items.push_back({clip_, colour, VectorFigure::Words{"", start, 0, size, face, reads_upwards}});
      words = open<VectorFigure::Words>(colour);
    } else if (gap > space / 2) {
      words->text += ' ';
    }
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto character = static_cast<utf8proc_int32_t>(Fonts::current().character_of(glyph.Codepoint));
    words->text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data()));
    words->width = dot(start - words->start, along) + glyph.AdvanceX;
  }

  void add_texture(GLuint texture, VectorFigure::Rectangle place) {
    Image image{.transparent = has_transparent_images_};
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &image.size.width);
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_HEIGHT, &image.size.height);
    image.pixels.resize(std::size_t{4} * image.size.width * image.size.height);
    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, static_cast<GLsizei>(image.pixels.size()),
                      image.pixels.data());
    figure.items.push_back({clip_, {}, VectorFigure::Raster{place, std::move(image)}});
  }

  bool has_transparent_images_;
  std::map<std::pair<float, float>, Letter> letters_;  ///< by their corners in the atlas
  VectorFigure::Rectangle clip_{};
};

}  // namespace

VectorFigure read_figure(bool has_transparent_images) {
  const ImDrawData& frame = *ImGui::GetDrawData();
  FigureReader reader(has_transparent_images);
  reader.figure.size = {frame.DisplaySize.x, frame.DisplaySize.y};
  for (const ImDrawList* list : frame.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) reader.read(*list, command);
  }
  return std::move(reader.figure);
}

}  // namespace cellglass
