// Opening and exporting files without holding up the window.
#pragma once

#include "app/panels/view_state.hpp"

namespace cellglass {

/// Opens a lesson, a scene, a checkpoint, a particle file or a PNG that carries a scene. A file is read in the
/// background, in place of any that is still being read, and the running scene goes on until it is ready.
void open_anything(const std::string& name_or_path, Session& session, ViewState& view);
/// The same for a particle file, read in a chosen way.
void open_particle_file(const Path& path, const ReadOptions& options, ViewState& view);
/// The errand of reading a scene from a file and then opening it. If the file is refused for want of a format, columns
/// or an atom style, the Files tab asks for them.
Errand errand_to_open(const Path& path, std::function<Scene(const Progress&)> load);
/// Any of those but a lesson.
Scene load_scene_or_png(const std::string& name_or_path, const Progress& progress = {});

/// These write in the background.
void export_particles(const Path& path, Overwrite overwrite, Session& session, ViewState& view);
void export_pairs(const Path& path, Overwrite overwrite, Session& session, ViewState& view);

/// Adds the present state to the trajectory that is being exported, if there is one and the state is new.
void extend_exported_trajectory(Session& session, ViewState& view);
void finish_exported_trajectory(Session& session, ViewState& view);

}  // namespace cellglass
