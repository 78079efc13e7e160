#include <cairo/cairo-ft.h>
#include <cairo/cairo-pdf.h>

#include <memory>
#include <numbers>

#include "app/capture/figure.hpp"
#include "engine/core/embedded.hpp"
#include "engine/core/errors.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_fonts();

namespace {

using CairoSurface = std::unique_ptr<cairo_surface_t, void (*)(cairo_surface_t*)>;

struct BuiltInFace {
  FT_Face outlines = nullptr;
  cairo_font_face_t* face = nullptr;
};

/// Cairo keeps fonts in a cache of its own for as long as it likes, so these are never freed.
const BuiltInFace& built_in_face(VectorFigure::Face which) {
  static const std::array<BuiltInFace, 3> faces = [] {
    std::array<BuiltInFace, 3> made;
    FT_Library library = nullptr;
    FT_Init_FreeType(&library);
    for (std::size_t k = 0; k < made.size(); ++k) {
      const std::string_view file = embedded_fonts()[k].bytes;
      FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(file.data()), std::ssize(file), 0,
                         &made[k].outlines);
      made[k].face = cairo_ft_font_face_create_for_ft_face(made[k].outlines, 0);
    }
    return made;
  }();
  return faces[static_cast<int>(which)];
}

/// The built-in one if it has every character, and otherwise the system's best for them.
void choose_face(cairo_t* page, const VectorFigure::Words& words) {
  const BuiltInFace& built_in = built_in_face(words.face);
  const std::unique_ptr<FcCharSet, void (*)(FcCharSet*)> characters(FcCharSetCreate(), FcCharSetDestroy);
  bool has_all = true;
  FcChar32 character = 0;
  for (std::string_view rest = words.text; !rest.empty();) {
    rest.remove_prefix(std::max(
        FcUtf8ToUcs4(reinterpret_cast<const FcChar8*>(rest.data()), &character, static_cast<int>(rest.size())), 1));
    FcCharSetAddChar(characters.get(), character);
    has_all &= FT_Get_Char_Index(built_in.outlines, character) != 0;
  }
  if (has_all) return cairo_set_font_face(page, built_in.face);
  const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(FcPatternCreate(), FcPatternDestroy);
  FcPatternAddCharSet(pattern.get(), FC_CHARSET, characters.get());
  cairo_font_face_t* face = cairo_ft_font_face_create_for_pattern(pattern.get());
  cairo_set_font_face(page, face);
  cairo_font_face_destroy(face);
}

void paint(cairo_t* page, const VectorFigure::Shape& shape) {
  for (const std::vector<glm::vec2>& polygon : shape.polygons) {
    cairo_new_sub_path(page);
    for (const glm::vec2& point : polygon) cairo_line_to(page, point.x, point.y);
    cairo_close_path(page);
  }
  cairo_fill(page);
}

void paint(cairo_t* page, const VectorFigure::Words& words) {
  cairo_translate(page, words.start.x, words.start.y);
  if (words.reads_upwards) cairo_rotate(page, -std::numbers::pi / 2);
  choose_face(page, words);
  cairo_set_font_size(page, words.size);
  cairo_text_extents_t extents;
  cairo_text_extents(page, words.text.c_str(), &extents);
  if (extents.x_advance > 0 && words.width > 0) cairo_scale(page, words.width / extents.x_advance, 1);
  cairo_move_to(page, 0, 0);
  cairo_show_text(page, words.text.c_str());
}

void paint(cairo_t* page, const VectorFigure::Raster& raster) {
  const auto& [size, pixels, is_transparent] = raster.image;
  const CairoSurface image(
      cairo_image_surface_create(is_transparent ? CAIRO_FORMAT_ARGB32 : CAIRO_FORMAT_RGB24, size.width, size.height),
      cairo_surface_destroy);
  auto* words = reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()));
  if (words == nullptr) throw Error("the scene is too large a picture for a PDF; choose a smaller size");
  for (std::size_t at = 0; at < pixels.size(); at += 4)
    words[at / 4] = std::uint32_t{pixels[at + 3]} << 24 | pixels[at] << 16 | pixels[at + 1] << 8 | pixels[at + 2];
  cairo_surface_mark_dirty(image.get());
  const auto [low, high] = raster.place;
  cairo_translate(page, low.x, high.y);
  cairo_scale(page, (high.x - low.x) / static_cast<float>(size.width),
              (low.y - high.y) / static_cast<float>(size.height));
  cairo_set_source_surface(page, image.get(), 0, 0);
  cairo_paint(page);
}

}  // namespace

std::string encode_pdf(const VectorFigure& figure) {
  std::string pdf;
  const auto append = [](void* to, const unsigned char* bytes, unsigned int count) {
    static_cast<std::string*>(to)->append(reinterpret_cast<const char*>(bytes), count);
    return CAIRO_STATUS_SUCCESS;
  };
  const CairoSurface surface(cairo_pdf_surface_create_for_stream(append, &pdf, figure.size.x, figure.size.y),
                             cairo_surface_destroy);
  const std::unique_ptr<cairo_t, void (*)(cairo_t*)> owner(cairo_create(surface.get()), cairo_destroy);
  cairo_t* page = owner.get();
  for (const auto& [clip, colour, content] : figure.items) {
    cairo_save(page);
    cairo_rectangle(page, clip.low.x, clip.low.y, clip.high.x - clip.low.x, clip.high.y - clip.low.y);
    cairo_clip(page);
    cairo_set_source_rgba(page, colour.r / 255.0, colour.g / 255.0, colour.b / 255.0, colour.a / 255.0);
    std::visit([&](const auto& one) { paint(page, one); }, content);
    cairo_restore(page);
  }
  cairo_surface_finish(surface.get());
  for (const cairo_status_t status : {cairo_status(page), cairo_surface_status(surface.get())}) {
    if (status != CAIRO_STATUS_SUCCESS)
      throw Error(std::string("cannot make the PDF: ") + cairo_status_to_string(status));
  }
  return pdf;
}

}  // namespace cellglass
