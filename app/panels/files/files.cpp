// The Files tab: recent files, a browser, saving the scene or a checkpoint, and exporting.
#include <algorithm>

#include "app/panels/files/open_as.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "engine/io/checkpoint.hpp"
#include "engine/io/outputs.hpp"
#include "engine/io/trajectory.hpp"

namespace cellglass {
namespace {

/// A name is drawn as text and not given to ImGui as a label, in which ## would hide the rest.
bool entry(const std::string& name, const std::string& help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::PushID(help.c_str());
  const bool clicked = ImGui::Selectable("##entry");
  ImGui::PopID();
  tooltip(help);
  ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), name.c_str());
  return clicked;
}

void open(Context& context, const Path& path) {
  context.session.post([&session = context.session, &view = context.view, path] {
    view.asks_how_to_open ? ask_how_to_open(path, view) : open_anything(path.string(), session, view);
  });
}

void draw_browser(Context& context) {
  constexpr std::size_t most_listed = 2000;
  Path& folder = context.view.folder;
  std::error_code unreadable;
  folder = weakly_canonical(folder, unreadable);
  std::vector<std::pair<bool, Path>> entries;
  for (std::filesystem::directory_iterator at(folder, unreadable), end; at != end && entries.size() < most_listed;
       at.increment(unreadable)) {
    const Path& path = at->path();
    const bool is_folder = at->is_directory(unreadable);
    const bool can_open = context.view.asks_how_to_open || is_particle_file(path) || path.extension() == ".toml" ||
                          path.extension() == ".png" || path.extension() == ".state";
    if ((is_folder || can_open) && !path.filename().string().starts_with('.')) entries.emplace_back(!is_folder, path);
  }
  std::ranges::sort(entries);
  entries.insert(entries.begin(), {false, folder / ".."});
  checkbox("open as...", context.view.asks_how_to_open, "List every file, and choose its format and columns.");
  remember_place(context, "open as");
  ImGui::SameLine();
  heading(folder.filename().string() + "/");
  const Region list("list", {0, 0});
  for (const auto& [is_file, path] : entries) {
    const bool clicked = entry(path.filename().string() + (is_file ? "" : "/"), path.string());
    if (is_file && ImGui::IsItemVisible()) remember_place(context, "file " + path.filename().string());
    if (!clicked) continue;
    if (is_file) {
      open(context, path);
    } else {
      folder = path;
    }
  }
}

void save_scene(const Path& path, Overwrite overwrite, Session& session, ViewState& view) {
  write_file(path, format_scene(session.present_scene()), overwrite);
  view.preferences.note_recent(path);
  session.notify("Saved " + path.string());
}

void save_checkpoint(const Path& path, Overwrite overwrite, Session& session, ViewState& view) {
  write_checkpoint(path, session.present_scene(), session.run().simulation.save(), overwrite);
  view.preferences.note_recent(path);
  session.notify("Saved " + path.string());
}

void start_trajectory(const Path& path, Overwrite overwrite, Session& /*session*/, ViewState& view) {
  view.trajectory = std::make_unique<ParticleWriter>(path, overwrite);
}

/// `ending` replaces the extension of the name that was typed.
void save_button(Context& context, const char* label, const char* help, const char* ending,
                 void (*save)(const Path&, Overwrite, Session&, ViewState&)) {
  flow(ImGui::CalcTextSize(label).x + em());
  const bool pressed = button(label, help);
  remember_place(context, label);
  if (!pressed) return;
  context.session.post([&session = context.session, &view = context.view, ending, save] {
    const Path path = (view.folder / view.save_path).replace_extension() += ending;
    check_not_input(path, session.scene().inputs());
    const Overwrite overwrite = std::exchange(view.replace_saved, false) ? Overwrite::allow : Overwrite::refuse;
    if (overwrite == Overwrite::refuse && exists(path))
      throw InputError(path.string() + " exists already; choose another name, or tick 'replace it'");
    save(path, overwrite, session, view);
  });
}

}  // namespace

void draw_files(Context& context) {
  Session& session = context.session;
  ViewState& view = context.view;
  if (view.open_as) return draw_open_as(context);
  ImGui::SetNextItemWidth(em(9));
  text_field("##name", view.save_path, "name", "Saved in the folder below, with an ending to suit.");
  ImGui::SameLine();
  checkbox("replace it", view.replace_saved, "Overwrite a file of that name, once.");
  save_button(context, "Save scene", "The parameters, camera and display, as TOML that you can edit.", ".toml",
              save_scene);
  save_button(context, "Checkpoint", "The scene and every particle's state, to carry on from.", ".state",
              save_checkpoint);
  save_button(context, "Particles", "Export positions, velocities and neighbour counts, as extended XYZ.", ".xyz",
              export_particles);
  save_button(context, "Pairs", "Export every pair of neighbours, as CSV.", "-pairs.csv", export_pairs);
  if (view.trajectory) {
    flow(em(8));
    if (button(std::format("Stop at {} frames###stop", view.trajectory->frames()).c_str(), "Finish the trajectory.",
               true))
      session.post([&session, &view] { finish_exported_trajectory(session, view); });
  } else {
    save_button(context, "Trajectory", "Export every frame from now on, as extended XYZ.", "-trajectory.xyz",
                start_trajectory);
  }
  {
    const Region browser("browser", {room().x * 0.6F, 0}, no_scrolling);
    draw_browser(context);
  }
  ImGui::SameLine();
  const Region recent("recent", {0, 0});
  heading("Recent");
  for (const std::string& file : view.preferences.recent_files) {
    if (entry(Path(file).filename().string(), file)) open(context, file);
  }
}

}  // namespace cellglass
