// The form that chooses how a particle file is read, with a preview of the result.
#pragma once

#include "app/panels/panel.hpp"
#include "app/panels/view_state.hpp"

namespace cellglass {

struct FilePreview {
  std::vector<std::string> lines;  ///< the first of the file; none if it is not text
  std::string refusal;             ///< why it cannot be read in this way; if empty, the rest is of its first frame
  std::size_t particles = 0;
  Frame start;  ///< with only the first few points
};

struct OpenAs {
  Path path;
  int format = 0;  ///< by the file's name, or else one more than a place in format_names()
  std::string columns, atom_style;

  std::optional<ReadOptions> previewed;  ///< the choices that the preview is of, or will be
  std::unique_ptr<Job<FilePreview>> reading;
  FilePreview preview;
};

/// Shows the form in the Files tab.
void ask_how_to_open(const Path& path, ViewState& view);
void draw_open_as(Context& context);

}  // namespace cellglass
