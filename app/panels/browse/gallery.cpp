// The gallery: a card for each built-in scene and lesson, which a click opens.
#include "app/panels/browse/thumbnails.hpp"
#include "app/panels/layout/workspaces.hpp"
#include "app/panels/panels.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "app/render/gl.hpp"
#include "app/viewer/catalogue.hpp"

namespace cellglass {

/// It holds textures, so the GL context must outlive it.
class Gallery {
 public:
  struct Card : CatalogueEntry {
    GlObject picture;  ///< empty if it has no thumbnail
  };

  std::vector<Card> scenes, lessons;

  explicit Gallery(const Catalogue& catalogue) {
    for (const CatalogueEntry& scene : catalogue.scenes) scenes.push_back({scene, picture_of(scene.name)});
    for (const CatalogueEntry& lesson : catalogue.lessons) {
      lessons.push_back({lesson, picture_of(lesson.name)});
      lessons.back().title = std::format("{}. {}", lessons.size(), lesson.title);
    }
  }

 private:
  static GlObject picture_of(const std::string& name) {
    const std::optional<Image> image = thumbnail_of(name);
    if (!image) return {};
    GlObject texture = make_texture(image->size, GL_RGBA8);
    glTextureSubImage2D(texture.name(), 0, 0, 0, image->size.width, image->size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        image->pixels.data());
    return texture;
  }
};

namespace {

float card_padding() { return std::round(em(0.4F)); }
float picture_height(float width) { return std::round(width * 9 / 16); }

/// Returns their height. With no `corner`, it only measures.
float card_words(const Context& context, const Gallery::Card& card, float width, std::optional<ImVec2> corner = {}) {
  const float inner = width - 2 * card_padding();
  float height = card_padding() / 2;
  for (const bool is_title : {true, false}) {
    const Type type(is_title ? 1 : small_type, is_title);
    const std::string words = shaped(is_title ? card.title : card.description, inner);
    if (corner) {
      ImGui::GetWindowDrawList()->AddText(nullptr, 0, *corner + ImVec2(card_padding(), height),
                                          packed(is_title ? context.colours.ink : context.colours.muted), words.c_str(),
                                          nullptr, inner);
    }
    height += ImGui::CalcTextSize(words.c_str(), nullptr, false, inner).y;
  }
  return height + card_padding();
}

/// A card with no thumbnail shows a few particles in their cells.
void draw_card_picture(const Gallery::Card& card, ImVec2 corner, ImVec2 size, float rounding) {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (card.picture.name() != 0) {
    return list.AddImageRounded(card.picture.name(), corner, corner + size, {0, 1}, {1, 0}, IM_COL32_WHITE, rounding,
                                ImDrawFlags_RoundCornersTop);
  }
  const Palette& night = palette(true);
  list.AddRectFilled(corner, corner + size, packed(night.backdrop_top), rounding, ImDrawFlags_RoundCornersTop);
  const ImVec2 cell(size.y / 3, size.y / 3);
  for (const float column : {-1.5F, -0.5F, 0.5F}) {
    const ImVec2 start = corner + size / 2 + cell * ImVec2(column, -0.5F);
    list.AddRect(start, start + cell, packed(night.muted, 0.5F));
    list.AddCircleFilled(start + cell * ImVec2(0.5F, 0.4F - 0.15F * column), cell.x / 6, packed(night.accent));
  }
}

void draw_card(Context& context, const Gallery::Card& card, ImVec2 size, const char* help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  if (ImGui::InvisibleButton(card.name.c_str(), size)) {
    context.send(command::OpenPath{card.name});
    hide_panel(context.view, "gallery");
  }
  remember_place(context, "card " + card.name);
  const bool is_hovered = ImGui::IsItemHovered();
  tooltip(std::format("{} From a terminal: cellglass {}", help, card.name));
  if (!ImGui::IsItemVisible()) return;

  const float rounding = ImGui::GetStyle().ChildRounding;
  const ImVec2 picture(size.x, picture_height(size.x));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(corner, corner + size, packed(is_hovered ? context.colours.field_hovered : context.colours.field),
                     rounding);
  draw_card_picture(card, corner, picture, rounding);
  card_words(context, card, size.x, corner + ImVec2(0, picture.y));
  list.AddRect(corner, corner + size, packed(is_hovered ? context.colours.accent : context.colours.border), rounding, 0,
               is_hovered ? em(0.12F) : 1);
}

/// In as many columns as fit. The cards of a row are as tall as each other.
void draw_cards(Context& context, const char* title, std::span<const Gallery::Card> cards, const char* help) {
  {
    const Type large(1.18F, true);
    text(title);
  }
  const float gap = std::round(em(0.6F));
  const float columns = std::max(std::floor((room().x + gap) / em(13.5F)), 1.0F);
  const float width = std::max(std::floor((room().x + gap) / columns) - gap, em(3));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  while (!cards.empty()) {
    const std::span<const Gallery::Card> row = cards.first(std::min(cards.size(), static_cast<std::size_t>(columns)));
    float words = 0;
    for (const Gallery::Card& card : row) words = std::max(words, card_words(context, card, width));
    for (const Gallery::Card& card : row) {
      if (&card != row.data()) ImGui::SameLine();
      draw_card(context, card, {width, picture_height(width) + words}, help);
    }
    cards = cards.subspan(row.size());
  }
  ImGui::PopStyleVar();
}

void draw_gallery(Context& context) {
  std::shared_ptr<const Gallery>& gallery = context.view.browse.gallery;
  if (!gallery) gallery = std::make_shared<const Gallery>(catalogue());
  const Region cards("cards", room());
  draw_cards(context, "Scenes", gallery->scenes, "Open this scene.");
  draw_cards(context, "Lessons", gallery->lessons, "Start this lesson.");
}

}  // namespace

Panel gallery_panel() {
  return {.name = "gallery", .title = "Gallery", .help = "Every built-in scene and lesson (G).", .draw = draw_gallery};
}

}  // namespace cellglass
