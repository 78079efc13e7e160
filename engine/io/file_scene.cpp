// Making a scene out of a frame of a particle file: to look at, or for a model to start from.
#include <algorithm>
#include <format>

#include "engine/core/errors.hpp"
#include "engine/core/random.hpp"
#include "engine/core/text.hpp"
#include "engine/io/display.hpp"
#include "engine/io/scene.hpp"
#include "engine/io/trajectory.hpp"
#include "engine/physics/model.hpp"

namespace cellglass {
namespace {

struct Spacing {
  double nearest = 1;
  double shell = 1;  ///< a distance that holds about twenty others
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
  return {nearest[nearest.size() / 2], shell[shell.size() / 2]};
}

double rounded_down_to_two_digits(double value) {
  const double place = std::pow(10, std::floor(std::log10(value)) - 1);
  return parse_number(std::format("{:.2g}", std::floor(value / place) * place)).value_or(value);
}

/// A molecule often has a large box to itself, so the camera and the slice go to where the points are.
void look_at_points(const Frame& frame, double margin, Settings& display) {
  const Box box = frame.box.enclosing(frame.points, margin);
  Vec3d low{1, 1, 1};
  Vec3d high;
  for (const Vec3d& point : frame.points) {
    const Vec3d f = box.fractions(point);
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], f[axis] - std::floor(f[axis]));
      high[axis] = std::max(high[axis], f[axis] - std::floor(f[axis]));
    }
  }
  const double extent = std::max({high.x - low.x, high.y - low.y, high.z - low.z});
  display.set("slice", 0.5);
  if (extent > 0.8 || extent < 1e-3 || box.dimensions == 2) return;
  const Vec3d middle = (low + high) / 2;
  const Vec3d pan = box.along_edges(middle - Vec3d{0.5, 0.5, 0.5}) / length(box.along_edges({1, 1, 1}));
  for (int axis = 0; axis < 3; ++axis) display.set(std::string("pan_") + "xyz"[axis], std::clamp(pan[axis], -1.0, 1.0));
  display.set("zoom", 1.15 / extent);
  display.set("slice", middle.y);
}

/// Lennard-Jones atoms that are about a σ apart are in its units already. The other models lay out from a spacing of 1.
double natural_scale(std::string_view model, const std::vector<Vec3d>& points) {
  const double nearest = typical_spacing(points).nearest;
  if (model != "lennard-jones") return nearest;
  return nearest > 0.85 && nearest < 1.35 ? 1 : nearest / 1.1;
}

}  // namespace

Scene scene_of_file(const FileSource& source, const Progress& progress) {
  Frame frame = open_trajectory(source.path, source.reading)->read(source.frame, progress);
  if (source.box) frame.impose(*source.box);
  Scene scene{.title = source.path.filename().string(),
              .recipe = default_recipe("still"),
              .display = default_display(),
              .length_unit = frame.length_unit,
              .file = source,
              .warnings = frame.warnings};

  const Spacing spacing = typical_spacing(frame.points, progress);
  const auto propose = [&](const char* name, double value, double most) {
    Parameter& parameter = scene.recipe.settings.at(name);
    parameter.value =
        std::clamp(rounded_down_to_two_digits(std::min(value, most)), parameter.allowed.low, parameter.allowed.high);
    parameter.slider = {parameter.value / 5, std::min(parameter.value * 3, most)};
    parameter.unit = frame.length_unit;
  };
  propose("cutoff", spacing.shell * 1.05, frame.box.largest_cutoff());
  propose("radius", std::max(0.5 * spacing.nearest, 0.2 * std::min(spacing.shell, 5 * spacing.nearest)), HUGE_VAL);

  look_at_points(frame, scene.recipe.settings.get("cutoff") / 4, scene.display);
  scene.recipe.box = frame.box;
  scene.recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(frame.points));
  offer_quantities(scene.display, scene.recipe);
  scene.display.set("colour_by", "neighbours");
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
  scene.display.set("colour_by", "speed");
  scene.display.set("steps_per_frame", default_display().get("steps_per_frame"));

  Layout layout{.box = still.recipe.box.enclosing(*still.recipe.points, scene.file->scale),
                .points = *still.recipe.points};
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
  offer_quantities(scene.display, scene.recipe);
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
  recipe.points = std::make_shared<const std::vector<Vec3d>>(std::move(start.points));
  return recipe;
}

}  // namespace cellglass
