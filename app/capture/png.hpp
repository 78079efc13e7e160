// Pictures on the host, and PNG files that carry the scene they show.
#pragma once

#include <vector>

#include "app/render/size.hpp"
#include "engine/io/files.hpp"

namespace cellglass {

/// RGBA, with rows from the bottom up as GL gives them.
struct Image {
  Size size;
  std::vector<std::uint8_t> pixels;
  bool transparent = false;  ///< then the colours are premultiplied; otherwise alpha is ignored
};

/// The scene's TOML goes into an iTXt chunk called "cellglass-scene", unless it is empty.
std::string encode_png(Image image, std::string_view scene);
/// Throws InputError if the file has no scene.
std::string scene_in_png(const Path& path);
Image decode_png(const Path& path);

}  // namespace cellglass
