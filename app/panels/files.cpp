// The Files tab: recent files, a browser, and saving the scene or a checkpoint.
#include <algorithm>

#include "app/panels/widgets.hpp"
#include "engine/io/checkpoint.hpp"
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
  context.session.post(
      [&session = context.session, &view = context.view, path] { open_anything(path.string(), session, view); });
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
    const bool can_open = is_particle_file(path) || path.extension() == ".toml" || path.extension() == ".png" ||
                          path.extension() == ".state";
    if ((is_folder || can_open) && !path.filename().string().starts_with('.')) entries.emplace_back(!is_folder, path);
  }
  std::ranges::sort(entries);
  entries.insert(entries.begin(), {false, folder / ".."});
  heading(folder.filename().string() + "/");
  const Region list("list", {0, 0});
  for (const auto& [is_file, path] : entries) {
    if (!entry(path.filename().string() + (is_file ? "" : "/"), path.string())) continue;
    if (is_file) {
      open(context, path);
    } else {
      folder = path;
    }
  }
}

void save(Session& session, ViewState& view, bool with_state) {
  Path path = view.folder / view.save_path;
  path.replace_extension(with_state ? ".state" : ".toml");
  const Overwrite overwrite = std::exchange(view.replace_saved, false) ? Overwrite::allow : Overwrite::refuse;
  if (overwrite == Overwrite::refuse && exists(path))
    throw InputError(path.string() + " exists already; choose another name, or tick 'replace it'");
  if (with_state) {
    write_checkpoint(path, session.present_scene(), session.run().simulation.save(), overwrite);
  } else {
    write_file(path, format_scene(session.present_scene()), overwrite);
  }
  view.preferences.note_recent(path);
  session.notify("Saved " + path.string());
}

}  // namespace

void draw_files(Context& context) {
  Session& session = context.session;
  ViewState& view = context.view;
  ImGui::SetNextItemWidth(em(11));
  text_field("##name", view.save_path, "name", "Saved in the folder below.");
  ImGui::SameLine();
  if (button("Save scene", "The parameters, camera and display, as TOML that you can edit."))
    session.post([&session, &view] { save(session, view, false); });
  ImGui::SameLine();
  if (button("Save checkpoint", "The scene and every particle's state, to carry on from."))
    session.post([&session, &view] { save(session, view, true); });
  flow(em(6));
  checkbox("replace it", view.replace_saved, "Overwrite a file of that name, once.");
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
