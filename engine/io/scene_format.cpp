// Reading and writing a scene's TOML.
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/toml_table.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {
namespace {

std::vector<std::string> boundary_names() { return {"periodic", "wall", "open"}; }
std::vector<std::string> shape_names() { return {"box", "sphere", "funnel"}; }

Vec3d read_vector(const TomlTable& table, std::string_view key, Range allowed, std::size_t fewest, std::size_t most) {
  std::vector<double> values = table.numbers(key, allowed, fewest, most);
  values.resize(3);
  return {values[0], values[1], values[2]};
}

Box read_box(const TomlTable& table, bool may_tilt) {
  const Range sizes = may_tilt ? Range{1e-15, 1e15} : Range{1e-3, 1e3};
  Box box = Box::with(Boundary::periodic, read_vector(table, "size", sizes, 2, 3));
  if (table.has("boundaries")) {
    const auto kinds = table.choices("boundaries", boundary_names(), box.dimensions);
    for (int axis = 0; axis < box.dimensions; ++axis) box.boundaries[axis] = static_cast<Boundary>(kinds[axis]);
  }
  if (table.has("tilt")) {
    if (!may_tilt) table.fail("tilt", "only the box of a particle file can tilt");
    const Vec3d tilt = read_vector(table, "tilt", {-1e15, 1e15}, 3, 3);
    box.xy = tilt.x;
    box.xz = tilt.y;
    box.yz = tilt.z;
  }
  return box;
}

std::vector<Shape> read_shapes(const TomlTable& document, std::string_view key, int dimensions) {
  std::vector<Shape> shapes;
  for (const TomlTable& table : document.tables(key, {"shape", "centre", "size", "radius", "slope"})) {
    if (shapes.size() == Obstacles::most) table.fail("shape", std::format("a scene has at most 16 of [[{}]]", key));
    constexpr Range sizes{1e-4, 1e4};
    Shape shape{.kind = static_cast<Shape::Kind>(table.choice("shape", shape_names())),
                .centre = read_vector(table, "centre", {-1e4, 1e4}, dimensions, dimensions).as<float>()};
    const bool is_box = shape.kind == Shape::Kind::box;
    const bool is_funnel = shape.kind == Shape::Kind::funnel;
    for (const auto& [name, applies] : {std::pair{"size", is_box}, {"radius", !is_box}, {"slope", is_funnel}}) {
      if (table.has(name) && !applies) table.fail(name, std::format("a {} has no {}", table.text("shape"), name));
    }
    if (is_box) shape.half_size = read_vector(table, "size", sizes, dimensions, dimensions).as<float>() / 2;
    if (!is_box) shape.radius = static_cast<float>(table.number("radius", sizes));
    shape.slope = static_cast<float>(table.number("slope", {0.05, 20}, 1));
    shapes.push_back(shape);
  }
  return shapes;
}

constexpr Range file_scales{1e-30, 1e30};

FileSource read_source(const TomlTable& document, const std::optional<TomlTable>& box, const Path& origin) {
  for (const char* key : {"region", "obstacle"}) {
    if (document.has(key)) document.fail(key, std::format("a scene that shows a file has no {}", key));
  }
  FileSource source{.path = origin.parent_path() / document.text("file"),
                    .frame = static_cast<std::size_t>(document.number("frame", {0, 1e12}, 0))};
  source.reading = {.format = document.text("format", ""), .atom_style = document.text("atom_style", "")};
  if (document.has("columns")) source.reading.columns = document.texts("columns");
  if (document.has("topology")) source.reading.topology = origin.parent_path() / document.text("topology");
  if (document.has("species")) source.reading.species = document.texts("species");
  if (box) source.box = read_box(*box, true);
  return source;
}

Scene read_file_scene(const TomlTable& document, const FileSource& source, const Progress& progress) {
  Scene scene;
  document.at_key("file", [&] { scene = scene_of_file(source, progress); });
  if (!document.has("model")) return scene;
  const std::string model = document.text("model");
  const auto scale = document.has("scale") ? std::optional(document.number("scale", file_scales)) : std::nullopt;
  document.at_key("model", [&] { scene = set_in_motion(scene, model, scale); });
  return scene;
}

Scene read_started_scene(const TomlTable& document, FileSource source, Layout start) {
  source.scale = document.number("scale", file_scales);
  Scene scene{.title = source.path.filename().string(), .display = default_display(), .file = source};
  const std::string model = document.text("model");
  document.at_key("model", [&] { scene.recipe = recipe_starting_from(std::move(start), model); });
  scene.length_unit = model_type(model).length_unit;
  return scene;
}

/// A scene that pans but has no `framing` was saved with a camera that was measured against the whole box.
bool frames_bulk(const TomlTable& document) {
  if (document.has("framing")) return document.choice("framing", {"bulk", "box"}) == 0;
  bool pans = false;
  document.for_each_setting("display",
                            [&](std::string_view name, auto /*value*/) { pans |= name.starts_with("pan_"); });
  return !pans;
}

Scene read_model_scene(const TomlTable& document, const std::optional<TomlTable>& box, const Path& origin) {
  Scene scene{.title = origin.stem().string(), .display = default_display()};
  const std::string model = document.text("model");
  document.at_key("model", [&] { scene.recipe = default_recipe(model); });
  if (!scene.recipe.settings.has("particles")) document.fail("model", "this model needs a 'file' of particles");
  scene.length_unit = model_type(model).length_unit;
  if (box) scene.recipe.box = read_box(*box, false);
  scene.recipe.regions = read_shapes(document, "region", scene.recipe.box.dimensions);
  scene.recipe.obstacles = read_shapes(document, "obstacle", scene.recipe.box.dimensions);
  return scene;
}

/// `make_scene(document, box)` gives the particles. The words and settings then go over its defaults.
Scene read_scene(std::string_view toml, const Path& origin, const auto& make_scene) {
  const toml::table parsed = parse_versioned_toml(toml, origin, scene_version);
  const TomlTable document(
      parsed, origin,
      {"version", "title", "description", "model", "file", "frame", "scale", "parameters", "box", "region", "obstacle",
       "display", "format", "columns", "atom_style", "framing", "topology", "species"});
  for (const char* key : {"format", "columns", "atom_style", "framing", "topology", "species"}) {
    if (document.has(key) && !document.has("file"))
      document.fail(key, std::format("{} needs a 'file' to apply to", key));
  }
  if (document.has("scale") && !(document.has("file") && document.has("model")))
    document.fail("scale", "only a scene with both a file and a model has a scale");
  Scene scene = make_scene(document, document.table("box", {"size", "boundaries", "tilt"}));
  offer_quantities(scene.display, scene.recipe);
  scene.title = document.text("title", scene.title);
  scene.description = document.text("description", scene.description);
  scene.frames_bulk = frames_bulk(document);
  if (!scene.frames_bulk) scene.display.set("up", "y");  // as its camera expects, unless it says otherwise
  for (const char* section : {"parameters", "display"}) {
    document.for_each_setting(section, [&](auto name, auto value) { scene.settings_with(name).set(name, value); });
  }
  return scene;
}

template <class T>
std::string list(Vector3<T> v, int count) {
  return count == 2 ? std::format("[{}, {}]", v.x, v.y) : std::format("[{}, {}, {}]", v.x, v.y, v.z);
}

std::string format_box(const Box& box) {
  std::string text = std::format("\n[box]\nsize = {}\nboundaries = [", list(box.lengths, box.dimensions));
  for (int axis = 0; axis < box.dimensions; ++axis) {
    text += (axis > 0 ? ", " : "") + toml_string(boundary_names()[static_cast<std::size_t>(box.boundaries[axis])]);
  }
  const Vec3d tilt{box.xy, box.xz, box.yz};
  return text + "]\n" + (tilt == Vec3d{} ? "" : std::format("tilt = {}\n", list(tilt, 3)));
}

std::string format_reading(const ReadOptions& reading) {
  const auto line_of_list = [](const char* key, std::vector<std::string> words) {
    for (std::string& word : words) word = toml_string(word);
    return words.empty() ? "" : std::format("{} = [{}]\n", key, joined(words));
  };
  std::string text;
  if (!reading.format.empty()) text += std::format("format = {}\n", toml_string(reading.format));
  text += line_of_list("columns", reading.columns);
  if (!reading.atom_style.empty()) text += std::format("atom_style = {}\n", toml_string(reading.atom_style));
  if (!reading.topology.empty())
    text += std::format("topology = {}\n", toml_string(absolute(reading.topology).string()));
  return text + line_of_list("species", reading.species);
}

std::string format_shapes(std::string_view key, const std::vector<Shape>& shapes, int dimensions) {
  std::string text;
  for (const Shape& shape : shapes) {
    text += std::format("\n[[{}]]\nshape = \"{}\"\ncentre = {}\n", key,
                        shape_names()[static_cast<std::size_t>(shape.kind)], list(shape.centre, dimensions));
    text += shape.kind == Shape::Kind::box ? std::format("size = {}\n", list(shape.half_size * 2, dimensions))
                                           : std::format("radius = {}\n", shape.radius);
    if (shape.kind == Shape::Kind::funnel) text += std::format("slope = {}\n", shape.slope);
  }
  return text;
}

std::string format_settings(std::string_view key, const Settings& settings) {
  std::string text = std::format("\n[{}]\n", key);
  for (const Parameter& parameter : settings.all()) text += toml_line(parameter);
  return text;
}

}  // namespace

Scene parse_scene(std::string_view toml, const Path& origin, const Progress& progress) {
  return read_scene(toml, origin, [&](const TomlTable& document, const std::optional<TomlTable>& box) {
    return document.has("file") ? read_file_scene(document, read_source(document, box, origin), progress)
                                : read_model_scene(document, box, origin);
  });
}

Scene parse_started_scene(std::string_view toml, const Path& origin, Layout start) {
  return read_scene(toml, origin, [&](const TomlTable& document, const std::optional<TomlTable>& box) {
    return read_started_scene(document, read_source(document, box, origin), std::move(start));
  });
}

std::string format_scene(const Scene& scene) {
  const Recipe& recipe = scene.recipe;
  std::string text = std::format("version = {}\ntitle = {}\ndescription = {}\n", scene_version,
                                 toml_string(scene.title), toml_string(scene.description));
  if (scene.file) {
    text += std::format("file = {}\nframe = {}\n", toml_string(absolute(scene.file->path).string()), scene.file->frame);
    text += format_reading(scene.file->reading) + std::format("framing = \"{}\"\n", scene.frames_bulk ? "bulk" : "box");
    if (!scene.is_still())
      text += std::format("model = {}\nscale = {}\n", toml_string(recipe.model), scene.file->scale);
    if (scene.file->box) text += format_box(*scene.file->box);
  } else {
    text += std::format("model = {}\n", toml_string(recipe.model)) + format_box(recipe.box);
  }
  return text + format_shapes("region", recipe.regions, recipe.box.dimensions) +
         format_shapes("obstacle", recipe.obstacles, recipe.box.dimensions) +
         format_settings("parameters", recipe.settings) + format_settings("display", scene.display);
}

}  // namespace cellglass
