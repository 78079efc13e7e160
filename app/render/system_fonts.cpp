#include "app/render/system_fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <freetype/freetype.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <span>

namespace cellglass {
namespace {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { Release(handle); }
};
template <class T, auto Release>
using Owned = std::unique_ptr<T, Releaser<Release>>;

const FcChar8* fc_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

// Our fontconfig's own settings lie in the environment that it was built in, which an installed program does not have.
// The cache is ours alone, since the system's fontconfig may be of another version.
constexpr const char* font_folders = R"(<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir>/usr/local/share/fonts</dir>
  <dir prefix="xdg">fonts</dir>
  <dir>~/.fonts</dir>
  <cachedir prefix="xdg">cellglass/fontconfig</cachedir>
</fontconfig>)";

FcConfig* list_fonts() {
  if (std::getenv("FONTCONFIG_FILE") != nullptr) return FcInitLoadConfigAndFonts();
  FcConfig* config = FcConfigCreate();
  FcConfigParseAndLoadFromMemory(config, fc_text(font_folders), FcFalse);
  FcConfigBuildFonts(config);
  return config;
}

bool is_sans_serif(const FcPattern* font) {
  FcChar8* family = nullptr;
  return FcPatternGetString(font, FC_FAMILY, 0, &family) == FcResultMatch &&
         std::string_view(reinterpret_cast<const char*>(family)).find("Sans") != std::string_view::npos;
}

/// Those that best suit the user's language and the built-in type come first.
FcFontSet* rank_fonts(FcConfig* config, bool bold) {
  const Owned<FcPattern, FcPatternDestroy> wish(FcPatternCreate());
  for (const char* family : {"Noto Sans", "Noto Sans Arabic", "Noto Sans CJK SC", "DejaVu Sans"})
    FcPatternAddWeak(wish.get(), FC_FAMILY, {.type = FcTypeString, .u = {.s = fc_text(family)}}, FcTrue);
  FcPatternAddInteger(wish.get(), FC_WEIGHT, bold ? FC_WEIGHT_DEMIBOLD : FC_WEIGHT_REGULAR);
  FcPatternAddInteger(wish.get(), FC_SLANT, FC_SLANT_ROMAN);
  FcPatternAddInteger(wish.get(), FC_WIDTH, FC_WIDTH_NORMAL);
  FcConfigSubstitute(config, wish.get(), FcMatchPattern);
  FcResult result = FcResultMatch;
  FcFontSet* fonts = FcFontSort(config, wish.get(), FcFalse, nullptr, &result);
  if (fonts != nullptr) std::ranges::stable_partition(std::span(fonts->fonts, fonts->nfont), is_sans_serif);
  return fonts;
}

bool has_outline_of(const FcPattern* font, char32_t character) {
  FcCharSet* characters = nullptr;
  FcBool in_colour = FcFalse;
  FcPatternGetBool(font, FC_COLOR, 0, &in_colour);
  return in_colour == FcFalse && FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
         FcCharSetHasChar(characters, character) == FcTrue;
}

std::optional<Glyph> rasterise(FT_Face face, char32_t character, float em) {
  if (face == nullptr || !FT_IS_SCALABLE(face) || FT_Set_Char_Size(face, 0, std::lround(64 * em), 72, 72) != 0 ||
      FT_Load_Char(face, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP | FT_LOAD_NO_HINTING) != 0)
    return std::nullopt;
  const FT_Bitmap& bitmap = face->glyph->bitmap;
  Glyph glyph{.advance = static_cast<float>(face->glyph->advance.x) / 64,
              .left = face->glyph->bitmap_left,
              .top = -face->glyph->bitmap_top,
              .size = {static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows)}};
  for (std::ptrdiff_t row = 0; row < glyph.size.height; ++row)
    std::copy_n(bitmap.buffer + row * bitmap.pitch, bitmap.width, std::back_inserter(glyph.coverage));
  return glyph;
}

}  // namespace

struct SystemFonts::Libraries {
  Owned<FcConfig, FcConfigDestroy> config{list_fonts()};
  std::array<Owned<FcFontSet, FcFontSetDestroy>, 2> rankings;  ///< regular, then bold
  Owned<FT_LibraryRec_, FT_Done_FreeType> freetype;            ///< it owns the faces
  std::map<const FcPattern*, FT_Face> faces;                   ///< null for a file that could not be opened

  FT_Face face_of(const FcPattern* font) {
    const auto [entry, is_new] = faces.try_emplace(font);
    FcChar8* file = nullptr;
    if (is_new && FcPatternGetString(font, FC_FILE, 0, &file) == FcResultMatch) {
      int index = 0;
      FcPatternGetInteger(font, FC_INDEX, 0, &index);
      FT_New_Face(freetype.get(), reinterpret_cast<const char*>(file), index, &entry->second);
    }
    return entry->second;
  }
};

SystemFonts::SystemFonts() : libraries_(std::make_unique<Libraries>()) {
  FT_Library freetype = nullptr;
  if (!libraries_->config || FT_Init_FreeType(&freetype) != 0) return;
  libraries_->freetype.reset(freetype);
  for (const bool bold : {false, true})
    libraries_->rankings[bold ? 1 : 0].reset(rank_fonts(libraries_->config.get(), bold));
}

SystemFonts::~SystemFonts() = default;

std::optional<Glyph> SystemFonts::draw(char32_t character, float em, bool bold) {
  const FcFontSet* ranking = libraries_->rankings[bold ? 1 : 0].get();
  if (ranking == nullptr) return std::nullopt;
  for (const FcPattern* font : std::span(ranking->fonts, ranking->nfont)) {
    if (!has_outline_of(font, character)) continue;
    if (std::optional<Glyph> glyph = rasterise(libraries_->face_of(font), character, em)) return glyph;
  }
  return std::nullopt;
}

}  // namespace cellglass
