// Hidden names for output that is not yet whole, and clearing them away when a signal ends the program.
#pragma once

#include "engine/io/files.hpp"

namespace cellglass {

/// A name in `folder` that no other object or process uses. Keep what has that name open for as long as it exists.
Path partial_path(const Path& folder, const void* owner);

/// A hidden folder inside another, for files that must all be written before any is moved into place.
class PartialFolder {
 public:
  explicit PartialFolder(const Path& parent);
  PartialFolder(const PartialFolder&) = delete;
  PartialFolder& operator=(const PartialFolder&) = delete;
  ~PartialFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
  int descriptor_ = -1;
};

/// Removes every partial file and folder that this process has open. It is safe in a signal handler.
void remove_partial_files();

}  // namespace cellglass
