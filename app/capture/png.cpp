#include "app/capture/png.hpp"

#include <arpa/inet.h>
#include <png.h>
#include <zlib.h>

#include <cstring>

#include "engine/core/errors.hpp"

namespace cellglass {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t signature_bytes = 8;
constexpr std::size_t after_header = signature_bytes + 25;
/// The chunk's type and keyword, then no compression, no language and no translated keyword.
constexpr std::string_view scene_chunk = "iTXtcellglass-scene\0\0\0\0\0"sv;

std::string big_endian(std::size_t number) {
  const std::uint32_t word = htonl(static_cast<std::uint32_t>(number));
  return {reinterpret_cast<const char*>(&word), sizeof word};
}

/// Leaves straight RGBA for a transparent image, and packed RGB for any other.
void prepare_pixels(Image& image) {
  std::size_t kept = 0;
  for (std::size_t at = 0; at < image.pixels.size(); at += 4) {
    const int alpha = image.transparent ? image.pixels[at + 3] : 255;
    for (std::size_t c = 0; c < 3; ++c) {
      const int value = image.pixels[at + c];
      image.pixels[kept++] = alpha == 255 || alpha == 0 ? value : std::min(value * 255 / alpha, 255);
    }
    if (image.transparent) ++kept;
  }
}

}  // namespace

std::string encode_png(Image image, std::string_view scene) {
  prepare_pixels(image);
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(image.size.width),
                .height = static_cast<png_uint_32>(image.size.height),
                .format = image.transparent ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  std::size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string bytes(size, '\0');
  const int bottom_up = -static_cast<int>(PNG_IMAGE_ROW_STRIDE(png));
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, image.pixels.data(), bottom_up, nullptr) == 0) {
    throw Error(std::string("cannot encode the PNG: ") + static_cast<const char*>(png.message));
  }
  bytes.resize(size);
  if (scene.empty()) return bytes;

  const std::string chunk = std::string(scene_chunk).append(scene);
  const std::size_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  return bytes.insert(after_header, big_endian(chunk.size() - 4) + chunk + big_endian(checksum));
}

std::string scene_in_png(const Path& path) {
  const std::string bytes = read_start(path, 1 << 22);
  for (std::size_t at = signature_bytes; at + 8 <= bytes.size();) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[at], sizeof word);
    const std::size_t size = ntohl(word);
    const std::string_view chunk = std::string_view(bytes).substr(at + 4, size + 4);
    if (chunk.starts_with(scene_chunk) && chunk.size() == size + 4)
      return std::string(chunk.substr(scene_chunk.size()));
    at += size + 12;
  }
  throw InputError(path.string() +
                   ": this PNG carries no scene; it was not saved by Cellglass, or an editor has stripped it");
}

Image decode_png(const Path& path) {
  png_image png{.version = PNG_IMAGE_VERSION};
  Image image;
  if (png_image_begin_read_from_file(&png, path.c_str()) != 0) {
    image = {.size = {static_cast<int>(png.width), static_cast<int>(png.height)},
             .transparent = png.format == PNG_FORMAT_RGBA};
    png.format = PNG_FORMAT_RGBA;
    image.pixels.resize(PNG_IMAGE_SIZE(png));
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), -4 * image.size.width, nullptr) != 0) return image;
  }
  throw InputError(path.string() + ": " + static_cast<const char*>(png.message));
}

}  // namespace cellglass
