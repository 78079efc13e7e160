#include "app/panels/browse/thumbnails.hpp"

#include <png.h>

#include "engine/core/embedded.hpp"

namespace cellglass {

std::span<const EmbeddedFile> embedded_thumbnails();

std::optional<Image> thumbnail_of(const std::string& name) {
  const std::string_view bytes = find_embedded(embedded_thumbnails(), name + ".png");
  png_image png{.version = PNG_IMAGE_VERSION};
  if (bytes.empty() || png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) return std::nullopt;
  png.format = PNG_FORMAT_RGBA;
  Image image{{static_cast<int>(png.width), static_cast<int>(png.height)},
              std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  if (png_image_finish_read(&png, nullptr, image.pixels.data(), -4 * image.size.width, nullptr) == 0)
    return std::nullopt;
  return image;
}

}  // namespace cellglass
