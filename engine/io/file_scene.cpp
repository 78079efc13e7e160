// Making a scene out of a frame of a particle file: to look at, or for a model to start from.
#include <algorithm>
#include <format>

#include "engine/analysis/bulk.hpp"
#include "engine/core/elements.hpp"
#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/series.hpp"
#include "engine/physics/start.hpp"

namespace cellglass {
namespace {

struct Spacing {
  double nearest = 1;
  double shell = 1;     ///< a distance that holds about twenty others
  double evenness = 1;  ///< that distance where the points are dense, as a share of the typical one
};

/// Medians over a few particles, each compared with all the others.
Spacing typical_spacing(const std::vector<Vec3d>& points, const Progress& progress = {}) {
  constexpr std::size_t shell_size = 20;
  std::vector<double> nearest;
  std::vector<double> shell;
  for (ParticleId sample = 0; sample < 31 && !points.empty(); ++sample) {
    if (progress) progress(1, "measuring the spacing");
    const Vec3d centre = points[Random(0, sample).bits() % points.size()];
    std::vector<double> closest;
    for (const Vec3d& point : points) {
      const double squared = dot(point - centre, point - centre);
      if (squared == 0 || (closest.size() == shell_size && squared >= closest.back())) continue;
      closest.insert(std::ranges::upper_bound(closest, squared), squared);
      closest.resize(std::min(closest.size(), shell_size));
    }
    if (closest.empty()) return {};
    nearest.push_back(std::sqrt(closest.front()));
    shell.push_back(std::sqrt(closest.back()));
  }
  if (nearest.empty()) return {};
  std::ranges::sort(nearest);
  std::ranges::sort(shell);
  return {nearest[nearest.size() / 2], shell[shell.size() / 2], shell[shell.size() / 10] / shell[shell.size() / 2]};
}

double rounded_down_to_two_digits(double value) {
  const double place = std::pow(10, std::floor(std::log10(value)) - 1);
  return parse_number(std::format("{:.2g}", std::floor(value / place) * place)).value_or(value);
}

/// Evenly spread particles about touch. They are smaller if the density varies, so that the dense parts show through
/// the rest, or if they are few, so that each shows. Together they always cover enough of the frame to be seen.
double radius_to_draw(const Spacing& spacing, std::size_t count, double frame) {
  const double touching = std::max(0.5 * spacing.nearest, 0.2 * std::min(spacing.shell, 5 * spacing.nearest));
  const double through = spacing.evenness > 0.8 ? 1 : std::max(std::pow(spacing.evenness / 0.8, 2), 0.25);
  const double visible = frame * std::min(1.0 / 250, 0.3 / std::sqrt(static_cast<double>(count) + 1));
  return std::max(count < 100 ? 0.3 * spacing.nearest : touching * through, visible);
}

/// A scan or a map, which is open and shallow in z, is laid flat. The slice goes through the middle of the bulk, and
/// is left off if its cells would run on far outside the picture.
void aim_at(const Box& bulk, const Box& whole, Settings& display) {
  const Vec3d widths = bulk.widths();
  if (whole.is_open(0) && whole.is_open(2) && widths.z < 0.5 * std::min(widths.x, widths.y)) {
    for (const char* axis : {"up", "slice_axis"}) display.set(axis, "z");
  }
  if (diagonal_of(bulk) < diagonal_of(whole)) display.set("overlay", "none");
  const Vec3d middle = whole.fractions(bulk.point_at({0.5, 0.5, 0.5}));
  display.set("slice", std::clamp(middle[display.get<int>("slice_axis")], 0.0, 1.0));
}

/// Lennard-Jones atoms that are about a σ apart are in its units already. The other models lay out from a spacing of 1.
double natural_scale(std::string_view model, const std::vector<Vec3d>& points) {
  const double nearest = typical_spacing(points).nearest;
  if (model != "lennard-jones" && model != "mixture") return nearest;
  return nearest > (model == "mixture" ? 0.75 : 0.85) && nearest < 1.35 ? 1 : nearest / 1.1;
}

/// The radius of the largest element, if atoms of that size suit the spacing. In reduced units they do not.
std::optional<double> radius_of_elements(const ParticleData& data, double nearest) {
  if (!data.has_elements()) return std::nullopt;
  const std::vector<std::uint64_t> counts = data.species_counts();
  double largest = 0;
  double mean = 0;
  for (std::size_t k = 0; k < counts.size(); ++k) {
    const Element* element = element_named(data.species[k]);
    if (element == nullptr) continue;
    largest = std::max<double>(largest, element->radius);
    mean += element->radius * static_cast<double>(counts[k]) / static_cast<double>(data.count);
  }
  return mean < 0.75 * nearest && mean > 0.15 * nearest ? std::optional(largest) : std::nullopt;
}

/// A file is first shown by its own colours, species and radii.
void show_what_it_says(const ParticleData& data, Settings& display) {
  const auto varies = [](const DataColumn* column) {
    return column != nullptr && std::ranges::any_of(column->values, [](double value) { return value > 0; });
  };
  display.set("colour_by", varies(data.find("colour"))                      ? "colour"
                           : data.species.size() > 1 || data.has_elements() ? "species"
                                                                            : "neighbours");
  display.set("size_by", varies(data.find("radius"))                      ? "radius"
                         : data.species.size() > 1 && data.has_elements() ? "species"
                                                                          : "none");
}

/// What a model keeps of a file's columns, which is all but those that it would soon make untrue. Velocities in real
/// units mean nothing in the model's time, so they keep only their directions and proportions.
std::shared_ptr<const ParticleData> data_to_start_with(const Scene& still, double scale) {
  const std::shared_ptr<const ParticleData> given = still.recipe.data_of_points();
  if (!given) return nullptr;
  const int dimensions = still.recipe.box.dimensions;
  ParticleData data{given->count, given->species, given->species_of};
  for (const DataColumn& column : given->columns) {
    constexpr std::array owned{"velocity", "momenta",  "force", "forces",     "potential", "virial",
                               "radius",   "diameter", "image", "neighbours", "cell"};
    if (std::ranges::count(owned, column.name) == 0) data.columns.push_back(column);
  }
  if (const double temperature = temperature_in(*given, dimensions); temperature > 0 && std::isfinite(temperature)) {
    const double unit = still.length_unit.empty() ? scale : std::sqrt(temperature);
    DataColumn velocity{"velocity", "velocity", 3};
    for (std::size_t k = 0; k < data.count; ++k) {
      const Vec3d own = given->turned(*given->find("velocity"), k) / unit;
      velocity.values.insert(velocity.values.end(), {own.x, own.y, dimensions == 3 ? own.z : 0});
    }
    data.columns.push_back(std::move(velocity));
  }
  return std::make_shared<const ParticleData>(std::move(data));
}

/// Some of the file's quantities are gone, and a checkpoint that named one of them would not open.
void choose_quantities_afresh(Scene& scene) {
  Settings fresh = default_display();
  offer_quantities(fresh, scene.recipe);
  for (const char* name : {"quantity_1", "quantity_2", "quantity_3", "quantity_4"}) {
    const std::string chosen = scene.display.at(name).text();
    if (std::ranges::count(fresh.at(name).choices, chosen) > 0) fresh.set(name, chosen);
    scene.display.at(name) = fresh.at(name);
  }
  for (const char* name : {"colour_by", "size_by", "filter_by", "bond_length"}) scene.display.at(name) = fresh.at(name);
  const bool is_mixed = scene.recipe.model == "mixture" || (scene.recipe.data && scene.recipe.data->species.size() > 1);
  scene.display.set("colour_by", is_mixed ? "species" : "speed");
}

}  // namespace

void put_frame_in(Recipe& recipe, Frame frame) {
  recipe.box = frame.box;
  recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(frame.points));
  recipe.data = std::make_shared<const ParticleData>(std::move(frame.data));
}

Scene scene_of_file(const FileSource& source, const Progress& progress) {
  Frame frame = open_trajectory(source.path, source.reading)->read(source.frame, progress);
  if (source.box) frame.impose(*source.box);
  Scene scene{.title = source.path.filename().string(),
              .recipe = default_recipe("still"),
              .display = default_display(),
              .length_unit = frame.length_unit,
              .file = source,
              .warnings = frame.warnings};

  scene.file->series = series_with(source.path);
  const Spacing spacing = typical_spacing(frame.points, progress);
  const auto propose = [&](const char* name, double value, double most) {
    Parameter& parameter = scene.recipe.settings.at(name);
    parameter.value =
        std::clamp(rounded_down_to_two_digits(std::min(value, most)), parameter.allowed.low, parameter.allowed.high);
    parameter.slider = {parameter.value / 5, std::min(parameter.value * 3, most)};
    parameter.unit = frame.length_unit;
  };
  propose("cutoff", spacing.shell * 1.05, frame.box.largest_cutoff());
  const double margin = scene.recipe.settings.get("cutoff") / 4;
  const Box whole = frame.box.enclosing(frame.points, margin);
  const Box bulk = bulk_of(frame.points, whole, margin);
  propose("radius", radius_to_draw(spacing, frame.points.size(), diagonal_of(bulk)), HUGE_VAL);
  if (const auto radius = radius_of_elements(frame.data, spacing.nearest)) propose("radius", *radius + 1e-3, HUGE_VAL);

  aim_at(bulk, whole, scene.display);
  put_frame_in(scene.recipe, std::move(frame));
  offer_quantities(scene.display, scene.recipe);
  show_what_it_says(*scene.recipe.data, scene.display);
  scene.display.set("steps_per_frame", 1);
  scene.display.set("cut_away", 0.0);
  return scene;
}

Scene set_in_motion(const Scene& still, std::string_view model, std::optional<double> scale) {
  if (!still.is_still() || !still.file) throw InputError("only a frame of a particle file can start a simulation");
  const Settings settings = default_recipe(model).settings;
  if (!settings.has("particles")) return still;
  Scene scene = still;
  scene.file->scale = scale.value_or(natural_scale(model, *still.recipe.points));
  scene.length_unit = model_type(model).length_unit;
  const auto data = data_to_start_with(still, scene.file->scale);
  if (settings.has("gravity")) scene.display.set("up", "y");
  scene.display.set("steps_per_frame", default_display().get("steps_per_frame"));

  Layout layout{.box = still.recipe.box.enclosing(*still.recipe.points, scene.file->scale),
                .points = *still.recipe.points,
                .data = data};
  for (Vec3d& point : layout.points) point -= layout.box.origin;
  layout.box.origin = {};
  layout.scale(1 / scene.file->scale);
  for (int axis = 0; axis < layout.box.dimensions && settings.has("gravity"); ++axis) {
    if (!layout.box.is_open(axis)) continue;
    if (!Space(layout.box).is_upright())
      throw InputError("under gravity, open faces become walls, which cannot be tilted");
    layout.box.boundaries[axis] = Boundary::wall;
  }
  scene.recipe = recipe_starting_from(std::move(layout), model);
  choose_quantities_afresh(scene);
  return scene;
}

Recipe recipe_starting_from(Layout start, std::string_view model) {
  Recipe recipe = default_recipe(model);
  const auto count = static_cast<double>(start.points.size());
  Parameter& particles = recipe.settings.at("particles");
  particles.allowed = particles.slider = {count, count};
  particles.value = count;
  if (recipe.settings.has("density")) recipe.settings.set("density", count / start.box.volume());
  recipe.box = start.box;
  recipe.data = start.data;
  if (start.data && recipe.settings.has("temperature") && start.data->find("velocity") != nullptr) {
    const double temperature = temperature_in(*start.data, start.box.dimensions);
    recipe.settings.set("temperature", std::min(temperature, recipe.settings.at("temperature").allowed.high));
  }
  if (start.data && recipe.settings.has("species") && !start.data->species.empty()) {
    const auto species = static_cast<double>(start.data->species.size());
    if (species > most_model_species)
      throw InputError(std::format("a mixture has at most {} species, and the file has {}; choose some with --species",
                                   most_model_species, species));
    Parameter& parameter = recipe.settings.at("species");
    parameter.allowed = parameter.slider = {species, species};
    parameter.value = species;
  }
  recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(start.points));
  return recipe;
}

}  // namespace cellglass
