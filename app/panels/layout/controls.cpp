// The scene chooser, and a control for every parameter that is declared.
#include "app/panels/layout/bars.hpp"
#include "app/panels/widgets/widgets.hpp"
#include "engine/physics/mixture.hpp"

namespace cellglass {
namespace {

bool section(Context& context, const char* title, const char* help, bool starts_open = true) {
  ImGui::PushFont(ImGui::GetIO().Fonts->Fonts[1], 0);
  ImGui::PushStyleColor(ImGuiCol_Header, ImVec4());
  const bool open = ImGui::CollapsingHeader(title, starts_open ? ImGuiTreeNodeFlags_DefaultOpen : 0);
  ImGui::PopStyleColor();
  ImGui::PopFont();
  remember_place(context, title);
  tooltip(help);
  return open;
}

/// A parameter that would change nothing now stays out of the way.
bool applies(const Context& context, const Parameter& parameter) {
  const SessionSnapshot& session = context.session;
  const std::string& name = parameter.name;
  if (name == "shuffle") return false;  // it is in the Warps panel
  if (parameter.group == Parameter::Group::search) return session.structure.uses(name);
  if (name == "particles") return !session.scene.file;
  if (name == "damping_time") return context.parameter("thermostat").value != 0;
  if (name == "radius") return context.parameter("size_by").text() != "radius";
  if (session.scene.recipe.model == "mixture") {
    if (name.starts_with("share_"))
      return !session.scene.file && name.back() - 'a' < context.parameter("species").value;
    if (name.starts_with("epsilon_") || name.starts_with("sigma_") || name.starts_with("cutoff_"))
      return false;  // in the table
  }
  if (name == "arrows") return !session.scene.is_still();
  if (name == "tree_level") return session.structure.is_tree;
  if (name == "clip_at" && context.parameter("clip").value == 0) return false;
  constexpr std::array only_in_3d{"slice_axis", "slice", "cut_away", "orthographic", "clip", "clip_at", "up", "floor"};
  return session.box.dimensions == 3 || std::ranges::count(only_in_3d, name) == 0;
}

/// The display's other parameters, and any new one, are in the Picture section.
bool is_about_the_data(const Parameter& parameter) {
  constexpr std::array names{"steps_per_frame", "colour_by", "overlay", "slice_axis", "slice",
                             "cut_away",        "isolate",   "follow",  "tree_level"};
  return std::ranges::count(names, parameter.name) > 0;
}

void draw_display(Context& context, bool about_the_data) {
  for (const Parameter& parameter : context.viewer.display.all()) {
    if (parameter.group == Parameter::Group::display && is_about_the_data(parameter) == about_the_data &&
        applies(context, parameter))
      parameter_control(context, parameter.name);
  }
}

void draw_group(Context& context, const Settings& settings, Parameter::Group group) {
  for (const Parameter& parameter : settings.all()) {
    if (parameter.group == group && applies(context, parameter)) parameter_control(context, parameter.name);
  }
}

/// A mixture's ε, σ and cutoff, with a row for each pair of species.
void draw_pair_table(Context& context) {
  if (!context.session.data || !ImGui::BeginTable("pairs", 4, ImGuiTableFlags_NoPadInnerX)) return;
  const std::vector<std::string>& names = context.session.data->species;
  ImGui::TableSetupColumn("pair", ImGuiTableColumnFlags_WidthFixed, em(2.4F));
  for (const char* title : {"pair", "ε", "σ", "cutoff"}) {
    ImGui::TableNextColumn();
    muted(title);
  }
  for (int one = 0; one < std::ssize(names); ++one) {
    for (int other = one; other < std::ssize(names); ++other) {
      ImGui::TableNextColumn();
      ImGui::AlignTextToFramePadding();
      muted(shortened(names[one] + '-' + names[other], em(2.4F)));
      for (const char* what : {"epsilon", "sigma", "cutoff"}) {
        ImGui::TableNextColumn();
        Parameter cell = context.parameter(pair_parameter(what, one, other));
        cell.unit.clear();
        if (const auto value = edit_parameter(context, cell, room().x - 2))
          context.send(command::Set{cell.name, *value, !ImGui::IsItemActivated()});
      }
    }
  }
  ImGui::EndTable();
}

void draw_series_button(Context& context) {
  const std::optional<FileSource>& file = context.session.scene.file;
  if (!file || file->series.empty()) return;
  if (button("Play the series", "Open " + file->series.filename().string() + " as one trajectory."))
    context.send(command::OpenFileAs{file->series, file->reading});
  remember_place(context, "Play the series");
}

void draw_scene_chooser(Context& context) {
  const SessionSnapshot& session = context.session;
  ImGui::SetNextItemWidth(room().x);
  if (ImGui::BeginCombo("##scene", "", ImGuiComboFlags_HeightLargest)) {
    for (const std::string& name : built_in_scenes()) {
      if (ImGui::Selectable(name.c_str())) context.send(command::OpenPath{name});
    }
    ImGui::EndCombo();
  }
  tooltip(session.scene.description + " Choose a built-in scene here, or drop a file on the window.");
  const ImVec2 corner = ImGui::GetItemRectMin();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const std::string title =
      shortened(session.scene.title, ImGui::GetItemRectSize().x - ImGui::GetFrameHeight() - padding.x);
  ImGui::GetWindowDrawList()->AddText(corner + padding, packed(context.colours.ink), shaped(title).c_str());
}

void draw_tool_chooser(Context& context) {
  const Parameter tool{.name = "mouse",
                       .help = "What dragging in the scene does. The right button always orbits.",
                       .kind = Parameter::Kind::choice,
                       .value = context.view.tool ? static_cast<double>(*context.view.tool) + 1 : 0,
                       .choices = {"orbit", "stir", "drag", "heat", "cool"}};
  if (const auto chosen = edit_parameter(context, tool)) {
    context.view.tool =
        *chosen == 0 ? std::nullopt : std::optional(static_cast<Hand::Action>(static_cast<int>(*chosen) - 1));
  }
}

void draw_model_chooser(Context& context) {
  Parameter model{.name = "simulate",
                  .help = "Start a simulation from this frame, scaled so that its particles about touch.",
                  .kind = Parameter::Kind::choice,
                  .choices = {"no"}};
  for (const ModelType& type : model_types()) {
    if (type.name != context.session.scene.recipe.model) model.choices.emplace_back(type.name);
  }
  const auto chosen = edit_parameter(context, model);
  if (!chosen || *chosen == 0) return;
  context.send(command::StartModel{model.choices[static_cast<std::size_t>(*chosen)]});
  context.send(command::Play());
}

void draw_controls(Context& context) {
  using enum Parameter::Group;
  const SessionSnapshot& session = context.session;
  const Settings& settings = session.scene.recipe.settings;
  if (section(context, "Scene", "Which scene, how large, and what the mouse does in it.")) {
    draw_scene_chooser(context);
    draw_series_button(context);
    draw_group(context, settings, scene);
    session.scene.is_still() ? draw_model_chooser(context) : draw_tool_chooser(context);
  }
  if (section(context, "Physics", "The model's parameters.")) {
    draw_group(context, settings, physics);
    if (session.scene.recipe.model == "mixture") draw_pair_table(context);
  }
  if (section(context, "Search", "How neighbours are found.")) draw_group(context, settings, search);
  if (section(context, "Display", "What the colours and the overlay show.")) draw_display(context, true);
  if (section(context, "Picture", "How the particles are drawn, lit and viewed.", false)) draw_display(context, false);
  if (section(context, "Window", "The theme, and the size of the type.", false)) {
    const Settings& preferences = context.viewer.preferences.settings;
    for (const char* name : {"theme", "scale"}) {
      if (const auto value = edit_parameter(context, preferences.at(name)))
        context.send(command::SetPreference{name, *value});
    }
  }
}

}  // namespace

Panel controls_panel() {
  return {.name = "controls",
          .title = "Controls",
          .help = "Every parameter of the scene and its display.",
          .draw = draw_controls};
}

}  // namespace cellglass
