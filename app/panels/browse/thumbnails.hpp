// The small pictures of the built-in scenes and lessons, which docs/make-pictures records into assets/thumbnails.
#pragma once

#include "app/capture/png.hpp"

namespace cellglass {

/// Nothing if that scene or lesson has none.
std::optional<Image> thumbnail_of(const std::string& name);

}  // namespace cellglass
