// What the gallery and the list of commands remember between frames.
#pragma once

#include <memory>
#include <string>

namespace cellglass {

class Gallery;

struct BrowseState {
  std::shared_ptr<const Gallery> gallery;  ///< null until it is first shown
  std::string search;                      ///< among the commands
  std::size_t chosen = 0;                  ///< a place among those that match
  bool starts_search = false;              ///< the field is to be emptied, and take the keyboard
  bool had_controls = false;               ///< before the window went full screen
};

}  // namespace cellglass
