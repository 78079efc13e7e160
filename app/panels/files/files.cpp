// The Files panel: recent files, a browser, saving the scene or a checkpoint, and exporting.
#include <algorithm>

#include "app/panels/files/open_as.hpp"
#include "app/panels/widgets/widgets.hpp"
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
  if (context.view.asks_how_to_open) return context.send(command::AskHowToOpen{path});
  context.send(command::OpenPath{path.string()});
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

using What = command::Save::What;

/// `ending` replaces the extension of the name that was typed, unless that chooses another format for particles.
void save_button(Context& context, const char* label, const char* help, const char* ending, What what) {
  flow(ImGui::CalcTextSize(label).x + em());
  const bool pressed = button(label, help);
  remember_place(context, label);
  if (!pressed) return;
  ViewState& view = context.view;
  Path path = (view.folder / view.save_path).replace_extension() += ending;
  const Path typed = Path(view.save_path).extension();
  if (path.extension() == ".xyz" && (typed == ".gsd" || typed == ".csv")) path.replace_extension(typed);
  context.send(command::Save{what, path, std::exchange(view.replace_saved, false)});
}

void draw_files(Context& context) {
  ViewState& view = context.view;
  if (context.viewer.file_question) return draw_open_as(context, *context.viewer.file_question);
  ImGui::SetNextItemWidth(em(9));
  text_field("##name", view.save_path, "name", "Saved in the folder below, with an ending to suit.");
  ImGui::SameLine();
  checkbox("replace it", view.replace_saved, "Overwrite a file of that name, once.");
  save_button(context, "Save scene", "The parameters, camera and display, as TOML that you can edit.", ".toml",
              What::scene);
  save_button(context, "Checkpoint", "The scene and every particle's state, to carry on from.", ".state",
              What::checkpoint);
  save_button(
      context, "Particles",
      "Export the positions and every other column, as extended XYZ, or as the .gsd or .csv that the name ends in.",
      ".xyz", What::particles);
  save_button(context, "Pairs", "Export every pair of neighbours, as CSV.", "-pairs.csv", What::pairs);
  if (const std::optional<std::size_t> frames = context.viewer.trajectory_frames) {
    flow(em(8));
    if (button(std::format("Stop at {} frames###stop", *frames).c_str(), "Finish the trajectory.", true))
      context.send(command::FinishTrajectory());
  } else {
    save_button(context, "Trajectory", "Export every frame from now on, in the same way.", "-trajectory.xyz",
                What::trajectory);
  }
  {
    const Region browser("browser", {room().x * 0.6F, 0}, no_scrolling);
    draw_browser(context);
  }
  ImGui::SameLine();
  const Region recent("recent", {0, 0});
  heading("Recent");
  for (const std::string& file : context.viewer.preferences.recent_files) {
    if (entry(Path(file).filename().string(), file)) open(context, file);
  }
}

}  // namespace

Panel files_panel() {
  return {.name = "files", .title = "Files", .help = "Open a file, or save this scene.", .draw = draw_files};
}

}  // namespace cellglass
